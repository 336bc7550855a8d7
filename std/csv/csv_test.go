package csv_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/std/csv"
)

func run(script, text string) (any, error) {
	result, err := autolang.Run("@import(\"std/csv\")\n"+script, []*bindings.Library{csv.Library()}, autolang.WithInput("text", text))
	return result.Value, err
}

func Example() {
	fmt.Println(run(`Csv.format(Csv.records(text).map { listOf(it["name"], -2, 1.5) })`, "id,name\n1,=1+1"))
	// Output:
	// '=1+1,-2,1.5
	//  <nil>
}

func TestSavedFormsReadLikeTheCleanFile(t *testing.T) {
	for name, text := range map[string]string{
		"clean":                  "item,qty,note\ntea,2,\"é,2\"\ntv,1,\"27\"\" black\"\n",
		"Windows":                "\uFEFF\"item\",qty,note\r\n\r\ntea,2,\"é,2\"\r\n,,\r\ntv,1,\"27\"\" black\"\r\n",
		"old Mac, blank columns": "item, qty,note,,\r tea,2,\"é,2\",,\rtv,1,\"27\"\" black\",,",
		"semicolons":             "item;qty;note\ntea;2;é,2\ntv;1;27\" black",
		"tabs":                   "item\tqty\tnote\ntea\t2\té,2\ntv\t1\t27\" black",
		"bars":                   "item|qty|note\ntea|2|é,2\ntv|1|27\" black",
		"a sep line":             "sep=:\r\nitem:qty:note\ntea:2:é,2\ntv:1:27\" black",
		"a title":                "Stock\nitem,qty,note\ntea,2,\"é,2\"\ntv,1,27\" black",
		"a title with a comma":   "Stock of May 5, 2024\nitem;qty;note\ntea;2;é,2\ntv;1;27\" black",
		"a sentence":             "Stock of May 5, 2024\nitem,qty,note\ntea,2,\"é,2\"\ntv,1,\"27\"\" black\"",
		"a header with spaces":   "item, qty, note\ntea,2,\"é,2\",\ntv,1,\"27\"\" black\",",
		"a padded title":         "Stock,,\nDate:,2024,\n,,\nitem,qty,note\ntea,2,\"é,2\"\ntv,1,\"27\"\" black\"",
		"notes":                  "Report:,Stock\nDate:,2024\n\nitem,qty,note\ntea,2,\"é,2\"\ntv,1,27\" black",
		"comments":               "# by \"us, on, Monday\n#\nitem,qty,note\ntea,2,\"é,2\"\ntv,1,27\" black",
		"the header ends with ,": "item,qty,note,\ntea,2,\"é,2\"\ntv,1,27\" black",
		"the rows end with ,":    "item,qty,note\ntea,2,\"é,2\",\ntv,1,27\" black,",
		"spaces before quotes":   "item, qty, note\ntea, 2, \"é,2\"\ntv, 1, 27\" black",
		"a fence":                "```csv\nitem,qty,note\ntea,2,\"é,2\"\ntv,1,27\" black\n```\n",
	} {
		got, err := run("Csv.records(text).toString()", text)
		require.NoError(t, err, name)
		assert.Equal(t, `[{item=tea, qty=2, note=é,2}, {item=tv, qty=1, note=27" black}]`, got, name)
	}
}

func TestAWellFormedFileKeepsItsRows(t *testing.T) {
	for text, want := range map[string]string{
		"tags\nred;blue\ngreen;red": "[[tags], [red;blue], [green;red]]",
		"a,x;b\n1,5;2":              "[[a, x;b], [1, 5;2]]",
		"#,name\n1,tea":             "[[#, name], [1, tea]]",
		"Stock,,\na,b,c":            "[[Stock, , ], [a, b, c]]",
		"a, b\n1, 2":                "[[a,  b], [1,  2]]",
		"Stock\nitem;qty\ntea;2":    "[[item, qty], [tea, 2]]", // names over numbers are no single column
		"":                          "[]",
	} {
		got, err := run("Csv.parse(text).toString()", text)
		require.NoError(t, err, text)
		assert.Equal(t, want, got)
	}
}

func TestAnAmbiguousFileIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"a;b|c\n1;2|3":                    `both ';' and '|' divide every row evenly`,
		"a,b\n1,2,3":                      "line 2 has 3 cells",
		"a,b\nx,2,3\ny,5,6":               "line 2 has 3 cells",
		"a,b\n1,2\nSmith, J,":             "line 3 has 3 cells",
		"name\nSmith, John\nDoe, Jane":    "line 2 has 2 cells",
		"price\n1,5\n2,5":                 "line 2 has 2 cells",
		"item;price\ntea;1,5\njam;2,5;x":  "line 3 has 3 cells",
		"sep=;\na;b\n1":                   "line 3 has 1 cells",
		"item, qty\ntea,2,x\njam,5,y":     "line 2 has 3 cells",
		"a,a\n1,2":                        "repeats",
		"a\n\"x":                          "line 2 has a quoted cell that is not closed",
		"a,b\n27\" tv,1\n\"open,2\njam,3": "line 3 has a quoted cell that is not closed",
	} {
		_, err := run("Csv.records(text)", text)
		assert.ErrorContains(t, err, want, text)
	}
}

const decodeOrders = `
enum class State { OPEN, ON_HOLD }
data class Order(val orderId: Int, val unitPrice: Double, val total: BigDecimal?, val state: State = State.OPEN, val paid: Boolean?, val day: LocalDate?)
Csv.decode<Order>(text).joinToString("; ") { "${it.orderId} ${it.unitPrice} ${it.total} ${it.state} ${it.paid} ${it.day}" }`

func TestDecode(t *testing.T) {
	for text, want := range map[string]string{
		"Day,ORDER ID,x,unit_price,Total,State,Paid\n2024-01-31, 7 ,,1.5,12.10,on hold,Yes\n,8.0,,2e1,n/a,,0": "7 1.5 12.10 ON_HOLD true 2024-01-31; 8 20.0 null OPEN false null",
		"Orders,\norder id,unit price\n1,2":                        "1 2.0 null OPEN null null",
		"order id;unit price;total\n1.200;1,250;1.234,50":          "1200 1.25 1234.50 OPEN null null",
		"order id,unit price\n\"1,200\",\"1,250\"\n2,\"-7,660.5\"": "1200 1250.0 null OPEN null null; 2 -7660.5 null OPEN null null",
		"order id,unit price\n1,1.250":                             "1 1.25 null OPEN null null",
		"order id,unit price":                                      "",
	} {
		got, err := run(decodeOrders, text)
		require.NoError(t, err, text)
		assert.Equal(t, want, got)
	}
	for text, want := range map[string]string{
		"order id,price\n1,2":                     `Order needs a column "unitPrice", but the header has ["order id" "price"]`,
		"order id,Order-ID,unit price\n1,2,3":     `columns 1 ("order id") and 2 ("Order-ID") both fit Order.orderId`,
		"order id,unit price\n1,2\n2,$3":          `row 2 after the header, column "unit price": "$3" does not fit Order.unitPrice, which is Double`,
		"order id,unit price\n1,":                 "make it nullable, or give it a default",
		"order id,unit price\n1.5,2":              `"1.5" does not fit`,
		"order id,unit price\n3.000,2":            `"3.000" does not fit`,
		"order id,unit price\n1,1.2.3":            `"1.2.3" does not fit`,
		"order id;unit price\n1;1,250":            "its comma could divide thousands or start the decimals",
		"order id,unit price,state\n1,2,lost":     "it has no such entry",
		"order id,unit price,day\n1,2,01/02/2024": "only ISO 8601 is read",
	} {
		_, err := run(decodeOrders, text)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestFiveMegabytesCanBeSummed(t *testing.T) {
	text := "id,customer,region,day,qty,price\n" + strings.Repeat("100001,customer-12345,north,2024-01-31,12,100.25\n", 105_000)
	got, err := run(`data class Row(val customer: String, val qty: Int, val price: Double)
		Csv.decode<Row>(text).sumOf { it.qty * it.price }`, text)
	require.NoError(t, err)
	assert.Equal(t, 105_000*12*100.25, got)
}

func TestACallThatFailsIsPaidFor(t *testing.T) {
	text := strings.Repeat("a,b\n", 25_000) + `"`
	for _, call := range []string{"Csv.parse(text)", "Csv.format(listOf(listOf(text, listOf(1))))"} {
		_, err := autolang.Run("@import(\"std/csv\")\nrepeat(100) { runCatching { "+call+" } }", []*bindings.Library{csv.Library()},
			autolang.WithInput("text", text), autolang.WithLimits(autolang.Limits{Ops: 10_000_000}))
		assert.ErrorIs(t, err, autolang.ErrOpLimit, call)
	}
}

func TestAJournalOfTheFirstReleaseResumes(t *testing.T) {
	script, err := os.ReadFile("testdata/released.atl")
	require.NoError(t, err)
	journal, err := os.ReadFile("testdata/released.jsonl")
	require.NoError(t, err)
	lines := bytes.SplitAfter(journal, []byte("\n"))
	const untilSecondAnswer = 7
	for _, kept := range [][]byte{journal, bytes.Join(lines[:untilSecondAnswer], nil)} {
		result, err := autolang.Run(string(script), []*bindings.Library{csv.Library()}, autolang.WithResume(kept))
		require.NoError(t, err)
		assert.Equal(t, "[{name=tea, qty=2}, {name=mugs, qty=5}]\nrefused\ntea;2\nmugs;5\n", result.Output)
	}
}

func FuzzReading(f *testing.F) {
	for _, seed := range []string{"sep=;\n# c\nT\n\norder id;unit price;\n1;\"2,5\"", "order id,unit price,total\n1, \"2\",3\" x,", "```\n\r#\n```"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, script := range []string{"Csv.records(text)", decodeOrders} {
			_, err := run(script, text)
			if failure := new(autolang.RuntimeError); errors.As(err, &failure) {
				require.Contains(t, []string{"HostException", "IllegalArgumentException"}, failure.Exception, "%v", err)
			}
		}
	})
}

func TestTextNeverBecomesAFormula(t *testing.T) {
	for text, want := range map[string]string{
		"+1+1": "'+1+1", "@A1": "'@A1", "-1-1": "'-1-1", " =1": "' =1", "\t=1": "\t'=1", "a;=1": "a;'=1", "＝1": "'＝1", "-1.5": "-1.5", "a=b": "a=b",
		"-1\n*A1": "'-1\n*A1",
	} {
		got, err := run("Csv.parse(Csv.format(listOf(listOf(text))), \",\")[0][0]", text)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}
