package csv_test

import (
	"fmt"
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

func TestReading(t *testing.T) {
	for _, text := range []string{"b,a\n1,\"é,2\"\n", "\uFEFF\"b\",a\r\n\r\n1,\"é,2\"\r\n,\r\n", "b, a,,\n 1,\"é,2\",,", "b,a\r1,\"é,2\""} {
		got, err := run("Csv.records(text).toString()", text)
		require.NoError(t, err)
		assert.Equal(t, "[{b=1, a=é,2}]", got)
	}
	for text, want := range map[string]string{"a;b\n1;2": `separator = ";"`, "a,b\n1,2,3": "line 2 has 3 cells", "a,a\n1,2": "repeats", "a\n\"x": "line 2"} {
		_, err := run("Csv.records(text)", text)
		assert.ErrorContains(t, err, want)
	}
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
