package agent

import (
	"slices"
	"strings"

	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/build"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/policy"
)

type declaredAt struct {
	library string
	span    diag.Span
}

// restrict drops the host functions that p never allows, and adds its terms to the docs of the others.
func (c catalog) restrict(libs []*bindings.Library, p *policy.Policy) error {
	if p == nil {
		return nil
	}
	granted := make([]*build.Library, len(libs))
	for i, lib := range libs {
		granted[i] = (*build.Library)(lib)
	}
	natives, err := build.Natives(granted)
	guards := make(map[declaredAt]*policy.Guard, len(natives))
	for _, host := range natives {
		guards[declaredAt{host.Library, host.Span}] = p.Guard(policy.Function{Name: host.Path()})
	}
	for _, lib := range c {
		lib.entries = permitted(lib.entries, guards)
	}
	return err
}

// permitted drops forbidden functions, and any object that this leaves with no members.
func permitted(entries []*entry, guards map[declaredAt]*policy.Guard) []*entry {
	return slices.DeleteFunc(entries, func(e *entry) bool {
		had := len(e.members)
		e.members = permitted(e.members, guards)
		switch node := e.node.(type) {
		case *ast.Class:
			return node.Kind == ast.Object && had > 0 && len(e.members) == 0
		case *ast.Func:
			guard := guards[declaredAt{e.library.name, node.Span}]
			if guard != nil && guard.Terms() != "" {
				e.doc = strings.TrimSpace(e.doc + "\nPolicy: " + guard.Terms() + ".")
			}
			return guard != nil && guard.Forbids()
		}
		return false
	})
}
