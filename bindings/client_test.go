package bindings_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/agent"
	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/policy"
)

type (
	// forge has the shapes that SDKs have.
	forge struct {
		sync.Mutex
		*sql.DB
		Token       string
		BaseURL     *url.URL
		HTTPClient  *http.Client
		Credentials keyring
		Config      *forgeConfig
		Owner       *ticket
		Tickets     *ticketService
		Admin       struct{ Auth authService }
		Billing     *ticketService
	}
	keyring interface {
		Retrieve(context.Context) (string, error)
	}
	fixedKey      string
	forgeConfig   struct{}
	authService   struct{ Tickets *ticketService }
	ticketService struct {
		Forge   *forge
		Archive *ticketService
	}
	ticket struct {
		ID    int    `json:"id"`
		Title string `json:"title"`
		Forge *forge `json:"forge"`
		Hash  string `json:"-"`
	}
	forgeResponse struct{ NextPage int }
	forgeError    struct{ Response *http.Response }
	callOption    interface{ apply() }
)

func (k fixedKey) Retrieve(context.Context) (string, error) { return string(k), nil }
func (*forgeConfig) Dump(context.Context) string            { return "secret" }
func (*ticket) Describe() string                            { return "a ticket" }
func (*authService) Logins(context.Context) int             { return 3 }
func (*forgeError) Error() string                           { return "refused" }

func (*forge) Version(context.Context) (int, error)            { return 4, nil }
func (f *forge) APIKey() (string, error)                       { return f.Token, nil }
func (f *forge) AccessToken(context.Context) (string, error)   { return f.Token, nil }
func (f *forge) SetBaseURL(string) error                       { return nil }
func (*forge) Region() string                                  { return "north" }
func (f *forge) As(string) *forge                              { return f }
func (*forge) Do(context.Context, string, any) (string, error) { return "", nil }

func (s *ticketService) Get(_ context.Context, id int, _ ...callOption) (*ticket, *forgeResponse, error) {
	switch id {
	case 0:
		return nil, nil, nil
	case 429:
		return nil, nil, fmt.Errorf("get: %w", &forgeError{&http.Response{StatusCode: 429, Header: http.Header{"Retry-After": {"3"}}}})
	case 500:
		return nil, nil, (*forgeError)(nil)
	}
	return &ticket{ID: id, Title: "Crash", Forge: s.Forge, Hash: "secret"}, new(forgeResponse), nil
}
func (*ticketService) Delete(context.Context, int, ...func()) (*forgeResponse, error) {
	return nil, nil
}
func (*ticketService) Split(context.Context) (*ticket, []int, *forgeResponse, error) {
	return &ticket{ID: 1}, []int{2}, nil, nil
}
func (*ticketService) Tag(_ context.Context, tags ...string) string { return fmt.Sprintf("%#v", tags) }
func (*ticketService) Attach(context.Context, io.Reader) error      { return nil }

func newForge() *forge {
	f := &forge{Token: "secret", BaseURL: new(url.URL), HTTPClient: new(http.Client), Credentials: fixedKey("secret"), Config: new(forgeConfig), Owner: new(ticket)}
	f.Tickets = &ticketService{f, new(ticketService)}
	f.Admin.Auth.Tickets = f.Tickets
	return f
}

func fromClient[C any](t *testing.T, client C, opts ...bindings.Option) *bindings.Library {
	t.Helper()
	lib, err := bindings.FromClient("api", client, opts...)
	require.NoError(t, err)
	return lib
}

func leftOut(lib *bindings.Library) map[string]string {
	reasons := map[string]string{}
	for _, each := range lib.LeftOut() {
		reasons[each.Name] = each.Reason
	}
	return reasons
}

func functionsOf(t *testing.T, lib *bindings.Library) (paths []string) {
	t.Helper()
	for _, after := range strings.Split(declaration(t, lib), `@native("`)[1:] {
		paths = append(paths, after[:strings.IndexByte(after, '"')])
	}
	return paths
}

func TestAClientIsItsMethodsAndServices(t *testing.T) {
	lib := fromClient(t, newForge())
	assert.Equal(t, `data class Ticket(val id: Int = 0, val title: String = "")
data class SplitResult(val first: Ticket? = null, val second: List<Int> = emptyList())
object api {
  @native("Version") fun version(): Int
  object tickets {
    @native("Tickets.Delete") fun delete(arg1: Int)
    @native("Tickets.Get") fun get(arg1: Int): Ticket?
    @native("Tickets.Split") fun split(): SplitResult
    @native("Tickets.Tag") fun tag(vararg arg1: String): String
  }
  object admin {
    object auth {
      @native("Admin.Auth.Logins") fun logins(): Int
    }
  }
}
`, declaration(t, lib))
	assert.Equal(t, `4 3 Crash null
1 [2]
[]string(nil) []string{"a", "b"}
[Ticket(id=5, title=Crash)]`, prints(t, lib, `
		api.tickets.delete(1)
		println("${api.version()} ${api.admin.auth.logins()} ${api.tickets.get(1).title} ${api.tickets.get(0)?.title}")
		val (ticket, rest) = api.tickets.split()
		println("${ticket?.id} $rest")
		val tickets = api.tickets
		println(tickets.tag() + " " + with(tickets) { tag("a", "b") })
		println(listOf(5).map(api.tickets::get))`))
}

func TestCredentialsTransportAndSettingsAreLeftOut(t *testing.T) {
	reasons := leftOut(fromClient(t, newForge()))
	for name, reason := range map[string]string{
		"Token": "not a service", "BaseURL": "not a service", "HTTPClient": "not a service", "Credentials": "not a service",
		"Config": "not a service", "Owner": "not a service", "Billing": "it is nil",
		"APIKey": "credentials", "AccessToken": "credentials", "SetBaseURL": "credentials", "Region": "credentials",
		"Lock": "credentials", "PingContext": "credentials", "ExecContext": "credentials",
		"As": "belongs to the client", "Do": "any request",
		"Tickets.Forge": "not a service", "Tickets.Archive": "leads back", "Admin.Auth.Tickets": "the same service as Tickets", "Tickets.Attach": "arg1: Go's io.Reader cannot cross",
		"ticket.Forge": "belongs to the client", "ticket.Hash": `json:"-"`,
	} {
		assert.Contains(t, reasons[name], reason, name)
	}
}

type helpDesk struct{}

func (helpDesk) SetAgentStatus(string) {}
func (helpDesk) SetUserAgent(string)   {}

func TestAnAgentIsNotASetting(t *testing.T) {
	assert.Equal(t, []string{"SetAgentStatus"}, functionsOf(t, fromClient(t, helpDesk{})))
}

type leaky struct{}

func (leaky) Anything() []any {
	return []any{newForge(), &http.Cookie{Value: "secret"}, ticket{ID: 1, Hash: "secret", Forge: newForge()}}
}

func TestWhatIsLeftOutStaysOutOfUntypedData(t *testing.T) {
	assert.Equal(t, `[{}, {}, {"id":1,"title":""}]`, prints(t, fromClient(t, leaky{}), `println(api.anything())`))
}

func TestExposeLetsThroughWhatWasLeftOutAsAPrecaution(t *testing.T) {
	lib := fromClient(t, newForge(), bindings.Expose("Region", "Config", "ticket.Hash"))
	assert.Equal(t, "north secret secret", prints(t, lib, `println(api.region() + " " + api.config.dump() + " " + api.tickets.get(1).hash)`))
}

func TestPatternsChooseMethods(t *testing.T) {
	for want, opts := range map[string][]bindings.Option{
		"Tickets.Delete Tickets.Get Tickets.Split Tickets.Tag": {bindings.Only("Tickets")},
		"Version Tickets.Get":     {bindings.Only("version"), bindings.Only("*.get*")},
		"Admin.Auth.Logins":       {bindings.Only("Admin.*")},
		"Tickets.Get Tickets.Tag": {bindings.Only("Tickets"), bindings.Except("*.Delete", "Tickets.S*")},
		"Version":                 {bindings.Except("Tickets", "Admin.Auth")},
	} {
		assert.Equal(t, strings.Fields(want), functionsOf(t, fromClient(t, newForge(), opts...)))
	}
	narrow := fromClient(t, newForge(), bindings.Only("Version", "Tickets.Delete"))
	assert.NotContains(t, declaration(t, narrow), "class")
	assert.Empty(t, narrow.LeftOut())
	_, err := run(narrow, `api.tickets.get(1)`)
	assert.ErrorContains(t, err, `"get"`)
}

func TestAnInterfaceNarrowsAClient(t *testing.T) {
	type versioned interface {
		Version(context.Context) (int, error)
	}
	lib := fromClient[versioned](t, newForge())
	assert.Equal(t, []string{"Version"}, functionsOf(t, lib))
	assert.Equal(t, "4", prints(t, lib, `println(api.version())`))
}

func TestMistakesInBindingAClientShowAtOnce(t *testing.T) {
	for message, opt := range map[string]bindings.Option{
		`Only names "Tikets", which is no function`:                               bindings.Only("Tickets", "Tikets"),
		`Only names "[", which is no function`:                                    bindings.Only("["),
		`Tickets.Attach is left out: arg1: Go's io.Reader cannot cross`:           bindings.Only("Tickets.Attach"),
		`Billing is left out: it is nil`:                                          bindings.Only("Billing.Get"),
		`has no method that a script could call`:                                  bindings.Only(),
		`Except names "*.Remove", which is no method or service`:                  bindings.Except("*.Remove"),
		`Expose names "ticket.Salt", which is no method, service or hidden field`: bindings.Expose("ticket.Salt"),
		`ReadOnly names "Get", which is no function`:                              bindings.ReadOnly("Get"),
		`the Doc for "Get" matches no function`:                                   bindings.Doc("Get", ""),
		`Tickets.Get: its Doc names 2 parameters, but it has 1`:                   bindings.Doc("Tickets.Get", "", "a", "b"),
		`Handle does not apply`:                                                   bindings.Handle[*ticket](),
		`the Convert for int has no function`:                                     bindings.Convert[int, string](nil, nil),
	} {
		_, err := bindings.FromClient("api", newForge(), opt)
		assert.ErrorContains(t, err, message)
	}
	for _, client := range []any{nil, (*forge)(nil)} {
		_, err := bindings.FromClient("api", client)
		assert.ErrorContains(t, err, "the client is nil")
	}
	_, err := bindings.FromClient("api", 7)
	assert.ErrorContains(t, err, "int has no method")
	_, err = bindings.FromMethods("pay", Payments{}, bindings.Except("Refund"))
	assert.ErrorContains(t, err, "only FromClient takes")
}

func TestAClientsErrorKeepsItsStatus(t *testing.T) {
	lib := fromClient(t, newForge())
	assert.Equal(t, "get: refused 429 PT3S\nrefused null null", prints(t, lib, `
		for (id in listOf(429, 500)) {
			try { api.tickets.get(id) } catch (e: HostException) { println("${e.message} ${e.status} ${e.retryAfter}") }
		}`))
	_, err := run(lib, `api.tickets.get(429)`)
	assert.True(t, errors.As(err, new(*forgeError)))
}

func TestAPolicyNamesAClientsFunctions(t *testing.T) {
	lib := fromClient(t, newForge(), bindings.ReadOnly("*.Get"), bindings.Doc("Tickets.Get", "Finds a ticket.", "id"))
	rules, err := policy.New(policy.Rule{Allow: "api/tickets.*", Effect: policy.Read, Where: policy.Where{"id": policy.Less(5)}})
	require.NoError(t, err)
	for script, allowed := range map[string]bool{`api.tickets.get(id = 1)`: true, `api.tickets.get(3 * "ab".length)`: false, `api.tickets.delete(1)`: false} {
		_, err := run(lib, script, autolang.WithPolicy(rules))
		assert.Equal(t, allowed, err == nil, "%s: %v", script, err)
	}

	tool, err := agent.New([]*bindings.Library{lib}, autolang.WithPolicy(rules))
	require.NoError(t, err)
	assert.Contains(t, tool.Description, "/** Finds a ticket. Policy: only when id < 5. */\n    fun get(id: Int): Ticket?")
	assert.NotContains(t, tool.Description, "delete")
	for _, name := range []string{"api.tickets.get", "tickets.get", "api/tickets.get"} {
		assert.Contains(t, tool.Call(t.Context(), `{"describe": "`+name+`"}`).Text, "fun get(id: Int)")
	}

	misspelt, err := policy.New(policy.Rule{Allow: "api/tickets.get", Where: policy.Where{"id.x": policy.Present()}})
	require.NoError(t, err)
	_, err = run(lib, ``, autolang.WithPolicy(misspelt))
	assert.ErrorContains(t, err, "id.x")
}

func TestHintsKnowNamesThatAreNotCompiledYet(t *testing.T) {
	for script, hint := range map[string]string{`api.tickets.delet(1)`: "delete", `Tickett(1)`: "Ticket", `val t: Tickett? = null`: "Ticket", `api.tikets.get(1)`: "tickets"} {
		_, err := run(fromClient(t, newForge()), script)
		assert.ErrorContains(t, err, `"`+hint+`"`, script)
	}
}

func TestManyScriptsCanBeFirstToUseAFunction(t *testing.T) {
	lib := fromClient(t, newForge())
	var group sync.WaitGroup
	for i := range 12 {
		group.Go(func() {
			result, err := run(lib, []string{`api.tickets.get(1).id`, `api.tickets.split().first?.id`, `Ticket(1).id`}[i%3])
			if assert.NoError(t, err) {
				assert.EqualValues(t, 1, result.Value)
			}
		})
	}
	group.Wait()
}
