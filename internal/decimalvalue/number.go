// Package decimalvalue is BigDecimal and BigInteger: Java's rules for scale, rounding and
// printing over shopspring/decimal. Every operation pays first, by the digits that it may touch.
package decimalvalue

import (
	"cmp"
	"math/big"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/value"
)

// MaxDigits bounds a number's digits and its scale, so that no step is too long to cancel.
const MaxDigits = 50_000

// Number is an immutable BigDecimal or BigInteger.
type Number struct {
	exact   decimal.Decimal
	digits  int // of the unscaled value; it may be one too many
	integer bool
}

// New returns the BigDecimal unscaled × 10^-scale.
func New(r *builtin.Run, unscaled *big.Int, scale int64) *Number {
	CheckDigits(r, scale)
	n := &Number{exact: decimal.NewFromBigInt(unscaled, int32(-scale)), digits: int(int64(unscaled.BitLen())*30103/100000) + 1}
	CheckDigits(r, int64(n.digits))
	r.Alloc(n.Size())
	return n
}

// NewInteger returns a BigInteger.
func NewInteger(r *builtin.Run, whole *big.Int) *Number {
	n := New(r, whole, 0)
	n.integer = true
	return n
}

// with returns a result of the same class as n.
func (n *Number) with(r *builtin.Run, d decimal.Decimal) *Number {
	result := New(r, d.Coefficient(), -int64(d.Exponent()))
	result.integer = n.integer
	return result
}

// CheckDigits throws if a count of digits, or a scale, is past the limit.
func CheckDigits(r *builtin.Run, count int64) {
	if count > MaxDigits || count < -MaxDigits {
		r.Throw(builtin.Arithmetic, "a big number cannot have more than %d digits, or a scale beyond that", MaxDigits)
	}
}

// Parse reads a number as BigDecimal(String) does. If it cannot, it returns Java's error message.
func Parse(r *builtin.Run, text string) (n *Number, problem string) {
	CheckDigits(r, int64(len(text)))
	PayParse(r, len(text))
	mantissa, exponent := text, int64(0)
	at := strings.IndexAny(text, "eE")
	if at >= 0 {
		mantissa = text[:at]
	}
	points := 0
	for i, c := range mantissa {
		switch {
		case c == '.':
			points++
			if points > 1 {
				return nil, "Character array contains more than one decimal point."
			}
		case (c < '0' || c > '9') && (i > 0 || c != '-' && c != '+'):
			return nil, "Character " + string(c) + ` is neither a decimal digit number, decimal point, nor "e" notation exponential mark.`
		}
	}
	if at >= 0 {
		var err error
		exponent, err = strconv.ParseInt(text[at+1:], 10, 32)
		if err != nil {
			return nil, "Not a digit."
		}
	}
	whole, fraction, _ := strings.Cut(mantissa, ".")
	unscaled, ok := new(big.Int).SetString(whole+fraction, 10)
	if !ok {
		return nil, "No digits found."
	}
	return New(r, unscaled, int64(len(fraction))-exponent), ""
}

// Unscaled returns a copy of the digits as an integer.
func (n *Number) Unscaled() *big.Int { return n.exact.Coefficient() }

// Scale returns how many digits follow the point.
func (n *Number) Scale() int { return -int(n.exact.Exponent()) }

// Sign returns -1, 0 or 1.
func (n *Number) Sign() int { return n.exact.Sign() }

// IsInteger reports whether n is a BigInteger.
func (n *Number) IsInteger() bool { return n.integer }

// Length returns about how many digits n has, for working out a cost.
func (n *Number) Length() int { return n.digits }

// Digits returns the unscaled value without its sign.
func (n *Number) Digits(r *builtin.Run) string {
	PayProduct(r, n.digits, n.digits)
	r.Work(n.digits)
	return strings.TrimPrefix(n.Unscaled().String(), "-")
}

// Plain returns n with no exponent.
func (n *Number) Plain(r *builtin.Run) string {
	digits, scale := n.Digits(r), n.Scale()
	r.Alloc(3 * (len(digits) + max(scale, -scale))) // it is copied as it is put together
	switch {
	case scale > 0:
		digits = strings.Repeat("0", max(scale+1-len(digits), 0)) + digits
		digits = digits[:len(digits)-scale] + "." + digits[len(digits)-scale:]
	case n.Sign() != 0:
		digits += strings.Repeat("0", -scale)
	}
	return n.signed(digits)
}

func (n *Number) signed(digits string) string {
	if n.Sign() < 0 {
		return "-" + digits
	}
	return digits
}

// Text returns n as Java prints it.
func (n *Number) Text(r *builtin.Run) string {
	const smallestPlain = -6
	if n.Scale() >= 0 && n.Scale() <= -smallestPlain {
		return n.Plain(r)
	}
	digits := n.Digits(r)
	exponent := len(digits) - 1 - n.Scale()
	if n.Scale() >= 0 && exponent >= smallestPlain {
		return n.Plain(r)
	}
	if len(digits) > 1 {
		digits = digits[:1] + "." + digits[1:]
	}
	digits += "E"
	if exponent > 0 {
		digits += "+"
	}
	return n.signed(digits + strconv.Itoa(exponent))
}

// TypeName returns BigDecimal or BigInteger.
func (n *Number) TypeName() string {
	if n.integer {
		return "BigInteger"
	}
	return "BigDecimal"
}

// Size overstates a long decimal, as comparing is charged by it and may have to rescale.
func (n *Number) Size() int {
	if n.integer {
		return 64 + n.digits/2
	}
	return 64 + 2*n.digits
}

// AppendTo prints n.
func (n *Number) AppendTo(r *builtin.Run, b []byte) []byte { return r.Text.Append(b, n.Text(r)) }

// Equals is Java's: 2.0 differs from 2.00.
func (n *Number) Equals(r *builtin.Run, other value.NativeData) bool {
	r.Work(2 + n.digits/wordDigits)
	m, ok := other.(*Number)
	return ok && m.integer == n.integer && m.Scale() == n.Scale() && n.exact.Equal(m.exact)
}

// Hash agrees with Equals.
func (n *Number) Hash(r *builtin.Run) uint64 {
	r.Work(5 + n.digits/wordDigits)
	h := builtin.MixHash(uint64(n.Scale()), uint64(n.Sign()))
	for _, word := range n.Unscaled().Bits() {
		h = builtin.MixHash(h, uint64(word))
	}
	return h
}

// CompareTo orders by value. Numbers far apart in size are not brought to one scale.
func (n *Number) CompareTo(other value.NativeData) int {
	m := other.(*Number)
	if n.Sign() != m.Sign() || n.Sign() == 0 {
		return cmp.Compare(n.Sign(), m.Sign())
	}
	if gap := (n.digits - n.Scale()) - (m.digits - m.Scale()); gap > 2 || gap < -2 {
		return n.Sign() * cmp.Compare(gap, 0)
	}
	return n.exact.Cmp(m.exact)
}
