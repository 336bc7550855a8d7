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
	r *resolver
}

func (r *resolver) hints() hinter {
	return hinter{hint.Advisor{Source: r.scope.file.source, Spend: r.spend}, r}
}

// granted says what the script can import.
func (h hinter) granted() string {
	if h.r.granted == nil {
		return ""
	}
	return hint.Granted(h.r.granted.Names())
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
		h.r.resolveMembers(k)
		described.Kind, described.HasStatic = hint.Enum, func(name string) bool { return k.staticVariable(name) != nil }
		for _, entry := range k.entries {
			described.Entries = append(described.Entries, entry.name)
		}
	}
	return described
}

// valueCandidates returns what a bare name could have been meant as. The standard functions count only in a call.
func (h hinter) valueCandidates(name string, isCall bool) hint.Candidates {
	r := h.r
	var found hint.Candidates
	add := func(t *table) {
		for _, n := range t.list {
			onlyNeverSet := r.wasNeverSet(n.variable) && !n.isType() && len(n.funcs)+len(n.extensions) == 0
			if n.isDeclared() && !onlyNeverSet && r.mayUse(n.firstAccess()) {
				found.Names = append(found.Names, n.name)
			}
			if found.Qualifier == "" && n.qualifies(name) {
				found.Qualifier = n.class.name
			}
		}
	}
	for s := r.scope; s != nil; s = s.parent {
		add(&s.names)
		if s.this != nil && s.this.variable != nil {
			found.Names = append(found.Names, h.membersOf(s.this.variable.typ).Members()...)
		}
	}
	for m := r.module; m != nil; m = m.earlier {
		add(&m.names)
	}
	for _, m := range r.module.imports {
		add(&m.names)
	}
	standard := slices.Collect(maps.Keys(r.std.types))
	if isCall {
		standard = slices.AppendSeq(standard, maps.Keys(r.std.values))
	}
	found.Standard = slices.Values(standard)
	found.Applies = func(near string) bool {
		site := callSite{name: ast.Name{Text: near}}
		r.gatherBare(&site)
		return r.anyReceiverFits(&site) || r.std.types[near] != nil
	}
	return found
}

func (h hinter) typeCandidates(name string) hint.Candidates {
	own := h.r.module
	found := hint.Candidates{Names: slices.Collect(maps.Keys(h.r.std.types))}
	for _, m := range append([]*Module{own}, own.imports...) {
		for _, n := range m.names.list {
			if found.Qualifier == "" && n.qualifies(name) {
				found.Qualifier = n.class.name
			}
			if (n.isType() || n.load != nil) && (m == own || n.isPublic()) {
				found.Names = append(found.Names, n.name)
			}
		}
	}
	return found
}

func (h hinter) staticCandidates(k *class) hint.Candidates {
	return hint.Candidates{
		Names:    slices.Collect(k.statics.publicNames),
		Standard: maps.Keys(h.r.std.values),
		Applies:  func(near string) bool { return h.r.hasStaticCall(k, ast.Name{Text: near}) },
	}
}

// qualified returns the class of t as Object.Name, if an import has such a name for it, and otherwise "".
func (h hinter) qualified(t *typ) string {
	if t.kind != classKind {
		return ""
	}
	for _, m := range h.r.module.imports {
		if names := m.qualifiedNames(t.class.name); len(names) > 0 && m.names.find(t.class.name).class == t.class {
			return names[0]
		}
	}
	return ""
}

// qualifies reports whether n is a class K for which K.name exists. What every enum has says nothing of which was meant.
func (n *nameEntry) qualifies(name string) bool {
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
	r  *resolver
	of *typ
}

func (h hinter) membersOf(t *typ) members { return members{h.r, t} }

func (m members) operand() operand { return operand{expr: lower.Unit, typ: m.of} }

func (m members) Type() hint.Type { return m.r.hints().describe(m.of) }

func (m members) HasFunction(name string) bool { return m.r.hasOperator(m.operand(), name) }

func (m members) HasProperty(name string) bool {
	site := callSite{name: ast.Name{Text: name}, member: &ast.Member{}}
	return m.r.property(m.of, name) != nil || m.r.hasPropertyCall(m.operand(), &site)
}

func (m members) Members() (names []string) {
	r, t := m.r, m.of
	if t.kind != classKind || t.class.isExternal() && t.class.file.module.standard {
		return nil
	}
	r.resolveMembers(t.class)
	for _, each := range append([]*typ{t}, t.class.ancestors...) {
		for _, n := range each.class.members.list {
			r.spend(1)
			if n.isDeclared() && r.mayUse(n.firstAccess()) && n.name != "copy" {
				names = append(names, n.name)
			}
		}
	}
	for _, n := range t.class.statics.list {
		if t.class.instance != nil && n.class != nil && n.class.instance != nil && n.isPublic() { // an object in an object
			names = append(names, n.name)
		}
	}
	return names
}

func (m members) Candidates() hint.Candidates {
	r, names := m.r, m.Members()
	for _, module := range append([]*Module{r.module}, r.module.imports...) {
		for _, n := range module.names.list {
			if len(n.extensions) > 0 || len(n.funcs) > 0 && n.funcs[0].receiver != nil && r.fits(m.of, r.erased(n.funcs[0].receiver)) {
				names = append(names, n.name)
			}
		}
	}
	applies := func(near string) bool { return m.HasFunction(near) || m.HasProperty(near) }
	return hint.Candidates{Names: names, Standard: maps.Keys(r.std.values), Applies: applies}
}

func (m members) ReceiversOf(name string) (receivers []string) {
	site, x := callSite{name: ast.Name{Text: name}}, m.operand()
	m.r.gatherOn(&site, &x)
	for _, each := range site.candidates {
		if each.fn.receiver == nil || m.r.isHidden(each.fn) {
			continue
		}
		if len(receivers) > hint.MostListed {
			break
		}
		m.r.spend(textWork)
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
	elements := m.r.asStandard(m.of, "Iterable")
	return elements != nil && m.r.property(elements.args[0], name) != nil
}

func (m members) After(step hint.Conversion) hint.Receiver {
	r := m.r
	switch step {
	case hint.ToMutableList:
		if m.of.isStandard("List", "Collection", "Iterable") {
			return members{r, r.standardOf("MutableList", m.of.args...)}
		}
	case hint.ToEntries:
		if entries := r.asStandard(m.of, "Map"); entries != nil {
			return members{r, r.standardOf("List", r.standardOf("MapEntry", entries.args...))}
		}
	case hint.AsList:
		return members{r, r.standardOf("List", m.of)}
	case hint.AsString:
		return members{r, r.std.text}
	case hint.FilterNotNull:
		if elements := r.asStandard(m.of, "Iterable"); elements != nil && elements.args[0].nullable {
			return members{r, r.standardOf("List", elements.args[0].nonNull())}
		}
	}
	return nil
}

// collectionProperty returns the first property that a loop could walk, as page.items, or "".
func (m members) collectionProperty() string {
	for _, name := range m.Members() {
		if v := m.r.property(m.of, name); v != nil && v.typ != nil && m.r.asStandard(v.typ, "Iterable") != nil {
			return name
		}
	}
	return ""
}
