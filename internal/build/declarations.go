package build

import (
	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/parser"
)

// Declarations returns, by name, the text of each library that p was compiled against: those that it
// imports, however indirectly, and those that need no import.
func (p *Program) Declarations() map[string]string {
	file, _ := parser.Parse(p.Source) // it has compiled, so it has no mistakes
	wanted, texts, g := append([]ast.Name(nil), file.Imports...), map[string]string{}, grantedSet{libraries: p.Libraries}
	for _, l := range p.Libraries {
		if l.def.AutoImport {
			wanted = append(wanted, ast.Name{Text: l.def.Name})
		}
	}
	for i := 0; i < len(wanted); i++ {
		l := g.find(wanted[i].Text)
		if _, seen := texts[wanted[i].Text]; l == nil || seen {
			continue
		}
		if lib, err := l.parse(); err == nil {
			texts[l.def.Name], _ = l.text() // it cannot fail once the library has been parsed
			wanted = append(wanted, lib.file.Imports...)
		}
	}
	return texts
}

// FormerDeclarations returns the texts that an earlier release may have had for a library.
func (p *Program) FormerDeclarations(name string) []string {
	if l := (&grantedSet{libraries: p.Libraries}).find(name); l != nil && l.def.Former != nil {
		return l.def.Former()
	}
	return nil
}
