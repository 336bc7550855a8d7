package ast

import "github.com/autolang/autolang/internal/diag"

// Modifiers is a set of modifier keywords. Those with no effect here (public, internal,
// final, suspend, crossinline, noinline, @JvmStatic, @Suppress) are dropped.
type Modifiers uint32

// The modifiers.
const (
	Private Modifiers = 1 << iota
	Protected
	Open
	Abstract
	Override // also @override
	Sealed
	Data // also value
	Enum // `enum class` and `enum`
	Inner
	Companion
	Static
	Const
	Lateinit
	Inline
	Infix
	Operator
	Vararg
	Tailrec
	FunInterface
	External // a type or function that Go implements, in the standard library
	Handle   // @js_object
)

// Has reports whether any of the given modifiers is in m.
func (m Modifiers) Has(some Modifiers) bool { return m&some != 0 }

// TypeParam is `reified out T : Bound`. `T extends A` and `where` clauses add to Bounds.
type TypeParam struct {
	Name     Name
	Bounds   []*Type
	Variance Variance
	Reified  bool
}

// Param is a parameter of a function or constructor.
type Param struct {
	diag.Span
	Mods     Modifiers
	Doc      string
	Name     Name
	Type     *Type // nil only in an anonymous function or a setter
	Default  Expr
	Property bool // declared with val or var, in a primary constructor
	Mutable  bool
}

// Func is a named or anonymous function, a getter or a setter. It has at most one of Body and Value.
type Func struct {
	diag.Span
	Mods       Modifiers
	Doc        string // the text of the /** */ comment before it, without the marks
	Native     *Name  // the key of @native("key"), with the annotation's span
	TypeParams []TypeParam
	Receiver   *Type
	Name       Name // empty in an anonymous function, which is an expression
	Params     []*Param
	Result     *Type
	Body       *Block
	Value      Expr // fun f() = Value
	Broken     bool // the signature had a mistake, so calls to it must not be judged
}

// Var is a variable or property.
type Var struct {
	diag.Span
	Mods       Modifiers
	Doc        string
	Keyword    diag.Span // of val or var
	Mutable    bool
	TypeParams []TypeParam
	Receiver   *Type
	Binding
	Value    Expr // or nil
	Delegate Expr // what follows `by`
	Getter   *Func
	Setter   *Func // `private set` has neither Body nor Value
}

// ClassKind tells classes, interfaces and objects apart.
type ClassKind uint8

// The kinds of class.
const (
	PlainClass ClassKind = iota
	Interface
	Object
)

// Class is a class, interface or object. An object with no name is an expression,
// and a companion with no name is called Companion.
type Class struct {
	diag.Span
	Mods       Modifiers
	Doc        string
	Kind       ClassKind
	Name       Name
	TypeParams []TypeParam
	HasPrimary bool // parentheses follow the name
	CtorMods   Modifiers
	Params     []*Param
	Supers     []Super
	Entries    []*EnumEntry
	Members    []Node // *Func, *Var, *Class, *Init, *Constructor, *TypeAlias
	Broken     bool   // the header had a mistake, or a member was skipped
}

// Super is one supertype in a class's header.
type Super struct {
	Type    *Type
	Called  bool // parentheses follow
	Args    []Arg
	Extends bool // written after `extends`
	By      Expr // the value that implements the interface, or nil
}

// EnumEntry is `NAME(Args) { Members }`.
type EnumEntry struct {
	diag.Span
	Name    Name
	Args    []Arg
	Members []Node
}

// Init is an init block.
type Init struct {
	diag.Span
	Body *Block
}

// Constructor is a secondary constructor. A `super(...)` or `this(...)` that is the
// first statement of its body has been moved to Delegate.
type Constructor struct {
	diag.Span
	Mods     Modifiers
	Params   []*Param
	Delegate *Call  // its Fn is a *This or a *SuperRef; or nil
	Body     *Block // or nil
}

// TypeAlias is `typealias Name<TypeParams> = Type`.
type TypeAlias struct {
	diag.Span
	Doc        string
	Name       Name
	TypeParams []TypeParam
	Type       *Type
}
