// Package convert copies data between Go and a script, by the types that a library declares.
//
// A [Planner] looks at a pair of types once, and refuses one that cannot cross. The functions that it
// returns pay before they work, and any number of runs may share them.
package convert

import (
	"fmt"
	"reflect"
	"runtime/debug"
	"strings"
	"unicode/utf8"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/run"
	"github.com/autolang/autolang/internal/value"
)

// Reader makes a script value from Go data.
type Reader func(r *builtin.Run, from reflect.Value) (value.Value, *Mismatch)

// Writer stores a script value in Go data, which must be settable and zero.
type Writer func(r *builtin.Run, v value.Value, into reflect.Value) *Mismatch

// Planner plans conversions. The zero value is ready to use, by one goroutine, until it has refused a pair.
type Planner struct {
	readers map[classPair]*classReader
	writers map[classPair]*classWriter
	depth   int
}

// Mismatch says that a value or a type does not fit, and where.
type Mismatch struct {
	problem string
	path    []string // innermost first
}

// Mismatchf returns a mismatch with no path yet.
func Mismatchf(format string, args ...any) *Mismatch {
	return &Mismatch{problem: fmt.Sprintf(format, args...)}
}

// In puts a step such as ".name" or "[2]" before the path. It leaves nil alone.
func (m *Mismatch) In(step string) *Mismatch {
	if m != nil {
		m.path = append(m.path, step)
	}
	return m
}

// At is In for an element of a list.
func (m *Mismatch) At(index int) *Mismatch { return m.In(fmt.Sprintf("[%d]", index)) }

func (m *Mismatch) String() string {
	var b strings.Builder
	for i := len(m.path) - 1; i >= 0; i-- {
		b.WriteString(m.path[i])
	}
	return strings.TrimLeft(b.String()+": "+m.problem, ".: ")
}

// ThrowArgument throws the exception for an argument that cannot be given to function.
func (m *Mismatch) ThrowArgument(r *builtin.Run, function string) {
	r.Throw(builtin.IllegalArgument, "%s", run.Clip(fmt.Sprintf("%s was not called: %s", function, m)))
}

// ThrowAnswer throws the exception for an answer that is not what function declares.
func (m *Mismatch) ThrowAnswer(r *builtin.Run, function string) {
	run.ThrowFor(r, "HostException", fmt.Sprintf("%s was called, but its answer does not fit its declaration: %s", function, m.In("answer")), nil)
}

func unfit(goType reflect.Type, t *value.Type) *Mismatch {
	return Mismatchf("Go's %s does not fit %s", goType, t)
}

// WrongKind is the mismatch of a value that an unchecked cast has let into a place of type t.
func WrongKind(v value.Value, t *value.Type) *Mismatch {
	return Mismatchf("got %s, want %s", v.TypeName(), t)
}

// Text pays for a host's text and returns it as a string, with invalid UTF-8 repaired.
func Text(r *builtin.Run, s string) value.Value {
	r.Alloc(max(len(s), value.MinStringSize))
	if value.IsASCII(s) {
		return value.OfCounted(s, len(s))
	}
	if r.Work(len(s) >> 2); !utf8.ValidString(s) {
		r.Alloc(2 * len(s))
		s = strings.ToValidUTF8(s, "\uFFFD")
	}
	return value.OfString(s)
}

// Form is the way in which a declared type crosses.
type Form uint8

// The forms.
const (
	Dynamic Form = iota // Any, Number or Comparable
	Unit
	Bool
	Int
	Float
	Char
	String
	List
	Set
	Map
	Enum
	Object
	Handle
	Standard // Go implements it, in the standard library
)

// FormOf returns how t crosses.
func FormOf(t *value.Type) Form {
	c := t.Class
	if c == nil {
		return Dynamic
	}
	switch c.Kinds {
	case 0, 1 << value.Func:
	case 1 << value.Unit:
		return Unit
	case 1 << value.Bool:
		return Bool
	case 1 << value.Int:
		return Int
	case 1 << value.Float:
		return Float
	case 1 << value.Char:
		return Char
	case 1 << value.String:
		return String
	case 1 << value.List, 1<<value.List | 1<<value.Set:
		return List
	case 1 << value.Set:
		return Set
	case 1 << value.Map:
		return Map
	default:
		return Dynamic
	}
	switch {
	case c.Shape == value.Enum:
		return Enum
	case !c.External:
		return Object
	case c.Standard:
		return Standard
	}
	return Handle
}

var anything = value.Type{Nullable: true}

// argument returns type argument i of t, or Any? if it has none.
func argument(t *value.Type, i int) *value.Type {
	if i < len(t.Args) {
		return t.Args[i]
	}
	return &anything
}

func nilable(t reflect.Type) bool {
	k := t.Kind()
	return k == reflect.Pointer || k == reflect.Interface || k == reflect.Slice || k == reflect.Map
}

// enter bounds planning, which a pointer to itself or a generic class that grows would never end.
func (p *Planner) enter() *Mismatch {
	if p.depth++; p.depth > 5*builtin.MaxNesting {
		return Mismatchf("the type has no end")
	}
	return nil
}

// inHost runs a method of the host's type, so that a panic in it is reported as the host's.
func inHost(t reflect.Type, method func() error) *Mismatch {
	defer func() {
		if cause := recover(); cause != nil {
			panic(&run.Failure{Kind: run.HostPanic, Message: "a method of " + t.String() + " panicked", Panic: cause, GoStack: debug.Stack()})
		}
	}()
	if err := method(); err != nil {
		return Mismatchf("%v", err)
	}
	return nil
}
