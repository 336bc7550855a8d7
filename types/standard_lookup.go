package types

import (
	"slices"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/diag"
)

// This file finds the standard library's declarations, and loads each on first use.

func (r *resolver) standardClass(name string) *class {
	n := r.standardType(name)
	switch {
	case n == nil:
		panic("the standard library has no class " + name)
	case n.alias != nil:
		return r.aliasTarget(n.alias).class
	}
	return n.class
}

func (r *resolver) standardType(name string) *nameEntry { return r.loadGroup(r.std.types[name], name) }

// standardValue returns the functions and the variable of a name that have no receiver.
func (r *resolver) standardValue(name string) *nameEntry {
	return r.loadGroup(r.std.values[name].find(""), name)
}

func (s *entryGroup) find(on string) *entryGroup {
	for s != nil && s.on != on {
		s = s.next
	}
	return s
}

// eachExtension visits the extensions and statics of a name that could apply to t, judging by class names alone.
func (r *resolver) eachExtension(name string, t *typ, visit func(*nameEntry)) {
	for s := r.std.values[name]; s != nil; s = s.next {
		r.spend(1)
		if s.on != "" && r.mayApply(s, t) {
			visit(r.loadGroup(s, name))
		}
	}
}

// mayApply reports whether a group's receiver could be a t. It must not load the group, so it may say yes wrongly.
func (r *resolver) mayApply(s *entryGroup, t *typ) bool {
	on := s.on
	if len(on) == 1 && on != "(" || on == "Any" || t.kind != classKind || t.intersection != nil || t.isNull() {
		return true
	}
	if s.onAlias {
		on = r.standardClass(on).name
	}
	switch {
	case t.class.name == on:
		return true
	case on == "Int" || on == "Long" || on == "Double":
		return t.nonNull().isNumber()
	case on == "String":
		return t.class.name == "StringBuilder"
	case on == "Map" || on == "MutableMap":
		if t.class.name == "MapEntry" {
			return true
		}
	}
	r.resolveHeader(t.class)
	return slices.ContainsFunc(t.class.ancestors, func(ancestor *typ) bool { return ancestor.class.name == on })
}

// standardOf returns a generic class of the library applied to args.
func (r *resolver) standardOf(name string, args ...*typ) *typ {
	return r.standardClass(name).self.withArgs(args)
}

// asStandard is asSuper for a class of the standard library.
func (r *resolver) asStandard(t *typ, name string) *typ { return r.asSuper(t, r.standardClass(name)) }

// loadGroup returns what a group declares, and parses it on first use. s may be nil.
func (r *resolver) loadGroup(s *entryGroup, name string) *nameEntry {
	switch {
	case s == nil:
		return nil
	case s.ready.Load():
	case !r.inStandard:
		r.std.mustLoad(func(c *checker) { c.loadGroup(s, name) })
	case s.declared == nil:
		s.declared = &nameEntry{name: name}
		r.std.loading = append(r.std.loading, s)
		for i := s.first; ; {
			r.declareEntry(&r.std.entries[i], s.declared)
			i = r.std.nextInGroup[i]
			if i == 0 {
				break
			}
		}
	}
	return s.declared
}

func (r *resolver) declareEntry(entry *builtin.Entry, into *nameEntry) {
	source := &diag.Source{Name: entry.Family, Text: entry.Text}
	parsed, mistakes := r.std.parse(source)
	parsed.Memory.Keep()
	if len(mistakes) > 0 || len(parsed.Stmts) != 1 {
		r.mistakes = append(r.mistakes, mistakes...)
		r.mistakes.Addf(diag.Span{}, diag.Syntax, "not one declaration: %s", firstLine(source, diag.Span{}))
		return
	}
	top := &scope{file: &file{source: source, assigned: parsed.Assigned, module: &r.std.module}}
	r.within(context{scope: top}, func() {
		f := r.declare(parsed.Stmts[0], into, nil, entry.Func != nil)
		if entry.Func != nil {
			f.code.SetBuiltin(entry.Func)
		}
	})
}

// readTraits gives a function of the standard library the traits that are listed above it.
func (r *resolver) readTraits(f *function) {
	traits, err := builtin.TraitsAbove(f.scope.file.source.Text, int(f.decl.Start))
	if err != nil {
		r.errorf(f.span, diag.Syntax, "%v", err)
	}
	f.code.Traits = traits
}

// requireCode makes sure that a function will have code by the time the script runs.
func (r *resolver) requireCode(f *function) {
	switch {
	case !f.scope.file.module.standard || f.ready.Load():
	case !r.inStandard:
		r.std.mustLoad(func(c *checker) { c.requireCode(f) })
	case f.state == pending && f.env == nil:
		r.std.needed = append(r.std.needed, f)
		r.bodies = append(r.bodies, f)
	}
}
