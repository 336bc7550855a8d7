package bytecode

import "fmt"

// Verify reports an instruction that could take the VM outside the function's registers or code.
// The VM checks neither as it runs.
func (f *Func) Verify() error {
	if len(f.Code) == 0 || f.Code[len(f.Code)-1].Op != Return || f.Params >= f.Registers {
		return fmt.Errorf("%s has no return, or no room for its parameters", f.Name)
	}
	for pc := range f.Code {
		if !f.inRange(pc, &f.Code[pc]) {
			return fmt.Errorf("%s: instruction %d (%s) is out of range", f.Name, pc, f.Code[pc].Op)
		}
	}
	return nil
}

func (f *Func) inRange(pc int, in *Instr) bool {
	a, b, c := int(in.A), int(in.B), int(in.C)
	highest, uses := a, operandSets[in.Op]
	if uses&usesB != 0 {
		highest = max(highest, b)
	}
	if uses&usesC != 0 {
		highest = max(highest, c)
	}
	if uses&usesSpanFromB != 0 {
		highest = max(highest, b+c-1)
	}
	if uses&usesSpanAfterA != 0 {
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
	// EachNext may jump one instruction further, past a type check.
	if in.Op == EachNext && pc+2+in.J() >= len(f.Code) {
		return false
	}
	return highest < f.Registers
}
