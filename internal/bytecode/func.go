// Package bytecode is the register code that the compiler writes and the VM runs.
package bytecode

import (
	"fmt"
	"path"
	"strings"
	"unicode"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/value"
)

// Instr is one instruction. It is wide so that constants, callees and types need no table look-up.
type Instr struct {
	Op      Op
	A, B, C uint16
	K       int64
	Fn      *Func
	Type    *value.Type
}

// Leftovers returns a bit for each of the first 64 registers that holds nothing which will be read again.
// An instruction keeps that in K if it has no other use for K, as is true of nearly all that allocate.
func (in *Instr) Leftovers() uint64 {
	if in.Op.UsesK() {
		return 0
	}
	return uint64(in.K)
}

// J returns the distance of a jump, from the next instruction.
func (in *Instr) J() int { return int(int32(in.K)) }

// SetJ sets the distance of a jump.
func (in *Instr) SetJ(distance int) { in.K = in.K>>32<<32 | int64(uint32(int32(distance))) }

// H returns the high half of K: the constant of a comparison, or the slot of a global.
func (in *Instr) H() int64 { return in.K >> 32 }

// Index returns the low half of K, as an index of a table.
func (in *Instr) Index() int { return int(uint32(in.K)) }

// S returns C as a Boolean.
func (in *Instr) S() bool { return in.C != 0 }

// MaxRegisters is how many registers one function can have.
const MaxRegisters = 1<<16 - 1

// Func is a compiled function. It is immutable once compiled, and any number of runs may share it.
//
// R[0] holds the closure on entry and the result on return. The parameters follow it.
type Func struct {
	Code      []Instr
	Registers int
	Params    int

	Consts   []value.Value
	Globals  []*Global
	Methods  []value.Selector
	Handlers []Handler // inner ones first

	Name      string
	Source    *diag.Source
	Positions []int32   // for each instruction, an offset in Source
	Inlined   []Inlined // inner ones first
	Standard  bool      // part of the standard library, so a stack trace leaves it out

	// At most one of these is set. Code then only fills in defaults and makes the call.
	Builtin *builtin.Func
	Host    *Host

	// HostSites lists the calls that Code makes to the host.
	HostSites []HostSite
}

// Inlined says that the instructions from Start up to End stand for a call of Func, made at the offset Site.
// A stack trace shows that call.
type Inlined struct {
	Func       *Func
	Start, End int32
	Site       int32
}

// HandlerKind says what a handler stops.
type HandlerKind uint8

// The kinds of handler. None stops a limit.
const (
	Catch   HandlerKind = iota // exceptions
	Finally                    // exceptions and escapes
	Landing                    // the escape whose token is in R[Token]
)

// Handler covers the instructions from Start up to End. It puts what it stops in R[Into] and goes to Target.
type Handler struct {
	Kind               HandlerKind
	Into, Token        uint16
	Start, End, Target int
}

// Global is a variable that lives as long as a run. Programs and libraries hold no state, so its value is the run's.
type Global struct {
	Name string
	// Slot numbers the globals of a script or session. It is -1 for a library's, which a run makes room for on first use.
	Slot int
	// Init computes the value on first use. Without one, a statement of the script sets it.
	Init *Func
}

// Host is a function that the host implements.
type Host struct {
	Library string
	Name    string // as a script calls it: refund, Database.get_products
	Key     string // in @native
	Params  []value.Field
	Result  *value.Type
	// Receiver says that Params[0] is the instance of a class, or the receiver of an extension.
	Receiver bool
	Doc      string
	Span     diag.Span // of the declaration
	// Invoke is the Go function, and Direct, if not nil, is a quicker way to the same one. Package bindings sets them.
	Invoke Invoker
	Direct Direct
}

// Path returns "library/function", the name that policies use. An object that only repeats the
// library's name is left out, so pay.refund of the library "pay" is "pay/refund".
func (h *Host) Path() string {
	letters := func(s string) string {
		return strings.Map(func(c rune) rune {
			if unicode.IsLetter(c) || unicode.IsDigit(c) {
				return c
			}
			return -1
		}, s)
	}
	if object, name, ok := strings.Cut(h.Name, "."); ok && letters(object) == letters(path.Base(h.Library)) {
		return h.Library + "/" + name
	}
	return h.Library + "/" + h.Name
}

// HostSite is a call of a host function.
type HostSite struct {
	Host *Host
	Span diag.Span
	Args []value.Value // Unset where an argument is not a constant; an enum entry is its name
}

// Closure returns f as a value that captures nothing.
func (f *Func) Closure() value.Value { return value.NewClosure(f) }

// Verify reports an instruction that could take the VM outside the function's registers or code.
// The VM checks neither as it runs.
func (f *Func) Verify() error {
	if len(f.Code) == 0 || f.Code[len(f.Code)-1].Op != Return || f.Params >= f.Registers {
		return fmt.Errorf("%s has no return, or no room for its parameters", f.Name)
	}
	for pc := range f.Code {
		if !f.fits(pc, &f.Code[pc]) {
			return fmt.Errorf("%s: instruction %d (%s) is out of range", f.Name, pc, f.Code[pc].Op)
		}
	}
	return nil
}

func (f *Func) fits(pc int, in *Instr) bool {
	a, b, c := int(in.A), int(in.B), int(in.C)
	highest, uses := a, operandSets[in.Op]
	if uses&usesB != 0 {
		highest = max(highest, b)
	}
	if uses&usesC != 0 {
		highest = max(highest, c)
	}
	if uses&usesRunFromB != 0 {
		highest = max(highest, b+c-1)
	}
	if uses&usesRunAfterA != 0 {
		highest = max(highest, a+c)
	}
	if target := pc + 1 + in.J(); uses&usesJump != 0 && uint(target) >= uint(len(f.Code)) {
		return false
	}
	switch in.Op {
	case RangeStart, RangeNext:
		highest += 2
	case EachStart, EachNext:
		highest += 4
	}
	if in.Op == EachNext && pc+2+in.J() >= len(f.Code) {
		return false
	}
	return highest < f.Registers
}

// Input is an `external val` of a library. The host gives it a value before each run.
type Input struct {
	Global *Global
	Type   *value.Type
}
