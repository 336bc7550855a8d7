package bytecode

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/autolang/autolang/internal/value"
)

// Disassemble lists each function, an instruction to a line, with the source line of each.
func Disassemble(funcs []*Func) string {
	var b strings.Builder
	for i, f := range funcs {
		if i > 0 {
			b.WriteByte('\n')
		}
		fmt.Fprintf(&b, "fun %s: %d parameters, %d registers\n", f.Name, f.Params, f.Registers)
		for pc := range f.Code {
			fmt.Fprintf(&b, "%5d  line %-4d %-13s %s\n", pc, f.Source.Line(f.Positions[pc]), f.Code[pc].Op, f.operands(pc))
		}
		for _, h := range f.Handlers {
			kind := [...]string{"catch", "finally", "landing"}[h.Kind]
			fmt.Fprintf(&b, "       %s %d..<%d r%d -> %d\n", kind, h.Start, h.End, h.Into, h.Target)
		}
	}
	return b.String()
}

func (f *Func) operands(pc int) string {
	var parts []string
	for _, operand := range []byte(ops[f.Code[pc].Op].operands) {
		if text := f.operand(pc, operand); text != "" {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, " ")
}

func (f *Func) operand(pc int, operand byte) string {
	switch in := &f.Code[pc]; operand {
	case 'A':
		return fmt.Sprint("r", in.A)
	case 'B':
		return fmt.Sprint("r", in.B)
	case 'C':
		return fmt.Sprint("r", in.C)
	case 'c', 'r':
		return fmt.Sprint("#", in.C)
	case 'n':
		return registers(in.B, in.C)
	case 'a':
		return registers(in.A+1, in.C)
	case 'i':
		return fmt.Sprint(in.K)
	case 'h':
		return fmt.Sprint(in.H())
	case 'f':
		return constant(value.OfFloat(math.Float64frombits(uint64(in.K))))
	case 's':
		return strconv.FormatBool(in.S())
	case 'j':
		return fmt.Sprint("-> ", pc+1+in.J())
	case 'k':
		return constant(f.Consts[in.Index()])
	case 't':
		return in.Type.String()
	case 'g':
		return f.Globals[in.Index()].Name
	case 'M':
		return f.Methods[in.Index()].Value()
	case 'F':
		return in.Fn.Name
	}
	return ""
}

func registers(first, count uint16) string {
	switch count {
	case 0:
		return "()"
	case 1:
		return fmt.Sprintf("(r%d)", first)
	}
	return fmt.Sprintf("(r%d..r%d)", first, first+count-1)
}

func constant(v value.Value) string {
	switch v.Kind() {
	case value.String:
		return strconv.Quote(v.Str())
	case value.Char:
		return strconv.QuoteRune(v.Char())
	case value.Bool:
		return strconv.FormatBool(v.Bool())
	case value.Float:
		return strconv.FormatFloat(v.Float(), 'g', -1, 64)
	case value.Func:
		return "fun " + value.CodeOf[Func](v).Name
	case value.Native:
		return fmt.Sprint(v.Native())
	}
	return v.Kind().String()
}
