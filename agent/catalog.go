package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/build"
	"github.com/autolang/autolang/internal/declare"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/hostcall"
	"github.com/autolang/autolang/policy"
)

// catalog is all that a model may be told of the libraries, as they were at one time. It is immutable.
type catalog struct {
	libraries []*library
	index     func() *searchIndex
}

type library struct {
	from        *build.Library
	name        string
	autoImport  bool
	unavailable bool
	text        string
	entries     []*entry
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
	native    *policy.Function // set if the host implements it
}

// lookupWait is how long a lookup waits for a server whose tools are changing.
const lookupWait = 2 * time.Second

// catalogCache keeps the catalog of some libraries up to date.
type catalogCache struct {
	libs []*bindings.Library

	mu     sync.Mutex
	latest *catalog
}

func (c *catalogCache) current(ctx context.Context, maxWait time.Duration) (_ *catalog, err error) {
	granted := make([]*build.Library, len(c.libs))
	for i, lib := range c.libs {
		granted[i] = (*build.Library)(lib)
	}
	granted = build.Current(ctx, granted, maxWait, func(string) bool { return true })
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.latest != nil && slices.EqualFunc(c.latest.libraries, granted, (*library).isUnchanged) {
		return c.latest, nil
	}
	c.latest, err = newCatalog(granted)
	return c.latest, err
}

func (l *library) isUnchanged(now *build.Library) bool {
	return l.from == now || l.unavailable && now.Definition().Unavailable
}

type declaredAt struct {
	library string
	span    diag.Span
	name    string // in place of span, for a function that is compiled apart from its library's text
}

func newCatalog(granted []*build.Library) (*catalog, error) {
	hosts, err := build.Natives(granted)
	if err != nil {
		return nil, err
	}
	natives := make(map[declaredAt]*policy.Function, len(hosts))
	for _, host := range hosts {
		described := hostcall.Describe(host.Function)
		at := declaredAt{library: host.Library, span: host.Span}
		if host.Compile != nil {
			at.name = host.Name
		}
		natives[at] = &described
	}
	c := new(catalog)
	for _, from := range granted {
		def := from.Definition()
		lib := &library{from: from, name: def.Name, autoImport: def.AutoImport, unavailable: def.Unavailable}
		c.libraries = append(c.libraries, lib)
		if lib.unavailable {
			continue
		}
		source, file, err := from.Syntax()
		if err != nil {
			return nil, fmt.Errorf("library %q: %w", lib.name, err)
		}
		lib.text = source.Text
		lib.entries = (&entryBuilder{library: lib, longestDoc: wholeDoc}).entries(file.Stmts, nil)
		walk(lib.entries, func(e *entry) {
			if e.isFunction() {
				e.native = cmp.Or(natives[declaredAt{library: lib.name, span: e.node.(*ast.Func).Span}], natives[declaredAt{library: lib.name, name: e.path()}])
			}
		})
	}
	c.index = sync.OnceValue(func() *searchIndex { return newSearchIndex(c) })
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

func (e *entry) isObject() bool {
	class, ok := e.node.(*ast.Class)
	return ok && class.Kind == ast.Object
}

func (e *entry) indent() string {
	if e.owner == nil {
		return ""
	}
	return e.owner.indent() + "  "
}

func (c *catalog) each(visit func(*entry)) {
	for _, lib := range c.libraries {
		walk(lib.entries, visit)
	}
}

// doc returns what a derived library says of itself, such as an MCP server's instructions.
func (l *library) doc() string {
	for _, e := range l.entries {
		if e.isObject() && e.name == declare.Namespace(l.name) {
			return e.doc
		}
	}
	return ""
}
