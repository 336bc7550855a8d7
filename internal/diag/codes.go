package diag

// Code names a kind of mistake. Codes are stable, and docs/errors.md has an example of each.
type Code string

// Mistakes in the text.
const (
	Encoding      Code = "encoding"
	Syntax        Code = "syntax"
	ForeignSyntax Code = "foreign-syntax"
	Unsupported   Code = "unsupported"
	TooComplex    Code = "too-complex"
)

// Mistakes in names, types and flow.
const (
	UnknownName      Code = "unknown-name"
	UnknownMember    Code = "unknown-member"
	UnknownType      Code = "unknown-type"
	UnknownLibrary   Code = "unknown-library"
	MissingImport    Code = "missing-import"
	AmbiguousName    Code = "ambiguous-name"
	Unavailable      Code = "unavailable"
	NativeInScript   Code = "native-in-script"
	Redeclared       Code = "redeclared"
	TypeMismatch     Code = "type-mismatch"
	MaybeNull        Code = "maybe-null"
	WrongArguments   Code = "wrong-arguments"
	CannotInfer      Code = "cannot-infer"
	ReadOnly         Code = "read-only"
	Uninitialized    Code = "uninitialized"
	MissingReturn    Code = "missing-return"
	MissingBranch    Code = "missing-branch"
	Misplaced        Code = "misplaced"
	Private          Code = "private"
	WrongInheritance Code = "wrong-inheritance"
	BadPattern       Code = "bad-pattern"
	Denied           Code = "denied"
)
