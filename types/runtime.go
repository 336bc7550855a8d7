package types

import (
	"slices"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/value"
)

var (
	functionClass  = value.Class{Name: "Function", Kinds: 1 << value.Func, Internal: true}
	anyValue       = value.Type{}
	anyValueOrNull = value.Type{Nullable: true}
)

// kindsOf returns the representations whose values all belong to a class of the standard library.
func kindsOf(name string) uint16 {
	switch name {
	case "Unit":
		return 1 << value.Unit
	case "Boolean":
		return 1 << value.Bool
	case "Int", "Long":
		return 1 << value.Int
	case "Double":
		return 1 << value.Float
	case "Number":
		return 1<<value.Int | 1<<value.Float
	case "Char":
		return 1 << value.Char
	case "String":
		return 1 << value.String
	case "Comparable":
		return 1<<value.Bool | 1<<value.Int | 1<<value.Float | 1<<value.Char | 1<<value.String
	case "Iterable", "Collection", "MutableCollection":
		return 1<<value.List | 1<<value.Set
	case "List":
		return 1 << value.List
	case "Set":
		return 1 << value.Set
	case "Map":
		return 1 << value.Map
	}
	return 0
}

func (k *class) newRuntime() {
	r := &value.Class{Name: k.name, External: k.isExternal(), Standard: k.file.module.standard}
	k.runtime, k.exact, k.exactOrNull = r, &value.Type{Class: r}, &value.Type{Class: r, Nullable: true}
	switch {
	case k.decl.Kind == ast.Object && k.decl.Name.Text != "":
		r.Shape = value.Singleton
	case k.mods.Has(ast.Data):
		r.Shape = value.Data
	}
	if k.mods.Has(ast.FunInterface) {
		r.Kinds = 1 << value.Func
	}
	if !k.file.module.standard {
		return
	}
	r.Kinds |= kindsOf(k.name)
	switch k.name {
	case "Enum":
		r.Shape = value.Enum
	case "Throwable":
		r.Shape = value.Throwable
	case "Pair", "Triple":
		r.Shape = value.Tuple
	case "MapEntry":
		r.Shape = value.MapEntry
	case "Progression":
		r.Shape = value.Range
	}
}

func (k *class) inheritRuntime() {
	r := k.runtime
	if k.isExternal() && r.Kinds == 0 {
		for _, ancestor := range k.ancestors {
			if ancestor.isStandard("List", "Set", "Map") {
				r.Kinds = ancestor.class.runtime.Kinds
			}
		}
	}
	if k.super == nil {
		return
	}
	r.Fields = slices.Clone(k.super.runtime.Fields)
	switch shape := k.super.runtime.Shape; {
	case shape == value.Throwable && r.Shape != value.Plain:
		r.Shape = shape
		r.PrintsAsData = k.mods.Has(ast.Data)
	case shape == value.Throwable, shape == value.Enum, shape == value.Range:
		r.Shape = shape
	}
}

func (c *checker) finishRuntime(k *class) {
	r := k.runtime
	if r.Shape == value.Throwable && k.file.module.standard {
		r.JavaName = javaPackage(k.name)
	}
	if r.Methods != nil {
		r.ToString, r.HashCode = r.Methods[value.SelectorOf("toString()")], r.Methods[value.SelectorOf("hashCode()")]
		r.Equals, r.CompareTo = r.Methods[value.SelectorOf("equals(Any)")], r.Methods[value.SelectorOf("compareTo(_)")]
	}
	r.Internal = k.isAbstract() || k.isExternal() || k.env != nil || k.outerSlot >= 0 || k.decl.Kind == ast.Object ||
		r.Shape == value.Enum || len(k.constructors) == 0 || k.constructors[0] != k.primary
	if k.primary == nil {
		return
	}
	r.Params = slices.Grow(r.Params, len(k.primary.params))
	for _, p := range k.primary.params {
		field := value.Field{Name: p.name, Type: c.describe(c.insideType(p), k.typeParams), Slot: -1, Optional: p.fallback != nil}
		if n := k.members.find(p.name); n != nil && n.variable != nil && n.variable.fromParam {
			field.Slot, field.Hidden = n.variable.slot, n.variable.mods.Has(ast.Private|ast.Protected)
			field.Mutable, r.Fields[field.Slot].Type = n.variable.mutable, field.Type
		}
		r.Params = append(r.Params, field)
	}
	if !r.Simple || slices.ContainsFunc(r.Params, func(f value.Field) bool { return f.Optional }) {
		r.Init = k.primary.code.Closure()
	}
}

func javaPackage(exception string) string {
	switch exception {
	case "NoSuchElementException", "ConcurrentModificationException", "EmptyStackException":
		return "java.util."
	case "PatternSyntaxException":
		return "java.util.regex."
	case "UnsupportedTemporalTypeException":
		return "java.time.temporal."
	case "DateTimeException":
		return "java.time."
	case "DateTimeParseException":
		return "java.time.format."
	case "UninitializedPropertyAccessException", "NoWhenBranchMatchedException", "NotImplementedError":
		return "kotlin."
	case "HostException", "JsonException":
		return ""
	}
	return "java.lang."
}

// describe returns t as a run sees it. Type parameters among params keep their position; others are erased.
func (c *checker) describe(t *typ, params []*typeParam) *value.Type {
	c.spend(1)
	if t.kind == paramKind && slices.Contains(params, t.param) {
		return &value.Type{Param: slices.Index(params, t.param) + 1, Nullable: t.nullable}
	}
	erased := t.runtime()
	if t.kind != classKind || len(t.args) == 0 {
		return erased
	}
	full := &value.Type{Class: erased.Class, Nullable: t.nullable, Args: make([]*value.Type, len(t.args))}
	for i, arg := range t.args {
		full.Args[i] = c.describe(arg, params)
	}
	return full
}

// runtime returns the part of t that a run can check.
func (t *typ) runtime() *value.Type {
	switch {
	case t.kind == funcKind:
		return &value.Type{Class: &functionClass, Nullable: t.nullable}
	case t.is(anyClass):
		return &anyValue
	case t.kind != classKind || t.prim == anyClass:
		return &anyValueOrNull
	case t.nullable:
		return t.class.exactOrNull
	}
	return t.class.exact
}

// guarded returns e, checked to be a t. It is for a value that leaves a generic position.
func (c *checker) guarded(e ir.Expr, t *typ, where diag.Span) ir.Expr {
	if t.kind != classKind || t.prim == anyClass || t.prim == unitClass || t.prim == nothingClass {
		return e
	}
	return c.mem.checks.Put(ir.Check{At: at(where), X: e, Type: t.runtime()})
}

// reify returns an expression for t as a value, which needs its type parameters to be reified.
func (c *checker) reify(t *typ, where ast.Node) ir.Expr {
	var params []*typeParam
	var args []ir.Expr
	for s := c.scope; s != nil && t.generic; s = s.parent {
		for _, p := range s.typeParams {
			if p.reified != nil && t.mentions(p) {
				params, args = append(params, p), append(args, c.local(p.reified, where.Pos()))
			}
		}
	}
	if t.kind == paramKind && len(params) == 0 {
		c.errorf(where, diag.Unsupported, "%s is erased, so it is not known when the script runs", t).
			Hintf("declare the function as inline fun <reified %s>", t.param.name)
	}
	if len(params) == 0 {
		return &ir.Const{Value: value.OfNative(c.describe(t, nil))}
	}
	return &ir.MakeType{Type: c.describe(t, params), Args: args}
}
