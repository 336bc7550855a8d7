// Package csv is the library "std/csv", which turns CSV text into rows and back.
package csv

import (
	_ "embed"
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/internal/build"
)

const declaration = `
/** CSV text, as people save it. Unless a separator is given, a comma, semicolon, tab or | is recognised. */
object Csv {
    /** Every row that is not blank, the header too. All must be equally long. */
    @native("parse") fun parse(text: String, separator: String? = null): List<List<String>>

    /** The rows after the header as objects of a class, such as data class Row(val unitPrice: Double), whose parameters name the columns wanted, in any case or spacing. A blank cell is null or the default. */
    inline fun <reified T> decode(text: String, separator: String? = null): List<T> {
        val rows = ArrayDeque(parse(text, separator))
        return generateSequence { rows.removeFirstOrNull() }.asIterable().decodeRows<T>() // so that each row can be freed
    }

    /** The rows after the header, each keyed by the header's names, with spaces trimmed. For a large file, use decode. */
    fun records(text: String, separator: String? = null): List<Map<String, String>> {
        val rows = withoutTitle(parse(text, separator)).toMutableList()
        val header = rows.firstOrNull()?.map { it.trim() } ?: return emptyList()
        val used = header.indices.filter { i -> rows.any { it[i].isNotBlank() } }
        val names = used.associate { header[it] to "" }
        require(names.size == used.size) { "the first row repeats a name or is a title, so use Csv.parse: $header" }
        return (1 until rows.size).map { at ->
            val row = rows.set(at, header) // so that the row can be freed
            names.toMutableMap().also { for (i in used) it[header[i]] = row[i].trim() }
        }
    }

    /** Cells are text, numbers, Booleans or null. Text that a spreadsheet would run as a formula gets a ' before it. */
    @native("format") fun format(rows: List<List<Any?>>, separator: String = ","): String

    // A spreadsheet pads a title with blank cells, so parse takes it for a row.
    private fun withoutTitle(rows: List<List<String>>): List<List<String>> {
        val top = rows.take(30)
        fun filled(row: List<String>) = row.count { it.isNotBlank() }
        fun hasNumber(row: List<String>?) = row != null && row.any { it.trim().toDoubleOrNull() != null }
        val width = top.maxOfOrNull { filled(it) } ?: return rows
        val at = top.indexOfFirst { filled(it) == width || filled(it) > 2 }
        if (at == 0 || filled(rows[0]) > 1 || rows[0][0].isBlank() || hasNumber(rows[at].take(1))) return rows
        return if (width > 2 || !hasNumber(rows[at]) && hasNumber(rows.getOrNull(at + 1))) rows.drop(at) else rows
    }
}`

// former is the first release's declaration, with which its journals are resumed.
//
//go:embed former.atl
var former string

var library = sync.OnceValue(func() *bindings.Library {
	lib := declaredAs(declaration)
	lib.SetReleased(func() *build.Library { return declaredAs(former) })
	return (*bindings.Library)(lib)
})

func declaredAs(text string) *build.Library {
	lib := (*build.Library)(bindings.MustLibrary("std/csv", text, bindings.Natives{"parse": parse, "format": format}, bindings.ReadOnly("parse", "format")))
	chargeFirst(lib.Native("parse"), parseCost)
	chargeFirst(lib.Native("format"), formatCost)
	return lib
}

// Library returns "std/csv". It reaches no file itself.
func Library() *bindings.Library { return library() }

func separatorOf(text string) (rune, error) {
	c, size := utf8.DecodeRuneInString(text)
	if size != len(text) || c == utf8.RuneError || strings.ContainsRune("\x00\"\r\n", c) {
		return 0, fmt.Errorf("the separator %.20q must be one character, and not a quote or a line end", text)
	}
	return c, nil
}
