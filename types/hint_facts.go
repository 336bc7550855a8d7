package types

import (
	"fmt"
	"maps"
	"slices"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/hint"
	"github.com/autolang/autolang/internal/lower"
)

// This file is all that package hint is told about names and types.

// hinter gives hints for the checker's current place.
type hinter struct {
	hint.Advisor
	c *checker
}

func (c *checker) hints() hinter {
	return hinter{hint.Advisor{Source: c.scope.file.source, Spend: c.spend}, c}
}

// granted says what the script can import.
func (h hinter) granted() string {
	if h.c.granted == nil {
		return ""
	}
	return hint.Granted(h.c.granted.Names())
}

var hintKinds = [...]hint.Kind{
	anyClass: hint.Any, nothingClass: hint.Nothing, unitClass: hint.Unit, boolClass: hint.Boolean, numberClass: hint.Number,
	intClass: hint.Integer, longClass: hint.Integer, doubleClass: hint.Double, charClass: hint.Char, stringClass: hint.String,
	mixedClass: hint.IntegerOrDouble,
}

func (h hinter) describe(t *typ) hint.Type {
	described := hint.Type{Text: t.String(), Kind: hintKinds[t.prim], Nullable: t.nullable}
	if t.kind == funcKind {
		described.Kind = hint.Function
	}
	if t.kind != classKind {
		return described
	}
	k := t.class
	described.Class, described.Standard = k.name, k.file.module.standard
	if k.mods.Has(ast.Enum) {
		h.c.resolveMembers(k)
		described.Kind, described.HasStatic = hint.Enum, func(name string) bool { return k.staticVariable(name) != nil }
		for _, entry := range k.entries {
			described.Entries = append(described.Entries, entry.name)
		}
	}
	return described
}

// valueCandidates returns what a bare name could have been meant as. The standard functions count only in a call.
func (h hinter) valueCandidates(name string, isCall bool) hint.Candidates {
	c := h.c
	var found hint.Candidates
	add := func(t *table) {
		for _, n := range t.list {
			onlyNeverSet := c.wasNeverSet(n.variable) && !n.isType() && len(n.funcs)+len(n.extensions) == 0
			if n.isDeclared() && !onlyNeverSet && c.mayUse(n.first()) {
				found.Names = append(found.Names, n.name)
			}
			if found.Qualifier == "" && n.qualifies(name) {
				found.Qualifier = n.class.name
			}
		}
	}
	for s := c.scope; s != nil; s = s.parent {
		add(&s.names)
		if s.this != nil && s.this.variable != nil {
			found.Names = append(found.Names, h.membersOf(s.this.variable.typ).Members()...)
		}
	}
	for m := c.module; m != nil; m = m.earlier {
		add(&m.names)
	}
	for _, m := range c.module.imports {
		add(&m.names)
	}
	standard := slices.Collect(maps.Keys(c.std.types))
	if isCall {
		standard = slices.AppendSeq(standard, maps.Keys(c.std.values))
	}
	found.Standard = slices.Values(standard)
	found.Applies = func(near string) bool {
		site := callSite{name: ast.Name{Text: near}}
		c.gatherBare(&site)
		return c.anyReceiverFits(&site) || c.std.types[near] != nil
	}
	return found
}

func (h hinter) typeCandidates(name string) hint.Candidates {
	own := h.c.module
	found := hint.Candidates{Names: slices.Collect(maps.Keys(h.c.std.types))}
	for _, m := range append([]*Module{own}, own.imports...) {
		for _, n := range m.names.list {
			if found.Qualifier == "" && n.qualifies(name) {
				found.Qualifier = n.class.name
			}
			if n.isType() && (m == own || n.isPublic()) {
				found.Names = append(found.Names, n.name)
			}
		}
	}
	return found
}

func (h hinter) staticCandidates(k *class) hint.Candidates {
	return hint.Candidates{
		Names:    slices.Collect(k.statics.publicNames),
		Standard: maps.Keys(h.c.std.values),
		Applies:  func(near string) bool { return h.c.hasStaticCall(k, ast.Name{Text: near}) },
	}
}

// qualifies reports whether n is a class K for which K.name exists. What every enum has says nothing of which was meant.
func (n *named) qualifies(name string) bool {
	if n.class == nil || name == "values" || name == "entries" {
		return false
	}
	member := n.class.statics.find(name)
	if member == nil && n.class.instance != nil {
		member = n.class.members.find(name)
	}
	return member != nil && member.isPublic()
}

// members is a [hint.Receiver].
type members struct {
	c  *checker
	of *typ
}

func (h hinter) membersOf(t *typ) members { return members{h.c, t} }

func (m members) operand() operand { return operand{expr: lower.Unit, typ: m.of} }

func (m members) Type() hint.Type { return m.c.hints().describe(m.of) }

func (m members) HasFunction(name string) bool { return m.c.hasOperator(m.operand(), name) }

func (m members) HasProperty(name string) bool {
	site := callSite{name: ast.Name{Text: name}, member: &ast.Member{}}
	return m.c.property(m.of, name) != nil || m.c.hasPropertyCall(m.operand(), &site)
}

func (m members) Members() (names []string) {
	c, t := m.c, m.of
	if t.kind != classKind || t.class.isExternal() && t.class.file.module.standard {
		return nil
	}
	c.resolveMembers(t.class)
	for _, each := range append([]*typ{t}, t.class.ancestors...) {
		for _, n := range each.class.members.list {
			c.spend(1)
			if n.isDeclared() && c.mayUse(n.first()) && n.name != "copy" {
				names = append(names, n.name)
			}
		}
	}
	return names
}

func (m members) Candidates() hint.Candidates {
	c, names := m.c, m.Members()
	for _, module := range append([]*Module{c.module}, c.module.imports...) {
		for _, n := range module.names.list {
			if len(n.extensions) > 0 || len(n.funcs) > 0 && n.funcs[0].receiver != nil && c.fits(m.of, c.erased(n.funcs[0].receiver)) {
				names = append(names, n.name)
			}
		}
	}
	applies := func(near string) bool { return m.HasFunction(near) || m.HasProperty(near) }
	return hint.Candidates{Names: names, Standard: maps.Keys(c.std.values), Applies: applies}
}

func (m members) ReceiversOf(name string) (receivers []string) {
	site, x := callSite{name: ast.Name{Text: name}}, m.operand()
	m.c.gatherOn(&site, &x)
	for _, each := range site.candidates {
		if each.fn.receiver == nil || each.isHidden(m.c) {
			continue
		}
		if text := each.fn.receiverText(); !slices.Contains(receivers, text) {
			receivers = append(receivers, text)
		}
	}
	return receivers
}

// receiverText returns the receiver of an extension, with the bounds of its type parameters.
func (f *function) receiverText() string {
	text := f.receiver.String()
	for _, p := range f.typeParams {
		if len(p.bounds) > 0 && f.receiver.mentions(p) {
			text += fmt.Sprintf(" where %s is %s", p.name, p.bounds[0])
		}
	}
	return text
}

func (m members) ElementsHave(name string) bool {
	elements := m.c.asStandard(m.of, "Iterable")
	return elements != nil && m.c.property(elements.args[0], name) != nil
}

func (m members) After(step hint.Conversion) hint.Receiver {
	c := m.c
	switch step {
	case hint.ToMutableList:
		if m.of.isStandard("List", "Collection", "Iterable") {
			return members{c, c.standardOf("MutableList", m.of.args...)}
		}
	case hint.ToEntries:
		if entries := c.asStandard(m.of, "Map"); entries != nil {
			return members{c, c.standardOf("List", c.standardOf("MapEntry", entries.args...))}
		}
	case hint.FilterNotNull:
		if elements := c.asStandard(m.of, "Iterable"); elements != nil && elements.args[0].nullable {
			return members{c, c.standardOf("List", elements.args[0].nonNull())}
		}
	}
	return nil
}

// collectionProperty returns the first property that a loop could walk, as page.items, or "".
func (m members) collectionProperty() string {
	for _, name := range m.Members() {
		if v := m.c.property(m.of, name); v != nil && v.typ != nil && m.c.asStandard(v.typ, "Iterable") != nil {
			return name
		}
	}
	return ""
}
