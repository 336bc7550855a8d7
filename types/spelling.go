package types

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
)

// closest returns the name most like a misspelt one, or "". It is sure when only that name is very close.
func (c *checker) closest(misspelt string, names iter.Seq[string]) (best string, sure bool) {
	const longest = 64
	if len(misspelt) > longest {
		return "", false
	}
	wanted, least := flatten(misspelt), 1<<30
	for name := range names {
		c.spend(2)
		if name == misspelt || name == best || len(name) > longest {
			continue
		}
		switch score := unlikeness(wanted, flatten(name)); {
		case score < 0 || score > least:
		case score < least:
			best, least, sure = name, score, score <= 2 && len(wanted) > 3 || score == 0
		default:
			best, sure = min(best, name), false
		}
	}
	return best, sure
}

// flatten makes snake_case and camelCase the same.
func flatten(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// unlikeness scores two flattened names: 2 for each slip of the pen, a little more if
// one contains the other, or -1 if they are not alike.
func unlikeness(a, b string) int {
	if len(a) > len(b) {
		a, b = b, a
	}
	allowed := min((len(b)+1)/3, 3)
	if len(b)-len(a) <= allowed {
		if distance := editDistance(a, b); distance <= allowed && distance < len(a) {
			return 2 * distance
		}
	}
	if len(a) >= 4 && (strings.HasPrefix(b, a) || strings.HasSuffix(b, a)) {
		return 5 + (len(b)-len(a))/4
	}
	return -1
}

// editDistance counts insertions, deletions, replacements and swaps of neighbours.
func editDistance(a, b string) int {
	var rows [3][130]int
	older, previous, row := rows[0][:], rows[1][:], rows[2][:]
	for j := range len(b) + 1 {
		previous[j] = j
	}
	for i := 1; i <= len(a); i++ {
		row[0] = i
		for j := 1; j <= len(b); j++ {
			row[j] = min(previous[j], row[j-1], previous[j-1]) + 1
			if a[i-1] == b[j-1] {
				row[j] = previous[j-1]
			} else if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
		older, previous, row = previous, row, older
	}
	return previous[len(b)]
}

// suggest hints at the closest of names, and reports whether there is one.
func (c *checker) suggest(d *diag.Diagnostic, name ast.Name, names iter.Seq[string]) bool {
	near, sure := c.closest(name.Text, names)
	if near == "" {
		return false
	}
	d.Hintf("the closest name is %q", near)
	if sure {
		d.Fix(name.Span, near)
	}
	return true
}

// names yields the names in a table that are not private.
func (t *table) names(yield func(string) bool) {
	for _, n := range t.list {
		if n.isDeclared() && n.isPublic() && !yield(n.name) {
			return
		}
	}
}

func (n *named) isDeclared() bool {
	return n.variable != nil || n.isType() || len(n.funcs)+len(n.extensions) > 0
}

func listSome(items []string) string {
	const most = 25
	if len(items) > most {
		items = append(slices.Clip(items[:most]), "…")
	}
	return strings.Join(items, ", ")
}

func count(n int, noun string) string {
	switch n {
	case 0:
		return "no " + noun + "s"
	case 1:
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func isCapitalized(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}
