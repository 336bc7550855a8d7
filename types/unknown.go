package types

import (
	"fmt"
	"slices"
	"strings"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/hint"
)

// This file reports names that are not found.

// isExcused reports whether a name is unknown only because of another mistake.
func (c *checker) isExcused(name string) bool {
	if c.quietNames {
		return true
	}
	c.spend(len(c.skipped))
	return slices.ContainsFunc(c.skipped, func(span diag.Span) bool {
		c.spend(int(span.End-span.Start) >> 6)
		return strings.Contains(c.scope.file.source.Slice(span), name)
	})
}

// importMissing reports a name that a granted library has, and imports it so that the mistake is reported once.
func (c *checker) importMissing(name ast.Name) bool {
	if c.granted == nil || c.locked {
		return false
	}
	for _, library := range c.granted.Names() {
		m, _ := c.granted.Import(library)
		if m == nil || slices.Contains(c.module.imports, m) || m.names.find(name.Text) == nil || !m.names.find(name.Text).isPublic() {
			continue
		}
		line := fmt.Sprintf("@import(%q)", library)
		d := c.errorf(name, diag.MissingImport, "%s is in the library %q, which is not imported", name.Text, library).Hintf("add %s at the top", line)
		d.Fix(c.top.Before(), line+"\n")
		c.use(m)
		return true
	}
	return false
}

// inBrokenClass reports whether a class around here may have members that a mistake hides.
func (c *checker) inBrokenClass() bool {
	for s := c.scope; s != nil; s = s.parent {
		if s.class != nil && s.class.broken {
			return true
		}
	}
	return false
}

// quietReceiver reports whether a lambda around here may have had a `this` that a mistake hides.
func (c *checker) quietReceiver() bool {
	for b := c.body; b != nil; b = b.parent {
		if b.confused && c.std.traits[b.name].Has(builtin.GivesThis) {
			return true
		}
	}
	return false
}

func (c *checker) unavailable(where ast.Node, path string) {
	hint.Unavailable(c.errorf(where, diag.Unavailable, "%s does not exist here", path), path, c.hints().granted())
}

// unknownName reports a bare name, which is the function of call if that is set.
func (c *checker) unknownName(name ast.Name, call *ast.Call) {
	text := name.Text
	if c.isExcused(text) || c.inBrokenClass() || c.isConfused() && (text == "it" || c.std.values[text] != nil || c.quietReceiver()) {
		return
	}
	if n := c.module.names.find(text); n != nil && n.variable != nil {
		c.errorf(name, diag.Uninitialized, "%s is used before it is declared", text).Hintf("move its declaration up")
		return
	}
	if hint.IsOutsideName(text) {
		c.unavailable(name, text)
		return
	}
	d, h, standard := c.errorf(name, diag.UnknownName, "%s is not declared", text), c.hints(), c.std.values[text]
	unknown := hint.Name{Name: name, Call: call, IsExtension: standard != nil && standard.on != ""}
	if call != nil {
		_, param := c.lookupType(name)
		unknown.IsTypeParam = param != nil
	}
	h.UnknownName(d, unknown, func() hint.Candidates { return h.valueCandidates(text, call != nil) })
}

func (c *checker) unknownType(name ast.Name) {
	switch text, h := name.Text, c.hints(); {
	case c.isExcused(text) || c.importMissing(name):
	case hint.IsOutsideName(text) || hint.Replacement(text) != "":
		c.unavailable(name, text)
	default:
		h.UnknownType(c.errorf(name, diag.UnknownType, "there is no type %s", text), name, h.typeCandidates(text))
	}
}

// unknownMember reports e, whose receiver is a t.
func (c *checker) unknownMember(t *typ, e *ast.Member, isCall bool) {
	if t.broken || t.kind == classKind && t.class.broken || c.isExcused(e.Name.Text) && !c.quietNames {
		return
	}
	d, h := c.errorf(e.Name, diag.UnknownMember, "%s has no member %q", t.nonNull(), e.Name.Text), c.hints()
	if !t.isNull() {
		t = c.definite(t)
	}
	h.UnknownMember(d, h.membersOf(t), e, isCall)
}

func (c *checker) unknownStatic(k *class, e *ast.Member) {
	name := e.Name.Text
	if k.broken || c.isExcused(name) && !c.quietNames {
		return
	}
	if k.self.isStandard("System") {
		c.unavailable(e, "System."+name)
		return
	}
	d, h := c.errorf(e.Name, diag.UnknownMember, "%s has no member %q", k.name, name), c.hints()
	if k.members.find(name) != nil {
		d.Hintf("it is a member of each %s, so it needs an instance", k.name)
		return
	}
	h.UnknownStatic(d, e.Name, h.staticCandidates(k))
}
