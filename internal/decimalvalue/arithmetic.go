package decimalvalue

import (
	"math/big"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/autolang/autolang/internal/builtin"
)

// Mode is a RoundingMode, by its ordinal.
type Mode int

// The rounding modes.
const (
	Up Mode = iota
	Down
	Ceiling
	Floor
	HalfUp
	HalfDown
	HalfEven
	Unnecessary
)

// RoundsAway reports whether an inexact result moves away from zero. half is how the
// dropped part compares with one half, and odd is about the last digit kept.
func (m Mode) RoundsAway(r *builtin.Run, negative, odd bool, half int) bool {
	switch m {
	case Up, Down:
		return m == Up
	case Ceiling, Floor:
		return negative == (m == Floor)
	case Unnecessary:
		r.Throw(builtin.Arithmetic, "Rounding necessary")
	}
	return half > 0 || half == 0 && (m == HalfUp || m == HalfEven && odd)
}

// Add returns n + m.
func (n *Number) Add(r *builtin.Run, m *Number) *Number {
	coarse, fine := n, m
	if n.Scale() > m.Scale() {
		coarse, fine = m, n
	}
	r.Work(leastOps + fine.digits/wordDigits + shiftOps(coarse.digits, fine.Scale()-coarse.Scale()))
	return n.with(r, n.exact.Add(m.exact))
}

// Negate returns -n.
func (n *Number) Negate(r *builtin.Run) *Number {
	PayProduct(r, n.digits, 0)
	return n.with(r, n.exact.Neg())
}

// Multiply returns n × m.
func (n *Number) Multiply(r *builtin.Run, m *Number) *Number {
	PayProduct(r, n.digits, m.digits)
	return n.with(r, n.exact.Mul(m.exact))
}

// Divide returns n / m, rounded to a scale.
func (n *Number) Divide(r *builtin.Run, m *Number, scale int64, mode Mode) *Number {
	quotient, _ := n.divide(r, m, scale, mode)
	return quotient
}

func (n *Number) divide(r *builtin.Run, m *Number, scale int64, mode Mode) (result *Number, exact bool) {
	CheckDigits(r, scale)
	switch {
	case m.Sign() == 0 && n.integer:
		r.Throw(builtin.Arithmetic, "BigInteger divide by zero")
	case m.Sign() == 0:
		r.Throw(builtin.Arithmetic, "/ by zero")
	}
	dividend, divisor := n.digits, m.digits
	if shift := m.Scale() + int(scale) - n.Scale(); shift >= 0 {
		r.Work(shiftOps(dividend, shift))
		dividend += shift
	} else {
		r.Work(2 * shiftOps(divisor, -shift)) // once more, to compare the remainder with it
		divisor -= shift
	}
	r.Work(4*leastOps + productOps(max(dividend-divisor, 0)+wordDigits, divisor))
	quotient, rest := n.exact.QuoRem(m.exact, int32(scale))
	if rest.IsZero() {
		return n.with(r, quotient), true
	}
	sign := n.Sign() * m.Sign()
	half := rest.Add(rest).Abs().Cmp(m.exact.Abs().Shift(int32(-scale)))
	if mode.RoundsAway(r, sign < 0, quotient.Coefficient().Bit(0) == 1, half) {
		quotient = quotient.Add(decimal.New(int64(sign), int32(-scale)))
	}
	return n.with(r, quotient), false
}

// Rescale returns n with another scale.
func (n *Number) Rescale(r *builtin.Run, scale int64, mode Mode) *Number {
	if scale == int64(n.Scale()) {
		return n
	}
	return n.Divide(r, New(r, big.NewInt(1), 0), scale, mode)
}

// Round returns n with at most precision digits. Zero means all of them.
func (n *Number) Round(r *builtin.Run, precision int64, mode Mode) *Number {
	for precision > 0 { // a carry, as from 999 to 1000, takes a second pass
		extra := int64(len(n.Digits(r))) - precision
		if extra <= 0 {
			break
		}
		n = n.Rescale(r, int64(n.Scale())-extra, mode)
	}
	return n
}

// Quotient returns n / m to a precision, or exactly if that is zero.
func (n *Number) Quotient(r *builtin.Run, m *Number, precision int64, mode Mode) *Number {
	CheckDigits(r, precision)
	switch {
	case m.Sign() == 0 && n.Sign() == 0:
		r.Throw(builtin.Arithmetic, "Division undefined")
	case m.Sign() == 0:
		r.Throw(builtin.Arithmetic, "Division by zero")
	}
	top, bottom, preferred := n.Digits(r), m.Digits(r), n.Scale()-m.Scale()
	wholeDigits := len(top) - len(bottom) - preferred
	if strings.TrimRight(top, "0") >= strings.TrimRight(bottom, "0") {
		wholeDigits++
	}
	wanted := precision
	if precision == 0 { // a quotient that ends at all ends within so many digits
		wanted, mode = int64(len(top)+(10*len(bottom)+2)/3), Down
	}
	quotient, exact := n.divide(r, m, wanted-int64(wholeDigits), mode)
	switch {
	case exact:
		return quotient.Strip(r, preferred)
	case precision == 0:
		r.Throw(builtin.Arithmetic, "Non-terminating decimal expansion; no exact representable decimal result.")
	}
	return quotient.Round(r, precision, mode)
}

// Strip drops trailing zeros while the scale is above least. Zero takes that scale.
func (n *Number) Strip(r *builtin.Run, least int) *Number {
	if n.Sign() == 0 {
		return New(r, new(big.Int), int64(least))
	}
	digits := n.Digits(r)
	zeros := len(digits) - len(strings.TrimRight(digits, "0"))
	return n.Rescale(r, int64(min(n.Scale(), max(n.Scale()-zeros, least))), Down)
}
