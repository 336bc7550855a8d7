package bindings_test

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math/big"
	"net/netip"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
)

// mirror keeps what it is given, and returns it.
type mirror[T any] struct{ got []T }

func (e *mirror[T]) Echo(v T) T {
	e.got = append(e.got, v)
	return v
}

// crosses checks that a script's value reaches Go as want, and is the same when it has come back and is sent again, with or without a journal.
func crosses[T any](t *testing.T, source, printed string, want T, opts ...bindings.Option) {
	t.Helper()
	for _, journal := range []autolang.Option{autolang.WithName("plain"), autolang.WithJournal(io.Discard)} {
		client := new(mirror[T])
		result, err := run(fromClient(t, client, opts...), "print(api.echo(api.echo("+source+")))", journal)
		require.NoError(t, err, source)
		assert.Equal(t, []T{want, want}, client.got, source)
		if printed != "" {
			assert.Equal(t, printed, result.Output)
		}
	}
}

type (
	stamp    struct{ time.Time }
	day      time.Time
	price    decimal.Decimal
	nullText struct{ sql.NullString }
	verdict  struct {
		Valid  bool
		Reason string
	}
	redacted  struct{ Value string }
	ownFormat struct {
		Name string `json:"name"`
	}
	textDecimal  struct{ text string }
	Paging       struct{ Page, Size int }
	CursorPaging struct{ Page string }
	Sorting      struct{ By string }
	query        struct {
		CursorPaging
		Paging
		*Sorting
		Size   float64
		Window *Paging `json:"-" url:"window"`
	}
	everything struct {
		Text     string
		Level    slog.Level
		Address  netip.Addr
		Link     url.URL
		Raw      json.RawMessage
		Any      any
		Bytes    []byte
		List     []int
		Array    [2]int
		Map      map[string]any
		Duration time.Duration `json:"Duration"`
		Paging   Paging        `json:"Paging"`
		Instant  time.Time     `json:"Instant"`
		Stamp    stamp
		Wait     time.Duration
		More     Paging
		Price    decimal.Decimal
		Big      big.Int
		Ratio    big.Rat
		Number   json.Number
		Null     sql.NullInt64
		Inner    struct{ Deep []*everything }
	}
)

func (redacted) MarshalJSON() ([]byte, error)          { return []byte(`"***"`), nil }
func (ownFormat) MarshalJSON() ([]byte, error)         { return []byte(`{}`), nil }
func (d textDecimal) MarshalText() ([]byte, error)     { return []byte(d.text), nil }
func (d *textDecimal) UnmarshalText(text []byte) error { d.text = string(text); return nil }

func TestAFieldThatIsOmittedIsGosZeroValue(t *testing.T) {
	crosses(t, `Everything()`, "", everything{})
	crosses(t, `Everything(text = "a").copy(text = "")`, "", everything{})
	crosses(t, `Everything(list = emptyList(), map = emptyMap())`, "", everything{List: []int{}, Map: map[string]any{}})
	crosses(t, `Everything(level = "WARN", array = listOf(1, 2), inner = EverythingInner(listOf(Everything())))`, "",
		everything{Level: slog.LevelWarn, Array: [2]int{1, 2}, Inner: struct{ Deep []*everything }{[]*everything{{}}}})
}

func TestFieldsOfEmbeddedStructsAreAllReachable(t *testing.T) {
	crosses(t, `Query(page = 2, cursorPagingPage = "x", size = 1.5)`, "Query(cursorPagingPage=x, page=2, by=, size=1.5, window=null)",
		query{CursorPaging: CursorPaging{"x"}, Paging: Paging{Page: 2}, Size: 1.5})
	crosses(t, `Query(by = "id", window = Paging())`, "", query{Sorting: &Sorting{"id"}, Window: new(Paging)})
	assert.Contains(t, leftOut(fromClient(t, new(mirror[query])))["Paging.Size"], "hidden by a field of the same name")
}

func TestExactNumbersAreNumbers(t *testing.T) {
	const digits = "123456789012345678901234567890"
	huge, _ := new(big.Int).SetString(digits, 10)
	crosses(t, `BigDecimal("100.250")`, "100.250", decimal.RequireFromString("100.250"))
	crosses(t, `BigDecimal("-0.5")`, "-0.5", price(decimal.RequireFromString("-0.5")))
	crosses(t, `BigInteger("`+digits+`")`, digits, huge)
	crosses(t, `BigDecimal("0.25")`, "0.25", big.NewRat(1, 4))
	crosses(t, `BigDecimal("0.25")`, "0.25", new(big.Float).SetRat(big.NewRat(1, 4)))
	crosses(t, `BigDecimal("1.10")`, "1.10", json.Number("1.10"))
	crosses(t, `BigDecimal("1.10")`, "1.10", textDecimal{"1.10"})
	assert.Equal(t, "100.25", prints(t, fromClient(t, new(mirror[[]decimal.Decimal])),
		`println(api.echo(listOf(BigDecimal("9.5"), BigDecimal("100.25"))).maxBy { it })`))
}

func TestALongNumberIsPaidForBeforeTheHostWritesItOut(t *testing.T) {
	_, err := run(fromClient(t, new(mirror[[]big.Rat])), `val n = BigDecimal("1e40000"); api.echo(List(10_000) { n })`,
		autolang.WithLimits(autolang.Limits{Ops: 1_000_000}))
	assert.ErrorIs(t, err, autolang.ErrOpLimit)
}

func TestDatabaseNullsAreNullable(t *testing.T) {
	crosses(t, `null`, "null", sql.NullString{})
	crosses(t, `0`, "0", sql.NullInt32{Valid: true})
	crosses(t, `"a"`, "a", nullText{sql.NullString{String: "a", Valid: true}})
	crosses(t, `listOf(1.5, null)`, "[1.5, null]", []sql.Null[float64]{{V: 1.5, Valid: true}, {}})
	crosses(t, `Instant.EPOCH`, "1970-01-01T00:00:00Z", &sql.NullTime{Time: time.Unix(0, 0).UTC(), Valid: true})
	crosses(t, `BigDecimal("2.5")`, "2.5", decimal.NewNullDecimal(decimal.RequireFromString("2.5")))
	crosses(t, `Verdict(reason = "late")`, "Verdict(valid=false, reason=late)", verdict{Reason: "late"})
}

func TestAStructThatOnlyWrapsATimeIsAnInstant(t *testing.T) {
	epoch := time.Unix(0, 0).UTC()
	crosses(t, `Instant.EPOCH`, "1970-01-01T00:00:00Z", stamp{epoch})
	crosses(t, `Instant.EPOCH`, "1970-01-01T00:00:00Z", day(epoch))
	type moment struct{ At time.Time }
	crosses(t, `Instant.EPOCH`, "1970-01-01T00:00:00Z", moment{epoch})
	type event struct {
		time.Time
		Name string
	}
	crosses(t, `Event(Instant.EPOCH, "a")`, "Event(time=1970-01-01T00:00:00Z, name=a)", event{epoch, "a"})
}

type vault struct{}

func (vault) Open() redacted  { return redacted{"secret"} }
func (vault) Store(redacted)  {}
func (vault) Third() *big.Rat { return big.NewRat(1, 3) }
func (vault) Link() *url.URL {
	return &url.URL{Scheme: "https", Host: "example.com", User: url.UserPassword("me", "secret")}
}
func (vault) Gaps() []*Paging { return []*Paging{nil} }

func TestAStructWithItsOwnJSON(t *testing.T) {
	crosses(t, `OwnFormat("a")`, "OwnFormat(name=a)", ownFormat{"a"})
	lib := fromClient(t, vault{})
	assert.Equal(t, "*** https://me:xxxxx@example.com", prints(t, lib, `println(api.open()?.asString() + " " + api.link())`))
	assert.Contains(t, leftOut(lib)["Store"], "a script cannot make")
}

func TestAnAnswerThatHasNoFormInAScriptIsAnException(t *testing.T) {
	fails(t, fromClient(t, vault{}), `api.third()`, "no exact decimal form", 1)
	fails(t, fromClient(t, vault{}), `api.gaps()`, "answer[0]: got nil, want Paging", 1)
}

type (
	kelvin  struct{ degrees float64 }
	weather struct{ Low, High kelvin }
	endless []endless
)

var inCelsius = bindings.Convert(
	func(k kelvin) (float64, error) { return k.degrees - 273, nil },
	func(c float64) (kelvin, error) {
		if c < -273 {
			return kelvin{}, errors.New("too cold")
		}
		return kelvin{c + 273}, nil
	})

func TestConvertGivesATypeAnotherForm(t *testing.T) {
	crosses(t, `Weather(high = 0.0)`, "Weather(low=-273.0, high=0.0)", weather{High: kelvin{273}}, inCelsius)
	crosses(t, `mapOf("a" to null, "b" to 1.0)`, "{a=null, b=1.0}", map[string]*kelvin{"a": nil, "b": {274}}, inCelsius)
	fails(t, fromClient(t, new(mirror[weather]), inCelsius), `api.echo(Weather(-300.0))`, "arg1.low: too cold", 0)
}

func TestConvertWorksWithTheOlderConstructors(t *testing.T) {
	warm := func(w weather) []kelvin { return []kelvin{{w.High.degrees + 1}} }
	derived, err := bindings.FromFuncs("w", bindings.Natives{"warm": warm}, inCelsius)
	require.NoError(t, err)
	declared, err := bindings.NewLibrary("w", `class Weather(val low: Double, val high: Double)
		object w { @native("warm") fun warm(w: Weather): List<Double> }`, bindings.Natives{"warm": warm}, inCelsius)
	require.NoError(t, err)
	for _, lib := range []*bindings.Library{derived, declared} {
		assert.Equal(t, "[21.0]", prints(t, lib, `println(w.warm(Weather(0.0, 20.0)))`))
	}

	same := func(d decimal.Decimal) (decimal.Decimal, error) { return d, nil }
	for want, opt := range map[string]bindings.Option{"String": nil, "BigDecimal": bindings.Convert(same, same)} {
		lib, err := bindings.FromMethods("e", new(mirror[decimal.Decimal]), opt)
		require.NoError(t, err)
		assert.Contains(t, declaration(t, lib), fmt.Sprintf("fun echo(arg1: %s): %[1]s", want))
	}
}

func TestConvertCanGoOneWay(t *testing.T) {
	fromText := bindings.Convert(nil, func(s string) (io.Reader, error) { return strings.NewReader(s), nil })
	assert.Contains(t, functionsOf(t, fromClient(t, newForge(), fromText)), "Tickets.Attach")
	_, err := bindings.FromClient("e", new(mirror[io.Reader]), fromText)
	assert.ErrorContains(t, err, "Echo: result: a script cannot read Go's io.Reader")
	_, err = bindings.FromMethods("e", new(mirror[io.Reader]), fromText)
	assert.ErrorContains(t, err, "has no conversion to a script's value")
}

func TestAConversionThatPanicsEndsTheRun(t *testing.T) {
	lib := fromClient(t, new(mirror[kelvin]), bindings.Convert(
		func(kelvin) (int, error) { panic("broken") }, func(n int) (kelvin, error) { return kelvin{float64(1 / n)}, nil }))
	fails(t, lib, `try { api.echo(0) } catch (e: Exception) {}`, "panicked", 0)
	fails(t, lib, `try { api.echo(1) } catch (e: Exception) {}`, "panicked", 1)
}

func TestTypesWithNoEndAreLeftOut(t *testing.T) {
	_, err := bindings.FromClient("e", new(mirror[endless]))
	assert.ErrorContains(t, err, "contains itself")
	_, err = bindings.FromClient("e", new(mirror[kelvin]), bindings.Convert(func(k kelvin) ([]kelvin, error) { return nil, nil }, nil))
	assert.ErrorContains(t, err, "contains itself")
}

type (
	purchase struct {
		ID    int
		Buyer *buyer
	}
	buyer      struct{ Purchases []purchase }
	storefront struct{}
	courier    struct{}
)

func (storefront) Get() purchase    { return purchase{7, new(buyer)} }
func (courier) Greet(buyer)         {}
func (courier) Ship(p purchase) int { return p.ID }

func TestTheSameGoTypeInTwoLibrariesIsOneClass(t *testing.T) {
	type constructor = func(string, any, ...bindings.Option) (*bindings.Library, error)
	ship := func(shopFrom, postFrom constructor, opts ...autolang.Option) (*autolang.Result, error) {
		shop, err := shopFrom("shop", storefront{}, bindings.AutoImport())
		require.NoError(t, err)
		post, err := postFrom("post", courier{}, bindings.AutoImport(), bindings.Doc("purchase", "Docs do not matter."))
		require.NoError(t, err)
		return autolang.Run(`val bought = shop.get()
			post.ship(bought) + post.ship(Purchase(1, bought.buyer))`, []*bindings.Library{shop, post}, opts...)
	}
	for _, from := range []constructor{bindings.FromClient[any], bindings.FromMethods[any]} {
		var journal bytes.Buffer
		result, err := ship(from, from, autolang.WithJournal(&journal))
		require.NoError(t, err)
		assert.EqualValues(t, 8, result.Value)
		_, err = ship(from, from, autolang.WithReplay(journal.Bytes()))
		assert.NoError(t, err)
	}
	_, err := ship(bindings.FromClient[any], bindings.FromMethods[any])
	assert.ErrorContains(t, err, "same name")
}

func TestTwoGoTypesWithOneNameAreTwoClasses(t *testing.T) {
	type shared = Paging
	type Paging struct{ Token string }
	type both struct {
		First  shared
		Second Paging
	}
	crosses(t, `Both(Paging(1), BindingsTestPaging("a"))`, "", both{shared{Page: 1}, Paging{"a"}})
}

func TestAClassThatTwoLibrariesNameCanBeQualified(t *testing.T) {
	shared, err := bindings.FromClient("shared", new(mirror[Paging]), bindings.AutoImport())
	require.NoError(t, err)
	type Paging struct{ Token string }
	libs := []*bindings.Library{shared, fromClient(t, new(mirror[Paging]), bindings.AutoImport())}
	_, err = autolang.Run(`shared.echo(api.Paging())`, libs)
	assert.ErrorContains(t, err, "the one that is expected is shared.Paging")
	_, err = autolang.Run(`val paging: Paging? = null`, libs)
	assert.ErrorContains(t, err, "write shared.Paging or api.Paging")
	result, err := autolang.Run(`val first: shared.Paging = shared.echo(shared.Paging(page = 2))
		api.echo(api.Paging("a")).token + first.page`, libs)
	require.NoError(t, err)
	assert.Equal(t, "a2", result.Value)
}
