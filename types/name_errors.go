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

// mayBeHiddenByMistake reports whether a name is unknown only because of another mistake.
func (r *resolver) mayBeHiddenByMistake(name string) bool {
	if r.importFailed {
		return true
	}
	r.spend(len(r.skipped))
	return slices.ContainsFunc(r.skipped, func(span diag.Span) bool {
		r.spend(int(span.End-span.Start) >> 6)
		return strings.Contains(r.scope.file.source.Slice(span), name)
	})
}

// importMissing reports a name that a granted library has, and imports it so that the mistake is reported once.
func (r *resolver) importMissing(name ast.Name) bool {
	if r.granted == nil || r.inStandard {
		return false
	}
	for _, library := range r.granted.Names() {
		m, _ := r.granted.Import(library)
		if m == nil || slices.Contains(r.module.imports, m) || m.names.find(name.Text) == nil || !m.names.find(name.Text).isPublic() {
			continue
		}
		line := fmt.Sprintf("@import(%q)", library)
		d := r.errorf(name, diag.MissingImport, "%s is in the library %q, which is not imported", name.Text, library).Hintf("add %s at the top", line)
		d.Fix(r.importsAt.Before(), line+"\n")
		r.addImport(m)
		return true
	}
	return false
}

// inBrokenClass reports whether a class around here may have members that a mistake hides.
func (r *resolver) inBrokenClass() bool {
	for s := r.scope; s != nil; s = s.parent {
		if s.class != nil && s.class.broken {
			return true
		}
	}
	return false
}

// mayLackReceiver reports whether a lambda around here may have had a `this` that a mistake hides.
func (r *resolver) mayLackReceiver() bool {
	for b := r.body; b != nil; b = b.parent {
		if b.inFailedCall && r.std.traits[b.name].Has(builtin.GivesThis) {
			return true
		}
	}
	return false
}

func (r *resolver) unavailable(where ast.Node, path string) {
	hint.Unavailable(r.errorf(where, diag.Unavailable, "%s does not exist here", path), path, r.hints().granted())
}

// unknownName reports a bare name, which is the function of call if that is set.
func (r *resolver) unknownName(name ast.Name, call *ast.Call) {
	text := name.Text
	if r.mayBeHiddenByMistake(text) || r.inBrokenClass() || r.isInFailedCall() && (text == "it" || r.std.values[text] != nil || r.mayLackReceiver()) {
		return
	}
	if call != nil && hint.IsForeignFunction(text) && (call.Broken || slices.ContainsFunc(call.Args, isBadArgument)) { // as in sum(x for x in xs), which the parser has explained
		return
	}
	if n := r.module.names.find(text); n != nil && n.variable != nil {
		r.errorf(name, diag.Uninitialized, "%s is used before it is declared", text).Hintf("move its declaration up")
		return
	}
	if hint.IsOutsideName(text) {
		r.unavailable(name, text)
		return
	}
	d, h, standard := r.errorf(name, diag.UnknownName, "%s is not declared", text), r.hints(), r.std.values[text]
	unknown := hint.Name{Name: name, Call: call, IsExtension: standard != nil && standard.on != ""}
	if call != nil {
		_, param := r.lookupType(name)
		unknown.IsTypeParam = param != nil
	}
	h.UnknownName(d, unknown, func() hint.Candidates { return h.valueCandidates(text, call != nil) })
}

func isBadArgument(arg ast.Arg) bool {
	_, isBad := arg.Value.(*ast.Bad)
	return isBad
}

func (r *resolver) unknownType(name ast.Name) {
	switch text, h := name.Text, r.hints(); {
	case r.mayBeHiddenByMistake(text) || r.importMissing(name):
	case hint.IsOutsideName(text) || hint.Replacement(text) != "":
		r.unavailable(name, text)
	default:
		h.UnknownType(r.errorf(name, diag.UnknownType, "there is no type %s", text), name, h.typeCandidates(text))
	}
}

// unknownMember reports e, whose receiver is a t.
func (r *resolver) unknownMember(t *typ, e *ast.Member, isCall bool) {
	if t.hasInvalid || t.kind == classKind && t.class.broken || r.mayBeHiddenByMistake(e.Name.Text) && !r.importFailed {
		return
	}
	d, h := r.errorf(e.Name, diag.UnknownMember, "%s has no member %q", t.nonNull(), e.Name.Text), r.hints()
	if !t.isNull() {
		t = r.definitelyNonNull(t)
	}
	h.UnknownMember(d, h.membersOf(t), e, isCall)
}

func (r *resolver) unknownStatic(k *class, e *ast.Member) {
	name := e.Name.Text
	if k.broken || r.mayBeHiddenByMistake(name) && !r.importFailed {
		return
	}
	if k.self.isStandard("System") {
		r.unavailable(e, "System."+name)
		return
	}
	d, h := r.errorf(e.Name, diag.UnknownMember, "%s has no member %q", k.name, name), r.hints()
	if k.members.find(name) != nil {
		d.Hintf("it is a member of each %s, so it needs an instance", k.name)
		return
	}
	h.UnknownStatic(d, e.Name, h.staticCandidates(k))
}
