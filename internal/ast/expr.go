package ast

import "github.com/autolang/autolang/internal/diag"

// Op is an operator.
type Op uint8

// The operators.
const (
	NoOp Op = iota
	Add
	Sub
	Mul
	Div
	Rem
	RangeTo    // ..
	RangeUntil // ..<
	Less
	LessEqual
	Greater
	GreaterEqual
	Equal
	NotEqual
	Same    // ===
	NotSame // !==
	Within  // in
	Outside // !in
	And
	Or
	Elvis // ?: and ??
	Not
	Negate
	Plus
	NotNull // postfix !! and !
	Increment
	Decrement
)

var opText = [...]string{
	"", "+", "-", "*", "/", "%", "..", "..<", "<", "<=", ">", ">=", "==", "!=", "===", "!==",
	"in", "!in", "&&", "||", "?:", "!", "-", "+", "!!", "++", "--",
}

func (op Op) String() string { return opText[op] }

// Bad stands for text that could not be parsed.
type Bad struct{ diag.Span }

// Ident is a name used as an expression.
type Ident Name

// IntLit is an integer literal. Long is set by an L, or by a value that needs over 32 bits.
type IntLit struct {
	diag.Span
	Value int64
	Long  bool
}

// FloatLit is a floating-point literal.
type FloatLit struct {
	diag.Span
	Value float64
}

// CharLit is a character literal.
type CharLit struct {
	diag.Span
	Value rune
}

// BoolLit is true or false.
type BoolLit struct {
	diag.Span
	Value bool
}

// NullLit is null.
type NullLit struct{ diag.Span }

// StringLit is a string with no template in it, with its escapes decoded.
type StringLit struct {
	diag.Span
	Value string
}

// Template is a string made of *StringLit parts and expressions.
type Template struct {
	diag.Span
	Parts []Expr
}

// This is `this` or `this@Label`.
type This struct {
	diag.Span
	Label string
}

// SuperRef is `super` or `super<Type>`.
type SuperRef struct {
	diag.Span
	Type *Type
}

// Paren is an expression in parentheses.
type Paren struct {
	diag.Span
	X Expr
}

// Unary is a prefix or postfix operator.
type Unary struct {
	diag.Span
	Op      Op
	Postfix bool
	X       Expr
}

// Binary is an operator between two operands.
type Binary struct {
	diag.Span
	Op     Op
	OpSpan diag.Span
	X, Y   Expr
}

// InfixCall is `X name Y`. `and` and `or` are parsed as Kotlin's infix functions when no comparison
// stands beside them. Where one does (`a == 0 and b == 0`, `n and 1 == 0`), the tree is a [WordChain].
type InfixCall struct {
	diag.Span
	Name Name
	X, Y Expr
}

// WordChain is an expression that mixes `and` or `or` with comparisons, whose grouping depends on types.
// Terms and Ops alternate, in source order. Each term binds at least as tightly as an infix call's
// operand, or is an elvis, `in` or `is` expression made of such. Each op is a comparison, an equality, or
// And or Or for the word.
type WordChain struct {
	diag.Span
	Terms   []Expr
	Ops     []Op
	OpSpans []diag.Span
}

// Is is `X is Type` or `X !is Type`.
type Is struct {
	diag.Span
	X       Expr
	Type    *Type
	Negated bool
}

// As is `X as Type`, or `X as? Type` when Safe.
type As struct {
	diag.Span
	X    Expr
	Type *Type
	Safe bool
}

// Member is `X.Name`, or `X?.Name` when Safe.
type Member struct {
	diag.Span
	X    Expr
	Dot  diag.Span
	Name Name
	Safe bool
}

// Index is `X[Args]`.
type Index struct {
	diag.Span
	X    Expr
	Args []Expr
}

// Call is `Fn<TypeArgs>(Args)`. A trailing lambda is the last argument.
type Call struct {
	diag.Span
	Fn       Expr
	TypeArgs []*Type
	Args     []Arg
	Broken   bool // the arguments had a mistake, so they must not be judged against the signature
}

// Arg is one argument of a call.
type Arg struct {
	Name     Name // or empty
	Value    Expr
	Spread   bool
	Trailing bool
}

// Ref is `::Name` or `X::Name`, where X is a value or names a type. Name may be "class".
type Ref struct {
	diag.Span
	X        Expr    // or nil
	TypeArgs []*Type // List<Int>::size
	Name     Name
}

// Lambda is a function literal. In `{|x| -> { ... }}` Body is the inner block.
// `{}` and `{ x }` are always lambdas; the checker reads them as a map or set where one is expected.
type Lambda struct {
	diag.Span
	Label    string
	Params   []Binding
	Declared bool // it has an arrow or bars, so there is no `it`
	Bars     bool // Autolang's form, in which return leaves the lambda
	Body     *Block
}

// LiteralKind tells the collection literals apart.
type LiteralKind uint8

// The collection literals.
const (
	ArrayLiteral LiteralKind = iota // [1, 2]    <Int>[]
	SetLiteral                      // {1, 2}    <Int>{}
	MapLiteral                      // {"a": 1}  <String, Int>{}
)

// Collection is one of Autolang's literals. A map's Items alternate key and value.
type Collection struct {
	diag.Span
	Kind     LiteralKind
	TypeArgs []*Type
	Items    []Expr
}

// If is an if statement or expression. `else if` is an Else block that holds one If.
type If struct {
	diag.Span
	Cond Expr
	Then *Block
	Else *Block // or nil
}

// When is a when statement or expression.
type When struct {
	diag.Span
	Subject  Expr     // or nil
	Var      *Binding // when (val x = Subject)
	Branches []Branch
	Broken   bool // a branch was skipped, so exhaustiveness must not be judged
}

// Branch is one arm of a when. The else arm has no Conds.
type Branch struct {
	diag.Span
	Conds []Cond
	Guard Expr // is T if Guard ->
	Body  *Block
}

// Cond is one condition of a branch: `Value` (NoOp), `in Value`, `!in Value`, `> Value` and
// the other comparisons, `is Type` (NoOp) or `!is Type` (Not).
type Cond struct {
	diag.Span
	Op    Op
	Value Expr
	Type  *Type
}

// Try is try with catches, a finally or both.
type Try struct {
	diag.Span
	Body    *Block
	Catches []Catch
	Finally *Block
}

// Catch is one catch clause. Its Var has no Type in `catch (e)`.
type Catch struct {
	Var  Binding
	Body *Block
}

// Throw is `throw X`.
type Throw struct {
	diag.Span
	X Expr
}

// Return is `return@Label Value`; both parts are optional.
type Return struct {
	diag.Span
	Label string
	Value Expr
}

// Jump is break or continue.
type Jump struct {
	diag.Span
	Label    string
	Continue bool
}
