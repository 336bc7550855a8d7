package types

import "strings"

type typeKind uint8

const (
	// invalidKind fits wherever a type is wanted, so one mistake yields one diagnostic.
	invalidKind typeKind = iota
	// unknownKind is a type argument that nothing has settled yet, as in emptyList(). It fits anywhere too.
	unknownKind
	classKind
	paramKind
	funcKind
)

// primitive marks the classes that the checker has rules for.
type primitive uint8

const (
	notPrimitive primitive = iota
	anyClass
	nothingClass
	unitClass
	boolClass
	numberClass
	intClass
	longClass
	doubleClass
	charClass
	stringClass
	// mixedClass is the join of an integer and a Double. It prints as Kotlin's Number would, and
	// becomes a Double where one is wanted.
	mixedClass
)

// typ is a static type. It is immutable.
type typ struct {
	kind       typeKind
	prim       primitive
	nullable   bool
	receiver   bool  // of a function type: its first parameter is `this`
	projected  bool  // a type argument written *, `out T` or `in T`
	generic    bool  // it mentions a type parameter
	hasUnknown bool  // it mentions an unknown type
	hasInvalid bool  // it mentions the invalid type
	platform   bool  // nullable, but usable as if it were not
	charArray  bool  // written CharArray, which unlike Array<Char> prints as text
	size       int32 // the number of parts, see maxTypeSize

	class        *class
	param        *typeParam
	args         []*typ     // of a function type: the parameters, then the result
	intersection *typ       // a second type that the value has, after a smart cast to an unrelated type
	collector    *collector // of an unknown type
}

// collector collects what a builder lambda puts in its collection, as in buildList { add(1) }.
type collector struct{ collected *typ }

type typeParam struct {
	name     string
	index    int
	bounds   []*typ
	variance variance
	self     *typ
	reified  *variable // the hidden parameter that carries it
}

type variance int8

const (
	contravariant variance = -1
	invariant     variance = 0
	covariant     variance = 1
)

var (
	invalid = &typ{kind: invalidKind, hasInvalid: true, size: 1}
	unknown = &typ{kind: unknownKind, hasUnknown: true, size: 1}
)

// maxTypeSize bounds the parts of one type, which could otherwise double on each line.
const maxTypeSize = 400

func (t *typ) withArgs(args []*typ) *typ { return t.withArgsIn(new(typ), args) }

func (t *typ) withArgsIn(with *typ, args []*typ) *typ {
	*with = typ{kind: t.kind, prim: t.prim, nullable: t.nullable, receiver: t.receiver, projected: t.projected, class: t.class, args: args, size: 1}
	for _, arg := range args {
		with.generic = with.generic || arg.generic
		with.hasUnknown = with.hasUnknown || arg.hasUnknown
		with.hasInvalid = with.hasInvalid || arg.hasInvalid
		with.size = min(with.size+arg.size, 2*maxTypeSize)
	}
	return with
}

func (t *typ) params() []*typ { return t.args[:len(t.args)-1] }
func (t *typ) result() *typ   { return t.args[len(t.args)-1] }

func (t *typ) withNull(nullable bool) *typ {
	switch {
	case t.nullable == nullable || t.kind <= unknownKind:
		return t
	case t.kind == classKind && len(t.args) == 0 && t.intersection == nil && !t.projected && len(t.class.typeParams) == 0:
		if nullable {
			return t.class.orNull
		}
		return t.class.self
	}
	with := *t
	with.nullable, with.platform = nullable, false
	return &with
}

func (t *typ) orNull() *typ  { return t.withNull(true) }
func (t *typ) nonNull() *typ { return t.withNull(false) }

// is reports whether t is that class and not nullable.
func (t *typ) is(p primitive) bool { return t.prim == p && !t.nullable }

func (t *typ) isInteger() bool    { return t.is(intClass) || t.is(longClass) }
func (t *typ) isNumber() bool     { return t.isInteger() || t.is(doubleClass) || t.is(mixedClass) }
func (t *typ) isNull() bool       { return t.prim == nothingClass && t.nullable }
func (t *typ) isUnresolved() bool { return t.kind <= unknownKind }

// isStandard reports whether t is one of the named classes of the standard library.
func (t *typ) isStandard(names ...string) bool {
	if t.kind != classKind || !t.class.file.module.standard {
		return false
	}
	for _, name := range names {
		if t.class.name == name {
			return true
		}
	}
	return false
}

func (t *typ) asCharArray() *typ {
	with := *t
	with.charArray = true
	return &with
}

func (t *typ) asProjection() *typ {
	if t.isUnresolved() || t.projected {
		return t
	}
	with := *t
	with.projected = true
	return &with
}

// argument returns what the class type t gives for one of its class's parameters.
func (t *typ) argument(p *typeParam) *typ {
	if t != nil && p.index < len(t.args) && t.class.typeParams[p.index] == p {
		return t.args[p.index]
	}
	return nil
}

func (t *typ) mentions(p *typeParam) bool {
	if t.param == p {
		return true
	}
	for _, arg := range t.args {
		if arg.generic && arg.mentions(p) {
			return true
		}
	}
	return false
}

func (t *typ) String() string {
	var b strings.Builder
	t.write(&b)
	return b.String()
}

func (t *typ) write(b *strings.Builder) {
	const longest = 160
	switch {
	case b.Len() > longest:
		b.WriteString("…")
		return
	case t.isUnresolved(), t.projected && t.prim == anyClass && t.nullable && b.Len() > 0:
		b.WriteString("*")
		return
	case t.kind == paramKind:
		b.WriteString(t.param.name)
	case t.kind == funcKind:
		t.writeFunc(b)
	default:
		b.WriteString(t.class.title())
		if len(t.args) > 0 {
			writeTypes(b, "<", t.args, ">")
		}
	}
	if t.nullable {
		b.WriteByte('?')
	}
}

func (t *typ) writeFunc(b *strings.Builder) {
	if t.nullable {
		b.WriteByte('(')
		defer b.WriteByte(')')
	}
	params := t.params()
	if t.receiver {
		writeTypes(b, "", params[:1], ".")
		params = params[1:]
	}
	writeTypes(b, "(", params, ") -> ")
	t.result().write(b)
}

func writeTypes(b *strings.Builder, opening string, list []*typ, closing string) {
	b.WriteString(opening)
	for i, t := range list {
		if i > 0 {
			b.WriteString(", ")
		}
		t.write(b)
	}
	b.WriteString(closing)
}
