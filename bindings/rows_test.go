package bindings_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
)

type row struct {
	ID     int64
	Name   string
	Weight float64
	Small  int32
	Tiny   uint8
	Open   bool
	Rank   int
	Due    time.Time
}

const rowClass = `class Row(val id: Int, val name: String, var weight: Double, var small: Int, val tiny: Int, var open: Boolean, var rank: Int?, val due: Instant)`

func someRows(count int) []row {
	rows := make([]row, count)
	for i := range rows {
		rows[i] = row{int64(i) << 33, fmt.Sprint("né", i%7, "\xff"[:i%2]), float64(i) / 4, int32(-i), uint8(i), i%3 == 0, i % 5, time.Unix(int64(i), 0)}
	}
	return rows
}

// A slice of structs is stored by column, and a slice of pointers as separate objects. No script can tell.
func TestRowsBehaveAsSeparateObjects(t *testing.T) {
	const script = `@import("lib")
		val rows = f()
		println(rows.take(3) + rows.takeLast(3))
		println(listOf(rows[0] === rows[0], rows[0] === rows[1], rows[0] == f()[0], rows.toSet().size, rows.indexOf(rows.last())))
		println(rows.map { it.hashCode() }.toSet().size)
		val first = rows[0]
		first.weight -= 1; first.small++; first.open = !first.open; first.rank = null
		println(rows.take(2).map { listOf(it.name, it.name.length, it.weight, it.small, it.open, it.rank) })
		println(rows.sumOf { it.id + it.tiny + it.due.epochSecond } + rows.count { (it as Any) is Row })
		println(rows.last().toJson())
		println(back(rows))
		rows.takeLast(2)`
	for _, class := range []string{rowClass, "data " + rowClass} {
		for _, count := range []int{3, 4, 512, 514, 1100} {
			rows := someRows(count)
			pointers := make([]*row, count)
			for i := range rows {
				pointers[i] = &rows[i]
			}
			run := func(f any) *autolang.Result {
				lib := bindings.MustLibrary("lib", class+`
					@native("f") fun f(): List<Row>
					@native("back") fun back(rows: List<Row>): String`, bindings.Natives{"f": f, "back": func(rows []struct {
					ID, Small, Tiny int
					Name            string
					Weight          float64
					Open            bool
					Rank            *int
					Due             time.Time
				}) string {
					return fmt.Sprint(len(rows), rows[0], rows[len(rows)-1].Name)
				}})
				result, err := autolang.Run(script, []*bindings.Library{lib})
				require.NoError(t, err)
				return result
			}
			byColumn, separate := run(func() []row { return rows }), run(func() []*row { return pointers })
			assert.Equal(t, separate.Output, byColumn.Output)
			assert.Equal(t, separate.Value, byColumn.Value)
			assert.Equal(t, someRows(count), rows, "the script changed the host's data")
		}
	}
}

type document struct{ Body string }

func documents(count, size int) []document {
	all := make([]document, count)
	for i := range all {
		all[i].Body = strings.Repeat("x", size)
	}
	return all
}

func TestRowsThatAreDroppedHoldLittleMemory(t *testing.T) {
	for class, script := range map[string]string{
		"class Doc(val body: String)": `val kept = f(500, 10_000).first(); "x".repeat(4_000_000)`,
		"class Doc(var body: String)": `val docs = f(100, 1); while (docs.isNotEmpty()) docs.removeLast().body = "x".repeat(200_000)`,
	} {
		lib := one(t, class, "(count: Int, size: Int): MutableList<Doc>", documents)
		_, err := autolang.Run(`@import("lib"); `+script, []*bindings.Library{lib}, autolang.WithLimits(autolang.Limits{Memory: 8 << 20}))
		assert.NoError(t, err, class)
	}
}

func TestWhatAKeptRowHoldsIsCounted(t *testing.T) {
	lib := one(t, "class Doc(val body: String)", "(count: Int, size: Int): List<Doc>", documents)
	_, err := autolang.Run(`@import("lib"); val kept = f(100, 15_000).first(); "x".repeat(7_000_000)`,
		[]*bindings.Library{lib}, autolang.WithLimits(autolang.Limits{Memory: 8 << 20}))
	assert.ErrorIs(t, err, autolang.ErrMemoryLimit)
}

func TestKeepingARowOfEachPageDoesNotHoldThemAll(t *testing.T) {
	page := someRows(500)
	lib := []*bindings.Library{one(t, rowClass, "(): List<Row>", func() []row { return page })}
	result, err := autolang.Run(`@import("lib")
		(1..400).map { f()[it] }.size`, lib, autolang.WithLimits(autolang.Limits{Memory: 4 << 20}))
	require.NoError(t, err)
	assert.EqualValues(t, 400, result.Value)
}
