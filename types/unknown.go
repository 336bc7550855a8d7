package types

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/diag"
)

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

func (c *checker) unavailable(where ast.Node, what string) {
	d := c.errorf(where, diag.Unavailable, "%s does not exist here", what)
	d.Hint = absentHint(what[strings.LastIndexByte(what, '.')+1:])
	if d.Hint == "" {
		d.Hint = c.grantedHint()
	}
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
	if reachesOutside(text) {
		c.unavailable(name, text)
		return
	}
	d := c.errorf(name, diag.UnknownName, "%s is not declared", text)
	switch kotlin := foreignName(text); {
	case kotlin != "":
		d.Hintf("write %s", kotlin).Fix(name.Span, kotlin)
	case text == "console":
		d.Hintf("write println(…)")
		if rest := c.scope.file.source.Text[name.End:]; strings.HasPrefix(rest, ".log(") {
			d.Fix(diag.Span{Start: name.Start, End: name.End + int32(len(".log"))}, "println")
		}
	case call != nil && len(call.Args) > 0 && foreignFunction(text) != "":
		d.Hintf("write "+foreignFunction(text), c.text(call.Args[0].Value))
		if text == "len" {
			d.Hint += ", or .length for a string"
		}
	case call != nil && c.isTypeParam(name):
		d.Code, d.Message = diag.Unsupported, text+" is a type parameter, so it has no constructor"
		d.Hintf("take a function that makes one, as in make: () -> %s, and call make()", text)
	case text == "it":
		d.Hintf("it exists only in a lambda of one parameter that does not name it")
	case absentHint(text) != "":
		d.Code, d.Message, d.Hint = diag.Unsupported, text+" is not supported here", absentHint(text)
	default:
		c.suggestName(d, name, call)
	}
}

func (c *checker) isTypeParam(name ast.Name) bool {
	_, param := c.lookupType(name)
	return param != nil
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

func (c *checker) suggestName(d *diag.Diagnostic, name ast.Name, call *ast.Call) {
	var names []string
	add := func(t *table) {
		for _, n := range t.list {
			onlyNeverSet := c.wasNeverSet(n.variable) && !n.isType() && len(n.funcs)+len(n.extensions) == 0
			if n.isDeclared() && !onlyNeverSet && c.mayUse(n.first()) {
				names = append(names, n.name)
			}
			if n.class != nil && d.Hint == "" {
				c.suggestQualifier(d, n.class, name)
			}
		}
	}
	for s := c.scope; s != nil; s = s.parent {
		add(&s.names)
		if s.this != nil && s.this.variable != nil {
			names = append(names, c.memberNames(s.this.variable.typ)...)
		}
	}
	for m := c.module; m != nil; m = m.earlier {
		add(&m.names)
	}
	for _, m := range c.module.imports {
		add(&m.names)
	}
	if d.Hint != "" {
		return
	}
	if s := c.std.values[name.Text]; s != nil && s.on != "" && call != nil && len(call.Args) > 0 {
		d.Hintf("it is called on a value, as in %s.%s(…)", c.text(call.Args[0].Value), name.Text)
		return
	}
	if !c.suggest(d, name, slices.Values(names)) {
		standard := slices.Collect(maps.Keys(c.std.types))
		if call != nil {
			standard = slices.AppendSeq(standard, maps.Keys(c.std.values))
		}
		c.suggestStandard(d, name, standard, func(near string) bool {
			site := callSite{name: ast.Name{Text: near}}
			c.gatherBare(&site)
			return c.anyReceiverFits(&site) || c.std.types[near] != nil
		})
	}
}

// suggestQualifier hints at Status.OPEN for OPEN, and at Orders.all() for all().
func (c *checker) suggestQualifier(d *diag.Diagnostic, k *class, name ast.Name) {
	n := k.statics.find(name.Text)
	if n == nil && k.instance != nil {
		n = k.members.find(name.Text)
	}
	if n != nil && n.isPublic() && name.Text != "values" && name.Text != "entries" {
		d.Hintf("write %s.%s", k.name, name.Text).Fix(name.Before(), k.name+".")
	}
}

// suggestStandard hints at the closest standard name that applies. Only a few are tried, as each must be loaded.
func (c *checker) suggestStandard(d *diag.Diagnostic, name ast.Name, names []string, applies func(string) bool) bool {
	const tries = 4
	for range tries {
		near, sure := c.closest(name.Text, slices.Values(names))
		if near == "" {
			break
		}
		if applies(near) {
			d.Hintf("the closest name is %q", near)
			if sure {
				d.Fix(name.Span, near)
			}
			return true
		}
		names = slices.DeleteFunc(names, func(each string) bool { return each == near })
	}
	return false
}

func (c *checker) unknownType(name ast.Name) {
	switch text := name.Text; {
	case c.isExcused(text) || c.importMissing(name):
	case reachesOutside(text) || absentHint(text) != "":
		c.unavailable(name, text)
	default:
		d := c.errorf(name, diag.UnknownType, "there is no type %s", text)
		if kotlin := foreignType(text); kotlin != "" {
			d.Hintf("write %s", kotlin).Fix(name.Span, kotlin)
			return
		}
		names := slices.Collect(maps.Keys(c.std.types))
		for _, m := range append([]*Module{c.module}, c.module.imports...) {
			for _, n := range m.names.list {
				if n.class != nil && d.Hint == "" {
					c.suggestQualifier(d, n.class, name)
				}
				if n.isType() && (m == c.module || n.isPublic()) {
					names = append(names, n.name)
				}
			}
		}
		if d.Hint == "" {
			c.suggest(d, name, slices.Values(names))
		}
	}
}

// memberNames lists the members that a class declares and inherits.
func (c *checker) memberNames(t *typ) (names []string) {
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

// hasMember reports whether x has a function or property of a name, and which.
func (c *checker) hasMember(x operand, name string) (isFunction, isProperty bool) {
	site := callSite{name: ast.Name{Text: name}, member: &ast.Member{}}
	return c.hasOperator(x, name), c.property(x.typ, name) != nil || c.hasPropertyCall(x, &site)
}

// unknownMember reports x.name, which is being called if site is set.
func (c *checker) unknownMember(x operand, e *ast.Member, site *callSite) {
	if x.typ.broken || x.typ.kind == classKind && x.typ.class.broken || c.isExcused(e.Name.Text) && !c.quietNames {
		return
	}
	shown, name := x.typ, e.Name.Text
	x.typ = c.definite(x.typ)
	d := c.errorf(e.Name, diag.UnknownMember, "%s has no member %q", shown.nonNull(), name)
	if isFunction, _ := c.hasMember(x, name); isFunction && site == nil {
		d.Message = fmt.Sprintf("%s is a function, not a property", name)
		d.Hintf("call it: %s(…)", name)
		return
	}
	if shown.isNull() {
		d.Code, d.Message = diag.MaybeNull, c.text(e.X)+" can only be null"
		d.Hintf("declare its type, as in var x: String? = null")
		return
	}
	if c.suggestStep(d, x, name) || c.suggestMutable(d, x, e, name) || c.suggestHabit(d, x, e) || c.suggestMember(d, x, e.Name) {
		return
	}
	if site != nil {
		c.explainMisfit(d, site, x)
	}
	if own := c.memberNames(x.typ); d.Hint == "" && len(own) > 0 {
		d.Hintf("it has %s", listSome(own))
	} else if elements := c.asStandard(x.typ, "Iterable"); d.Hint == "" && elements != nil && c.property(elements.args[0], name) != nil {
		d.Hintf("its elements have: write .map { it.%s }", name)
	} else if d.Hint == "" && c.asStandard(x.typ, "Map") != nil && site == nil {
		d.Hintf("to look up a key, write [%q]", name)
	} else if d.Hint == "" && x.typ.prim == anyClass {
		d.Hintf("test its type with is, or cast it with as")
	}
}

// suggestStep hints at a conversion after which a collection would have the member.
func (c *checker) suggestStep(d *diag.Diagnostic, x operand, name string) bool {
	has := func(element *typ) bool {
		return c.hasOperator(operand{expr: x.expr, typ: c.standardOf("List", element)}, name)
	}
	if entries := c.asStandard(x.typ, "Map"); entries != nil && has(c.standardOf("MapEntry", entries.args...)) {
		d.Hintf("write .entries.%s, in which each element has a key and a value", name)
	} else if elements := c.asStandard(x.typ, "Iterable"); elements != nil && elements.args[0].nullable && has(elements.args[0].nonNull()) {
		d.Code = diag.MaybeNull
		d.Hintf("its elements may be null: use filterNotNull() or mapNotNull first")
	}
	return d.Hint != ""
}

func (c *checker) suggestMember(d *diag.Diagnostic, x operand, name ast.Name) bool {
	own := c.memberNames(x.typ)
	for _, m := range append([]*Module{c.module}, c.module.imports...) {
		for _, n := range m.names.list {
			if len(n.extensions) > 0 || len(n.funcs) > 0 && n.funcs[0].receiver != nil && c.fits(x.typ, c.erased(n.funcs[0].receiver)) {
				own = append(own, n.name)
			}
		}
	}
	if c.suggest(d, name, slices.Values(own)) {
		return true
	}
	return (len(own) == 0 || x.typ.class == nil || x.typ.class.file.module.standard) &&
		c.suggestStandard(d, name, slices.Collect(maps.Keys(c.std.values)), func(near string) bool {
			isFunction, isProperty := c.hasMember(x, near)
			return isFunction || isProperty
		})
}

func (c *checker) suggestHabit(d *diag.Diagnostic, x operand, e *ast.Member) bool {
	if e.Name.Text == "toFixed" {
		d.Hintf(`write "%%.2f".format(%s)`, c.text(e.X))
		return true
	}
	for _, kotlin := range foreignMember(e.Name.Text) {
		if isFunction, isProperty := c.hasMember(x, kotlin); isFunction || isProperty {
			d.Hintf("write %s", kotlin).Fix(e.Name.Span, kotlin)
			return true
		}
		if c.suggestMutable(d, x, e, kotlin) {
			d.Hint = "write " + kotlin + "; " + d.Hint
			return true
		}
	}
	return false
}

// suggestMutable explains that a read-only list lacks a function that a mutable one has.
func (c *checker) suggestMutable(d *diag.Diagnostic, x operand, e *ast.Member, name string) bool {
	if !x.typ.isStandard("List", "Collection", "Iterable") {
		return false
	}
	x.typ = c.standardOf("MutableList", x.typ.args...)
	if !c.hasOperator(x, name) {
		return false
	}
	d.Code, d.Message = diag.ReadOnly, fmt.Sprintf("%s is a read-only List, so it cannot be changed", c.text(e.X))
	d.Hintf("make it with mutableListOf(), or copy it with toMutableList()")
	if rest, ok := strings.CutPrefix(name, "sort"); ok {
		d.Hint = "write sorted" + rest + ", which returns a new list; or " + d.Hint
	} else if name == "reverse" || name == "shuffle" {
		d.Hint = "write " + name + "d, which returns a new list; or " + d.Hint
	}
	return true
}

func (c *checker) explainMisfit(d *diag.Diagnostic, site *callSite, x operand) {
	probe := callSite{name: site.name}
	c.gatherOn(&probe, &x)
	var receivers []string
	for _, each := range probe.candidates {
		if f := each.fn; f.receiver != nil && !each.isHidden(c) {
			text := f.receiver.String()
			for _, p := range f.typeParams {
				if len(p.bounds) > 0 && f.receiver.mentions(p) {
					text += fmt.Sprintf(" where %s is %s", p.name, p.bounds[0])
				}
			}
			if !slices.Contains(receivers, text) {
				receivers = append(receivers, text)
			}
		}
	}
	if len(receivers) > 0 {
		d.Hintf("%s works on %s", site.name.Text, listSome(receivers[:min(len(receivers), 4)]))
	}
}

func (c *checker) unknownStatic(k *class, e *ast.Member) {
	name := e.Name.Text
	if k.broken || c.isExcused(name) && !c.quietNames {
		return
	}
	if k.self.isStandard("System") {
		c.unavailable(e, "System."+name)
		if name == "err" {
			c.mistakes[len(c.mistakes)-1].Hintf("write println(…)")
		}
		return
	}
	d := c.errorf(e.Name, diag.UnknownMember, "%s has no member %q", k.name, name)
	names := slices.Collect(k.statics.names)
	switch {
	case k.members.find(name) != nil:
		d.Hintf("it is a member of each %s, so it needs an instance", k.name)
	case c.suggest(d, e.Name, slices.Values(names)):
	case len(names) > 0:
		d.Hintf("it has %s", listSome(names))
	default:
		c.suggestStandard(d, e.Name, slices.Collect(maps.Keys(c.std.values)), func(near string) bool {
			function, property := callSite{name: ast.Name{Text: near}}, callSite{name: ast.Name{Text: near}, property: true}
			c.gatherStatic(&function, k)
			c.gatherStatic(&property, k)
			return len(function.candidates)+len(property.candidates) > 0
		})
	}
}

// suggestListProperty hints at page.items for page.
func (c *checker) suggestListProperty(d *diag.Diagnostic, t *typ, written ast.Expr) {
	for _, name := range c.memberNames(t) {
		if v := c.property(t, name); v != nil && v.typ != nil && c.asStandard(v.typ, "Iterable") != nil {
			d.Hintf("write %s.%s", c.text(written), name)
			return
		}
	}
}
