package build

import (
	"context"
	"slices"
)

// Declarations returns, by name, the text of each library that p was compiled against: those that it
// imports, however indirectly, and those that need no import. [Program.Uses] must have succeeded.
func (p *Program) Declarations() map[string]string {
	wanted, texts, g := slices.Clone(p.KnownUses().Imports), map[string]string{}, grantedSet{libraries: p.Libraries}
	for _, l := range p.Libraries {
		if l.def.AutoImport {
			wanted = append(wanted, l.def.Name)
		}
	}
	for i := 0; i < len(wanted); i++ {
		l := g.find(wanted[i])
		if _, seen := texts[wanted[i]]; l == nil || seen {
			continue
		}
		if lib, err := l.parse(); err == nil {
			texts[l.def.Name], _ = l.text() // it cannot fail once the library has been parsed
			for _, name := range lib.file.Imports {
				wanted = append(wanted, name.Text)
			}
		}
	}
	return texts
}

// HasFormerDeclaration reports whether one of the texts that the first release may have had for a library matches.
func (p *Program) HasFormerDeclaration(ctx context.Context, name string, matches func(text string) bool) bool {
	l := (&grantedSet{libraries: p.Libraries}).find(name)
	if l == nil || l.def.Former == nil {
		return false
	}
	for text := range l.def.Former(ctx) {
		if matches(text) {
			return true
		}
	}
	return false
}

// ReleasedLibraries returns p's libraries as the first release had them, or nil if that makes no difference.
func (p *Program) ReleasedLibraries() []*Library {
	libraries := slices.Clone(p.Libraries)
	for i, l := range libraries {
		if l.def.Released != nil {
			libraries[i] = l.def.Released()
		}
	}
	if slices.Equal(libraries, p.Libraries) {
		return nil
	}
	return libraries
}
