//go:build integration

package clienttest

import (
	"cmp"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-github/v93/github"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/policy"
)

// answerAsGitHub has three pages of two issues each.
func answerAsGitHub(w http.ResponseWriter, r *http.Request) {
	page, _ := strconv.Atoi(cmp.Or(r.URL.Query().Get("page"), "1"))
	switch {
	case strings.Contains(r.URL.Path, "/missing/"):
		w.WriteHeader(http.StatusNotFound)
		reply(w, `{"message": "Not Found"}`)
	case strings.Contains(r.URL.Path, "/busy/"):
		w.Header().Set("Retry-After", "7")
		w.WriteHeader(http.StatusServiceUnavailable)
	case strings.Contains(r.URL.Path, "/contents/"):
		reply(w, `[{"name": "go.mod"}, {"name": "main.go"}]`)
	case r.Method == http.MethodGet && strings.HasSuffix(r.URL.Path, "/issues"):
		if page < 3 {
			w.Header().Set("Link", `</issues?page=`+strconv.Itoa(page+1)+`>; rel="next"`)
		}
		reply(w, `[{"number": %d, "title": "Crash"}, {"number": %d, "title": "Typo"}]`, 2*page-1, 2*page)
	default:
		reply(w, `{"number": 7, "title": "Crash", "created_at": "2026-03-01T10:00:00Z", "labels": [{"name": "bug"}]}`)
	}
}

func newGitHub(t testing.TB) (*github.Client, *mock) {
	server := newMock(t, answerAsGitHub)
	client, err := github.NewClient(github.WithURLs(&server.URL, &server.URL), github.WithAuthToken("secret"))
	require.NoError(t, err)
	return client, server
}

func TestIntegrationNearlyAllOfGitHubBinds(t *testing.T) {
	client, _ := newGitHub(t)
	lib := bind(t, "github", client)
	bound, reasons := compileAll(t, lib), leftOut(lib)
	all, absent := 0, 0
	for field := range reflect.TypeFor[github.Client]().Fields() {
		if !field.IsExported() {
			continue
		}
		for method := range field.Type.Methods() {
			all++
			if path := field.Name + "." + method.Name; !slices.Contains(bound, path) {
				absent++
				assert.NotEmpty(t, reasons[path], path)
			}
		}
	}
	t.Logf("%d of %d service methods bind", all-absent, all)
	assert.Less(t, absent, all/100)
	for _, private := range []string{"BareDo", "BaseURL", "Client", "Clone", "Do", "NewRequest", "UploadURL", "UserAgent"} {
		assert.Contains(t, reasons, private)
	}
}

func TestIntegrationGitHubIsSentWhatGoSends(t *testing.T) {
	client, server := newGitHub(t)
	lib, ctx := bind(t, "github", client), t.Context()
	errorOf := func(_ any, _ *github.Response, err error) error { return err }
	for script, plain := range map[string]func() error{
		`github.issues.update("o", "r", 7, UpdateIssueRequest(state = "closed"))`: func() error {
			return errorOf(client.Issues.Update(ctx, "o", "r", 7, github.UpdateIssueRequest{State: new("closed")}))
		},
		`github.issues.update("o", "r", 7, UpdateIssueRequest(title = "", labels = emptyList()))`: func() error {
			return errorOf(client.Issues.Update(ctx, "o", "r", 7, github.UpdateIssueRequest{Title: new(""), Labels: []string{}}))
		},
		`github.issues.listByRepo("o", "r")`: func() error { return errorOf(client.Issues.ListByRepo(ctx, "o", "r", nil)) },
		`github.issues.listByRepo("o", "r", IssueListByRepoOptions(page = 2, perPage = 5, labels = listOf("a", "b")))`: func() error {
			opts := &github.IssueListByRepoOptions{Labels: []string{"a", "b"}, ListOptions: github.ListOptions{Page: 2, PerPage: 5}}
			return errorOf(client.Issues.ListByRepo(ctx, "o", "r", opts))
		},
		`github.issues.listByRepo("o", "r", IssueListByRepoOptions(listCursorOptionsPage = "x", since = Instant.EPOCH))`: func() error {
			opts := &github.IssueListByRepoOptions{Since: time.Unix(0, 0).UTC(), ListCursorOptions: github.ListCursorOptions{Page: "x"}}
			return errorOf(client.Issues.ListByRepo(ctx, "o", "r", opts))
		},
		`github.repositories.createRuleset("o", "r", RepositoryRuleset(rules = RepositoryRulesetRules(creation = EmptyRuleParameters())))`: func() error {
			ruleset := github.RepositoryRuleset{Rules: &github.RepositoryRulesetRules{Creation: &github.EmptyRuleParameters{}}}
			return errorOf(client.Repositories.CreateRuleset(ctx, "o", "r", ruleset))
		},
		`github.git.createCommit("o", "r", Commit(message = "Fix", author = CommitAuthor(date = Instant.EPOCH)))`: func() error {
			author := &github.CommitAuthor{Date: &github.Timestamp{Time: time.Unix(0, 0).UTC()}}
			return errorOf(client.Git.CreateCommit(ctx, "o", "r", github.Commit{Message: new("Fix"), Author: author}, nil))
		},
	} {
		server.assertSendsTheSame(t, lib, script, plain)
	}
}

func TestIntegrationGitHubsAnswersAreRead(t *testing.T) {
	client, _ := newGitHub(t)
	assert.Equal(t, "Crash 2026-03-02T10:00:00Z [bug]\nnull [go.mod, main.go]\n404 null\n503 PT7S", prints(t, bind(t, "github", client), `
		val issue = github.issues.get("o", "r", 7)
		println("${issue.title} ${issue.created_at!!.plus(1.days)} ${issue.labels.map { it.name }}")
		val (file, folder) = github.repositories.getContents("o", "r", "src")
		println("$file ${folder.map { it.name }}")
		for (repo in listOf("missing", "busy")) {
			try { github.issues.get("o", repo, 1) } catch (e: HostException) { println("${e.status} ${e.retryAfter}") }
		}`))
}

func TestIntegrationGitHubsPagesAreFetchedAsTheyAreNeeded(t *testing.T) {
	client, server := newGitHub(t)
	lib := bind(t, "github", client)
	for count, pages := range map[int]int{0: 0, 2: 1, 3: 2, 100: 3} {
		script := `println(github.issues.listByRepoIter("o", "r").take(` + strconv.Itoa(count) + `).count())`
		assert.Equal(t, strconv.Itoa(min(count, 6)), prints(t, lib, script))
		assert.Len(t, server.take(), pages)
	}
}

func TestIntegrationAPolicyReadsGitHubsArguments(t *testing.T) {
	client, server := newGitHub(t)
	rules, err := policy.New(policy.Rule{Allow: "github/issues.update", Where: policy.Where{"arg4.state": policy.Equal("closed")}})
	require.NoError(t, err)
	script := `listOf("closed", "open").forEach { github.issues.update("o", "r", 7, UpdateIssueRequest(state = it)) }`
	_, err = autolang.Run(script, []*bindings.Library{bind(t, "github", client)}, autolang.WithPolicy(rules))
	assert.ErrorIs(t, err, autolang.ErrDenied)
	assert.Equal(t, []string{`PATCH /repos/o/r/issues/7 {"state":"closed"}`}, server.take())
}
