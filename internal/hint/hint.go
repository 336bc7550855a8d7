// Package hint says what to write instead: the name that was misspelt, Kotlin's word for that of
// another language, or the conversion that is missing.
//
// The checker reports a mistake, and hands the diagnostic to a function here along with what it knows:
// a [Type], a [Receiver] or the [Candidates] for a name. That function adds a hint and any certain
// edit. Where it recognizes a more exact mistake, it replaces the code and message too. Nothing here
// decides whether a script is accepted, except [IsOutsidePackage].
package hint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
)

// Advisor writes the hints that quote a source or search through names.
type Advisor struct {
	Source *diag.Source
	// Spend charges a search to the checker's budget. It does not return once that has run out.
	Spend func(work int)
}

// Quote returns a node as it was written, or instead if that is too long for a message.
func Quote(source *diag.Source, n ast.Node, instead string) string {
	const longest = 60
	if span := n.Pos(); span.End-span.Start <= longest && span.Start < span.End {
		if text := source.Slice(span); !strings.ContainsAny(text, "\r\n") {
			return text
		}
	}
	return instead
}

func (a Advisor) quote(n ast.Node) string { return Quote(a.Source, n, "the value") }

// MostListed is how many items [List] shows.
const MostListed = 25

// List joins items with commas, and cuts a long list short.
func List(items []string) string {
	if len(items) > MostListed {
		items = append(slices.Clip(items[:MostListed]), "…")
	}
	return strings.Join(items, ", ")
}

// Count returns a phrase such as "no arguments", "1 argument" or "2 arguments".
func Count(n int, noun string) string {
	switch n {
	case 0:
		return "no " + noun + "s"
	case 1:
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
