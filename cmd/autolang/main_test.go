package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// session is what one use of the command wrote and returned.
type session struct {
	out, err string
	status   int
}

func invoke(t *testing.T, stdin, commandLine string) session {
	var out, err strings.Builder
	status := execute(strings.Fields(commandLine), &console{ctx: t.Context(), in: strings.NewReader(stdin), out: &out, err: &err})
	return session{out.String(), err.String(), status}
}

// workIn makes the working folder a new one that holds the given files.
func workIn(t *testing.T, files map[string]string) {
	tree := fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	t.Chdir(t.TempDir())
	require.NoError(t, os.CopyFS(".", tree))
}

// The statuses are written as numbers, because other programs depend on the numbers.
func TestStatusAndStreams(t *testing.T) {
	workIn(t, map[string]string{
		"ok.atl": `println("file")`, "bad.atl": "\nval n: Int = \"a\"", "data/a.txt": "a", "none.yaml": "version: 1\nrules: []\n",
		"windows.atl": "\uFEFFval s = \"\"\"é\r\nb\"\"\"\r\n\tprintln(s.length)",
	})
	const loop, read = `println("a"); while (true) {}`, `@import("std/file") println("a"); File.read("data/a.txt")`
	for _, c := range []struct {
		commandLine, stdin string
		want               session // err is a part of the text
	}{
		{"run ok.atl", "", session{"file\n", "", 0}},
		{"run windows.atl", "", session{"3\n", "", 0}},
		{"run -", `print("in"); 42`, session{"in", "", 0}},
		{"run -", "", session{"", "", 0}},
		{"check ok.atl", "", session{"", "", 0}},
		{"check -", `error("not run")`, session{"", "", 0}},
		{"run --max-ops=-1 ok.atl", "", session{"file\n", "", 0}},
		{"run --max-ops -1 --max-memory -1 ok.atl", "", session{"file\n", "", 0}},

		{"run -", `println("a"); error("boom")`, session{"a\n", "IllegalStateException: boom", 1}},

		{"", "", session{"", "autolang --help", 2}},
		{"fly", "", session{"", "fly", 2}},
		{"run", "", session{"", "<file>", 2}},
		{"run --fast ok.atl", "", session{"", "--fast", 2}},
		{"run missing.atl", "", session{"", "missing.atl", 2}},
		{"run --json missing.atl", "", session{"", "missing.atl", 2}},
		{"check data", "", session{"", "data", 2}},
		{"run --libs missing ok.atl", "", session{"", "missing", 2}},
		{"run --timeout soon ok.atl", "", session{"", "--timeout", 2}},
		{"run --max-ops=-2 ok.atl", "", session{"", "--max-ops", 2}},
		{"run --max-memory -2 ok.atl", "", session{"", "--max-memory", 2}},
		{"run --timeout -1s ok.atl", "", session{"", "--timeout", 2}},
		{"play --port 70000", "", session{"", "--port", 2}},

		{"run -", `println("a"); nope()`, session{"", "script:1:15: error:", 3}},
		{"check bad.atl", "", session{"", "bad.atl:2:14: error:", 3}},
		{"disasm bad.atl", "", session{"", "bad.atl:2:14: error:", 3}},
		{"run -", strings.Repeat(" ", 2<<20), session{"", "256 KiB", 3}},

		{"run --max-ops 1000 -", loop, session{"a\n", "operations", 4}},
		{"run --max-ops=-1 --timeout 20ms -", `while (true) {}`, session{"", "time", 4}},
		{"run --max-memory 100000 -", `"x".repeat(200000)`, session{"", "memory", 4}},
		{"run -", `fun f(n: Int): Int = 1 + f(n + 1); f(0)`, session{"", "f (script:1)", 4}},

		{"run --mount data=data --policy none.yaml -", read, session{"", "policy", 5}},
		{"check --mount data=data --policy none.yaml -", read, session{"", "policy", 5}},
	} {
		got := invoke(t, c.stdin, c.commandLine)
		if c.want.err != "" && strings.Contains(got.err, c.want.err) {
			got.err = c.want.err
		}
		assert.Equal(t, c.want, got, c.commandLine)
	}
}

func TestDisasmListsAndDoesNotRun(t *testing.T) {
	got := invoke(t, `fun sum(a: Int, b: Int) = a + b; error("${sum(1, 2)}")`, "disasm -")
	assert.Contains(t, got.out, "add.int")
	assert.Equal(t, 0, got.status, got.err)
}

func TestCheckJSON(t *testing.T) {
	assert.Equal(t, session{`{"diagnostics":[]}` + "\n", "", 0}, invoke(t, "1", "check --json -"))
	got := invoke(t, "\nval é: String = 1", "check --json -")
	assert.Equal(t, session{got.out, "", 3}, got)
	assert.Regexp(t, `^\{"diagnostics":\[\{"code":"type-mismatch","message":".+","hint":".*","file":"script","line":2,"column":17,"endLine":2,"endColumn":18`, got.out)
}

func TestRunJSON(t *testing.T) {
	for _, c := range []struct {
		script string
		status int
		parts  []string
	}{
		{`println("<a>"); mapOf("n" to 9007199254740993)`, 0, []string{`"output":"<a>\n"`, `"value":{"n":9007199254740993}`, `"calls":[]`, `"ops":`}},
		{`println("kept"); listOf(0.0 / 0.0)`, 0, []string{`"output":"kept\n"`, `NaN`}},
		{`println("a"); error("boom")`, 1, []string{`"output":"a\n"`, `"exception":"IllegalStateException","message":"boom"`}},
		{`nope`, 3, []string{`"value":null`, `"calls":[]`, `"diagnostics":[{`}},
		{`while (true) {}`, 4, []string{`"error":{"message":`}},
	} {
		got := invoke(t, c.script, "run --json --max-ops 10000 -")
		assert.Equal(t, session{got.out, "", c.status}, got)
		assert.True(t, json.Valid([]byte(got.out)), got.out)
		for _, part := range c.parts {
			assert.Contains(t, got.out, part)
		}
	}
}

func TestHelpAndVersion(t *testing.T) {
	for commandLine, want := range map[string]string{
		"--help": `(?s)Usage: autolang.*run.*check.*disasm.*play`, "-h": `Usage: autolang`,
		"run --help": `(?s)Usage: autolang run.*--max-ops`, "play --help": `(?s)--libs.*--config.*--policy`,
		"--version": `^autolang \S+\n$`,
	} {
		got := invoke(t, "", commandLine)
		assert.Equal(t, session{got.out, "", 0}, got, commandLine)
		assert.Regexp(t, want, got.out)
	}
}

func TestColorAddsOnlyEscapes(t *testing.T) {
	const script = `"a".lenght`
	var colored strings.Builder
	execute([]string{"check", "-"}, &console{ctx: t.Context(), in: strings.NewReader(script), err: &colored, out: io.Discard, color: true})
	for _, part := range []string{"\x1b[1;31merror:", "^\x1b[0m", "\x1b[36m  hint:"} {
		assert.Contains(t, colored.String(), part)
	}
	assert.Equal(t, invoke(t, script, "check -").err, regexp.MustCompile("\x1b.*?m").ReplaceAllString(colored.String(), ""))
}

func TestLibsReadsOnlyWhatIsImported(t *testing.T) {
	workIn(t, map[string]string{
		"libs/a/b.atl": `@import("c") fun b() = c() + 1`, "libs/c.atl": "\uFEFFfun c() = 1\r\n", "libs/broken.atl": "fun (",
	})
	require.NoError(t, os.Symlink("nowhere", filepath.Join("libs", "unreadable.atl")))
	assert.Equal(t, session{"2\n", "", 0}, invoke(t, `@import("a/b") println(b())`, "run --libs libs -"))
	for _, name := range []string{"broken", "unreadable", "absent"} {
		got := invoke(t, `@import("`+name+`")`, "run --libs libs -")
		assert.Equal(t, 3, got.status, got.err)
		assert.Contains(t, got.err, name)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("the disk is full") }

func TestLostOutputIsReported(t *testing.T) {
	for _, args := range [][]string{{"run", "-"}, {"run", "--json", "-"}, {"disasm", "-"}} {
		var err strings.Builder
		assert.NotZero(t, execute(args, &console{ctx: t.Context(), in: strings.NewReader("println(1)"), out: fullDisk{}, err: &err}))
		assert.Contains(t, err.String(), "the disk is full")
	}
}

// background starts a command and returns its first line. interrupt ends it, and returns its status.
func background(t *testing.T, stdin, commandLine string) (line string, interrupt func() int) {
	ctx, cancel := context.WithCancel(t.Context())
	printed, out := io.Pipe()
	status := make(chan int, 1)
	go func() {
		status <- execute(strings.Fields(commandLine), &console{ctx: ctx, in: strings.NewReader(stdin), out: out, err: t.Output()})
		_ = out.Close()
	}()
	line, err := bufio.NewReader(printed).ReadString('\n')
	require.NoError(t, err)
	return strings.TrimSpace(line), func() int { cancel(); return <-status }
}

func TestOutputIsStreamedAndAnInterruptStopsTheRun(t *testing.T) {
	line, interrupt := background(t, `println("early"); while (true) {}`, "run --max-ops=-1 -")
	assert.Equal(t, "early", line)
	assert.Equal(t, 1, interrupt())
}

func TestPlayServesWhatTheFlagsGrant(t *testing.T) {
	workIn(t, map[string]string{"libs/one.atl": "fun one() = 1", "none.yaml": "version: 1\nrules: []\n"})
	line, interrupt := background(t, "", "play --libs libs --policy none.yaml --config "+configuredServer(t))
	link := regexp.MustCompile(`(http://127\.0\.0\.1:\d+/)#token=(\w+)$`).FindStringSubmatch(line)
	require.NotNil(t, link, line)
	for script, want := range map[string]string{`@import("one") one()`: `"value":"1"`, doubling: "Refused by the policy"} {
		body, _ := json.Marshal(map[string]string{"script": script})
		request, err := http.NewRequest(http.MethodPost, link[1]+"api/run", strings.NewReader(string(body)))
		require.NoError(t, err)
		request.Header.Set("Autolang-Token", link[2])
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		answer, err := io.ReadAll(response.Body)
		require.NoError(t, errors.Join(err, response.Body.Close()))
		assert.Contains(t, string(answer), want)
	}
	assert.Equal(t, 0, interrupt())
}
