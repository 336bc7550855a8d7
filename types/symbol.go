package types

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/lower"
	"github.com/autolang/autolang/internal/message"
)

// file is the text that a declaration is in.
type file struct {
	source   *diag.Source
	assigned []ast.Name
	module   *Module
}

// progress is the state of something that is resolved on demand. Asking for it while it is inProgress means a cycle.
type progress uint8

const (
	pending progress = iota
	inProgress
	finished
)

type alias struct {
	decl       *ast.TypeAlias
	scope      *scope
	typeParams []*typeParam
	target     *typ
	state      progress
}

// access is who may use a declaration.
type access struct {
	mods  ast.Modifiers
	class *class // that it is declared in
	scope *scope
}

// variable is a local, a parameter or a property. Its value is in storage, or in a
// field of owner, or comes from getter.
type variable struct {
	access
	name    string
	typ     *typ // nil until inferred
	decl    *ast.Var
	mutable bool
	root    path // the path of a smart cast of the variable itself

	storage       *ir.Var
	body          *body         // the function that a local belongs to
	topLevel      bool          // of a script, so it becomes a global if a function uses it
	declared      bool          // of a top-level variable: the checker has passed its declaration
	assignedLater bool          // a local declared without a value
	constant      ir.Expr       // its value, if it is a val with a constant one
	implied       *operandExtra // the smart casts that follow from its being true, false or not null

	owner          *class
	slot           int // the index of its field, or -1
	getter, setter *function
	lazy           bool // it has a delegate, and what is stored is a Lazy
	entry          bool // it is an entry of an enum
	fromParam      bool // declared in the primary constructor
	overrides      *variable
	overridesIn    *typ // the supertype that has what it overrides

	state       progress
	initializer ir.Expr
}

type param struct {
	name             string
	typ              *typ // of one element, for a vararg
	vararg           bool
	defaultValue     ast.Expr // or nil
	constant         ir.Expr  // the default, if the caller can pass it
	defaultIsForeign bool     // the default is inherited from another file, so only a constant can be used
	span             diag.Span
}

// functionKind marks the functions that are not called in the ordinary way.
type functionKind uint8

const (
	ordinaryFunction    functionKind = iota
	plainAccessor                    // it only reads or writes a field, so it is called only if it may be overridden
	dataCopy                         // a data class's copy, which has no code: each call becomes one of the constructor
	interfaceConversion              // F { … } for a fun interface, which has no code: a lambda is its own instance
)

// function is a function, accessor or constructor.
type function struct {
	access
	name       string
	decl       *ast.Func
	span       diag.Span
	typeParams []*typeParam
	owner      *class
	receiver   *typ
	staticOf   *class // static fun T.f()
	params     []*param
	result     *typ // nil until inferred
	broken     bool // its signature had a syntax error, so calls of it are not judged

	code        lower.Func
	virtual     bool // a subclass may override it
	abstract    bool
	overrides   []overridden
	resultBound *typ      // what an inferred result must fit
	closure     *variable // of a local function
	env         *ir.Env

	constructs *class
	kind       functionKind
	property   *variable // that it is an accessor of
	// synthesize returns the body of a function that has no declaration of its own.
	synthesize func(*checker) ir.Expr

	signature, state progress    // the progress of its signature, and of its body
	used             bool        // other code of the script calls it
	ready            atomic.Bool // of a standard function: its code is compiled
}

type class struct {
	access
	name       string
	decl       *ast.Class
	file       *file
	inside     *scope // has its type parameters, nested classes and statics
	typeParams []*typeParam
	self       *typ
	orNull     *typ
	broken     bool // a mistake may hide some of its members or supertypes

	header            progress // the progress of supers and ancestors
	supers            []*typ
	ancestors         []*typ // in terms of its own type parameters
	super             *class
	subclasses        []*class
	isOpenedByExtends bool // one of the subclasses is written with extends

	layout       progress // the progress of the members
	members      table
	statics      table
	companion    *class
	properties   []*variable
	functions    []*function
	constructors []*function
	primary      *function // for a class with none, it only runs the initializers
	initContext  *context  // the inside of primary, where initializers are checked
	delegates    []delegate
	// collectionOverride names a member of its collection that it overrides, if any.
	collectionOverride string
	entries            []*variable
	instance           *variable      // of an object
	enumEntry          *ast.EnumEntry // that it is the body of

	closure *variable // what a local class captures through
	env     *ir.Env
	runtime lower.Class
}

func (f *function) has(trait builtin.Traits) bool { return f.code.Traits.Has(trait) }

func (k *class) title() string {
	if k.name == "MapEntry" && k.file.module.standard {
		return "Map.Entry"
	}
	return k.name
}

func (k *class) isInterface() bool { return k.decl.Kind == ast.Interface }
func (k *class) isExternal() bool  { return k.mods.Has(ast.External | ast.Handle) }
func (k *class) isAbstract() bool  { return k.isInterface() || k.mods.Has(ast.Abstract|ast.Sealed) }

// extensible reports whether a class of the script's could extend k.
func (k *class) extensible() bool {
	return !k.isExternal() && (k.isAbstract() || k.mods.Has(ast.Open) || len(k.subclasses) > 0)
}

func (k *class) extends(ancestor *class) bool {
	return k == ancestor || slices.ContainsFunc(k.ancestors, func(t *typ) bool { return t.class == ancestor })
}

func (k *class) staticVariable(name string) *variable {
	for ; k != nil; k = k.super {
		if n := k.statics.find(name); n != nil && n.variable != nil {
			return n.variable
		}
	}
	return nil
}

// String returns the signature, as a hint shows it.
func (f *function) String() string {
	var b strings.Builder
	b.WriteString(f.name + "(")
	for i, p := range f.params {
		if i > 0 {
			b.WriteString(", ")
		}
		if b.Len() > message.MaxSize { // no message can show more
			return b.String() + "…)"
		}
		if p.vararg {
			b.WriteString("vararg ")
		}
		b.WriteString(p.name + ": " + p.typ.String())
		if p.defaultValue != nil {
			b.WriteString(" = …")
		}
	}
	b.WriteString(")")
	if f.result != nil && f.constructs == nil && !f.result.is(unitClass) {
		b.WriteString(": " + f.result.String())
	}
	return b.String()
}
