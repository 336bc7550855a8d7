package agent

import (
	"fmt"
	"slices"
	"strings"

	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/build"
	"github.com/autolang/autolang/internal/declare"
)

// catalog is all that a model is told of the libraries. The description, search and describe all read it.
type catalog []*library

type library struct {
	name       string
	autoImport bool
	entries    []*entry
}

// entry is a declaration without its body.
type entry struct {
	library   *library
	owner     *entry // the class that it is in, or nil
	node      ast.Node
	name      string
	doc       string
	signature string
	uses      []string // the names of the types in signature
	members   []*entry
}

func newCatalog(libs []*bindings.Library) (catalog, error) {
	c := make(catalog, len(libs))
	for i, lib := range libs {
		source, file, err := (*build.Library)(lib).Syntax()
		if err != nil {
			return nil, fmt.Errorf("library %q: %w", lib.Name(), err)
		}
		c[i] = &library{name: lib.Name(), autoImport: (*build.Library)(lib).Definition().AutoImport}
		c[i].entries = (&entryBuilder{library: c[i], text: source.Text}).entries(file.Stmts, nil, "")
	}
	return c, nil
}

// path returns the name with those of the classes around it.
func (e *entry) path() string {
	if e.owner == nil {
		return e.name
	}
	if class, ok := e.owner.node.(*ast.Class); ok && class.Mods.Has(ast.Companion) && e.owner.owner != nil {
		return e.owner.owner.path() + "." + e.name
	}
	return e.owner.path() + "." + e.name
}

func (e *entry) isFunction() bool {
	_, ok := e.node.(*ast.Func)
	return ok
}

func walk(entries []*entry, visit func(*entry)) {
	for _, e := range entries {
		visit(e)
		walk(e.members, visit)
	}
}

func (c catalog) each(visit func(*entry)) {
	for _, lib := range c {
		walk(lib.entries, visit)
	}
}

func (c catalog) functions() (functions []*entry) {
	c.each(func(e *entry) {
		if e.isFunction() {
			functions = append(functions, e)
		}
	})
	return functions
}

// declarations returns the entries that show accepts, under their imports. A class must be accepted for its members to be.
func (c catalog) declarations(show func(*entry) bool) string {
	var b strings.Builder
	for _, lib := range c {
		if !slices.ContainsFunc(lib.entries, show) {
			continue
		}
		fmt.Fprintf(&b, "\n@import(\"%s\")", lib.name)
		if lib.autoImport {
			b.WriteString(" // optional")
		}
		b.WriteByte('\n')
		write(&b, lib.entries, "", show)
	}
	return b.String()
}

func write(b *strings.Builder, entries []*entry, indent string, show func(*entry) bool) {
	for _, e := range entries {
		switch {
		case !show(e):
		case slices.ContainsFunc(e.members, show):
			b.WriteString(declare.Line(indent, e.doc, e.signature+" {"))
			write(b, e.members, indent+"  ", show)
			b.WriteString(indent + "}\n")
		default:
			b.WriteString(declare.Line(indent, e.doc, e.signature))
		}
	}
}
