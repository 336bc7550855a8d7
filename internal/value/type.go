package value

import "strings"

// Type is a static type made available to a run: a reified type argument, or the type of a field.
type Type struct {
	Class    *Class // nil for Any and for a type parameter
	Args     []*Type
	Param    int // for a type parameter of the enclosing class, its position from 1
	Nullable bool
}

// Has reports whether v is of type t, as far as erasure lets one tell.
func (t *Type) Has(v Value) bool {
	if v.IsNull() {
		return t.Nullable
	}
	return t.Class == nil || t.Class.Has(v)
}

// In returns t with the type parameters of its class replaced by the arguments of owner.
func (t *Type) In(owner *Type) *Type {
	if t.Param > 0 && t.Param <= len(owner.Args) {
		arg := *owner.Args[t.Param-1]
		arg.Nullable = arg.Nullable || t.Nullable
		return &arg
	}
	if len(t.Args) == 0 || len(owner.Args) == 0 {
		return t
	}
	with := *t
	with.Args = make([]*Type, len(t.Args))
	for i, arg := range t.Args {
		with.Args[i] = arg.In(owner)
	}
	return &with
}

func (t *Type) String() string {
	var b strings.Builder
	t.write(&b)
	return b.String()
}

func (t *Type) write(b *strings.Builder) {
	const longest = 200 // types can share parts, and so be exponentially long
	if t.Class == nil {
		b.WriteString("Any")
	} else {
		b.WriteString(t.Class.Name)
	}
	if len(t.Args) > 0 && b.Len() < longest {
		separator := "<"
		for _, arg := range t.Args {
			b.WriteString(separator)
			arg.write(b)
			separator = ", "
		}
		b.WriteByte('>')
	}
	if t.Nullable {
		b.WriteByte('?')
	}
}

// TypeName makes a Type native data.
func (t *Type) TypeName() string { return "Type" }

// Size is zero, as types belong to the program.
func (t *Type) Size() int { return 0 }
