package stdlib

import (
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"strings"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/decimalvalue"
	"github.com/autolang/autolang/internal/value"
)

var decimalFuncs = []builtin.Func{
	{
		Decl: "fun BigDecimal(value: String): BigDecimal",
		Doc:  "Reads a decimal, keeping its scale, or throws NumberFormatException.",
		Flow: builtin.Reads, Cost: builtin.Metered, Body: func(a args) val {
			n, problem := decimalvalue.Parse(a.Run, a.Str(0))
			if n == nil {
				return a.Throw(builtin.NumberFormat, "%s", problem)
			}
			return value.OfNative(n)
		},
	},
	{
		Decl: "static fun BigDecimal.valueOf(unscaledVal: Long, scale: Int = 0): BigDecimal",
		Doc:  "Returns an integer with the point moved left by scale places.",
		Flow: builtin.Reads, Cost: fewOps, Body: func(a args) val { return value.OfNative(decimalvalue.New(a.Run, big.NewInt(a.Int(0)), a.Int(1))) },
	},
	{
		Decl: "private fun exactDecimal(value: Double): BigDecimal",
		Doc:  "Returns the exact value of a Double.",
		Flow: builtin.Reads, Cost: func(args) builtin.Cost { return builtin.Ops(500) }, Body: exactDecimal,
	},
	{
		Decl: "fun BigDecimal(unscaledVal: BigInteger, scale: Int = 0): BigDecimal",
		Doc:  "Returns a big integer with the point moved left by scale places.",
		Flow: builtin.Reads, Cost: fewOps, Body: func(a args) val { return value.OfNative(decimalvalue.New(a.Run, unscaledArg(a, 0), a.Int(1))) },
	},
	{
		Decl: "operator fun BigDecimal.plus(other: BigDecimal): BigDecimal",
		Doc:  "Adds, keeping the larger scale.",
		Flow: builtin.Reads, Cost: builtin.Metered, Body: addBig,
	},
	{
		Decl: "operator fun BigDecimal.times(other: BigDecimal): BigDecimal",
		Doc:  "Multiplies, adding the scales.",
		Flow: builtin.Reads, Cost: builtin.Metered, Body: multiplyBig,
	},
	{
		Decl: "operator fun BigDecimal.unaryMinus(): BigDecimal",
		Doc:  "Changes the sign.",
		Flow: builtin.Reads, Cost: builtin.Metered, Body: negateBig,
	},
	{
		Decl: "fun BigDecimal.divide(divisor: BigDecimal, scale: Int, roundingMode: RoundingMode): BigDecimal",
		Doc:  "Divides, rounding to scale places.",
		Flow: builtin.Reads, Cost: builtin.Metered, Body: func(a args) val {
			return value.OfNative(bigArg(a, 0).Divide(a.Run, bigArg(a, 1), a.Int(2), roundingMode(a, 3)))
		},
	},
	{
		Decl: "private fun decimalQuotient(dividend: BigDecimal, divisor: BigDecimal, precision: Int, mode: RoundingMode): BigDecimal",
		Doc:  "Divides to a precision, or exactly if that is 0.",
		Flow: builtin.Reads, Cost: builtin.Metered, Body: func(a args) val {
			return value.OfNative(bigArg(a, 0).Quotient(a.Run, bigArg(a, 1), a.Int(2), roundingMode(a, 3)))
		},
	},
	{
		Decl: "fun BigDecimal.setScale(newScale: Int, roundingMode: RoundingMode = RoundingMode.UNNECESSARY): BigDecimal",
		Doc:  "Returns the number with newScale places.",
		Flow: builtin.Reads, Cost: builtin.Metered, Body: func(a args) val {
			return value.OfNative(bigArg(a, 0).Rescale(a.Run, a.Int(1), roundingMode(a, 2)))
		},
	},
	{
		Decl: "private fun roundedDecimal(number: BigDecimal, precision: Int, mode: RoundingMode): BigDecimal",
		Doc:  "Rounds to a precision.",
		Flow: builtin.Reads, Cost: builtin.Metered, Body: func(a args) val {
			return value.OfNative(bigArg(a, 0).Round(a.Run, a.Int(1), roundingMode(a, 2)))
		},
	},
	{
		Decl: "private fun strippedDecimal(number: BigDecimal, leastScale: Int): BigDecimal",
		Doc:  "Drops trailing zeros while the scale is above leastScale.",
		Flow: builtin.Reads, Cost: builtin.Metered, Body: func(a args) val { return value.OfNative(bigArg(a, 0).Strip(a.Run, value.ClampInt(a.Int(1)))) },
	},
	{
		Decl: "fun BigDecimal.scale(): Int",
		Doc:  "Returns the number of places after the point.",
		Flow: builtin.Reads, Cost: builtin.Fixed, Body: func(a args) val { return value.OfInt(bigArg(a, 0).Scale()) },
	},
	{
		Decl: "fun BigDecimal.precision(): Int",
		Doc:  "Returns the number of significant digits.",
		Flow: builtin.Reads, Cost: builtin.Metered, Body: func(a args) val { return value.OfInt(len(bigArg(a, 0).Digits(a.Run))) },
	},
	{
		Decl: "fun BigDecimal.signum(): Int",
		Doc:  "Returns -1, 0 or 1.",
		Flow: builtin.Reads, Cost: builtin.Fixed, Body: signOfBig,
	},
	{
		Decl: "fun BigDecimal.unscaledValue(): BigInteger",
		Doc:  "Returns the digits without the point.",
		Flow: builtin.Reads, Cost: fewOps, Body: func(a args) val { return newBigInteger(a, unscaledArg(a, 0)) },
	},
	{
		Decl: "fun BigDecimal.toPlainString(): String",
		Doc:  "Returns the number with no exponent.",
		Flow: builtin.Reads, Cost: builtin.Metered, Body: func(a args) val { return a.Text.New(bigArg(a, 0).Plain(a.Run)) },
	},
	{
		Decl: "fun BigDecimal.toDouble(): Double",
		Doc:  "Returns the nearest Double.",
		Flow: builtin.Reads, Cost: builtin.Metered, Body: func(a args) val {
			f, _ := strconv.ParseFloat(bigArg(a, 0).Text(a.Run), 64) // out of range gives an infinity, as in Java
			return value.OfFloat(f)
		},
	},
}

var bigIntegerFuncs = []builtin.Func{
	{
		Decl: "fun BigInteger(value: String, radix: Int = 10): BigInteger",
		Doc:  "Reads an integer of any size, or throws NumberFormatException.",
		Flow: builtin.Reads, Cost: builtin.Metered, Body: func(a args) val {
			text := a.Str(0)
			decimalvalue.CheckDigits(a.Run, int64(len(text)))
			decimalvalue.PayParse(a.Run, len(text)+len(text)/2) // a digit of radix 36 is worth one and a half
			if a.Int(1) < 2 || a.Int(1) > 36 {
				return a.Throw(builtin.NumberFormat, "Radix out of range")
			}
			n, ok := new(big.Int).SetString(text, int(a.Int(1)))
			if !ok {
				return a.Throw(builtin.NumberFormat, `For input string: "%.100s"`, text)
			}
			return newBigInteger(a, n)
		},
	},
	{
		Decl: "static fun BigInteger.valueOf(value: Long): BigInteger",
		Doc:  "Returns an integer as a big one.",
		Flow: builtin.Reads, Cost: fewOps, Body: func(a args) val { return newBigInteger(a, big.NewInt(a.Int(0))) },
	},
	{Decl: "operator fun BigInteger.plus(other: BigInteger): BigInteger", Doc: "Adds.", Flow: builtin.Reads, Cost: builtin.Metered, Body: addBig},
	{Decl: "operator fun BigInteger.times(other: BigInteger): BigInteger", Doc: "Multiplies.", Flow: builtin.Reads, Cost: builtin.Metered, Body: multiplyBig},
	{Decl: "operator fun BigInteger.unaryMinus(): BigInteger", Doc: "Changes the sign.", Flow: builtin.Reads, Cost: builtin.Metered, Body: negateBig},
	{Decl: "fun BigInteger.signum(): Int", Doc: "Returns -1, 0 or 1.", Flow: builtin.Reads, Cost: builtin.Fixed, Body: signOfBig},
	{
		Decl: "operator fun BigInteger.div(other: BigInteger): BigInteger",
		Doc:  "Divides, rounding towards zero.",
		Flow: builtin.Reads, Cost: builtin.Metered, Body: func(a args) val {
			return value.OfNative(bigArg(a, 0).Divide(a.Run, bigArg(a, 1), 0, decimalvalue.Down))
		},
	},
	{
		Decl: "infix fun BigInteger.and(other: BigInteger): BigInteger",
		Doc:  "Returns the bits that both have.",
		Flow: builtin.Reads, Cost: fewOps, Body: func(a args) val { return newBigInteger(a, new(big.Int).And(unscaledArg(a, 0), unscaledArg(a, 1))) },
	},
	{
		Decl: "fun BigInteger.bitLength(): Int",
		Doc:  "Returns the number of bits, without the sign.",
		Flow: builtin.Reads, Cost: fewOps, Body: func(a args) val {
			n := unscaledArg(a, 0)
			if n.Sign() < 0 {
				n.Not(n)
			}
			return value.OfInt(n.BitLen())
		},
	},
	{
		Decl: "fun BigInteger.toLong(): Long",
		Doc:  "Returns the number as a Long, or throws if it needs over 64 bits.",
		Flow: builtin.Reads, Cost: fewOps, Body: func(a args) val {
			n := unscaledArg(a, 0)
			if !n.IsInt64() {
				return a.ThrowOverflow()
			}
			return value.OfInt(n.Int64())
		},
	},
	{
		Decl: "fun BigInteger.toString(radix: Int): String",
		Doc:  "Returns the digits in a radix from 2 to 36, or else in 10.",
		Flow: builtin.Reads, Cost: builtin.Metered, Body: func(a args) val {
			radix, length := a.Int(1), bigArg(a, 0).Length()
			if radix < 2 || radix > 36 {
				radix = 10
			}
			a.Work(10 + length/bits.Len64(uint64(radix)))
			if radix&(radix-1) != 0 { // otherwise the digits are groups of bits, and nothing is divided
				decimalvalue.PayProduct(a.Run, 2*length, length)
			}
			return a.Text.New(unscaledArg(a, 0).Text(int(radix)))
		},
	},
}

func bigArg(a args, i int) *decimalvalue.Number { return value.As[*decimalvalue.Number](a.At(i)) }

// unscaledArg pays for and returns a copy of an argument's digits.
func unscaledArg(a args, i int) *big.Int {
	a.Alloc(bigArg(a, i).Size())
	return bigArg(a, i).Unscaled()
}

func newBigInteger(a args, n *big.Int) val { return value.OfNative(decimalvalue.NewInteger(a.Run, n)) }

func roundingMode(a args, i int) decimalvalue.Mode { return decimalvalue.Mode(enumOrdinal(a, i)) }

func addBig(a args) val { return value.OfNative(bigArg(a, 0).Add(a.Run, bigArg(a, 1))) }

func multiplyBig(a args) val { return value.OfNative(bigArg(a, 0).Multiply(a.Run, bigArg(a, 1))) }

func negateBig(a args) val { return value.OfNative(bigArg(a, 0).Negate(a.Run)) }

func signOfBig(a args) val { return value.OfInt(bigArg(a, 0).Sign()) }

func exactDecimal(a args) val {
	f := a.Float(0)
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return a.Throw(builtin.NumberFormat, "Infinite or NaN")
	}
	_, exponent := math.Frexp(f)
	places := max(53-exponent, 1) // each bit after the point adds one digit
	a.Work(4 * max(exponent, places))
	n, _ := decimalvalue.Parse(a.Run, strings.TrimRight(strconv.FormatFloat(f, 'f', places, 64), "0"))
	return value.OfNative(n)
}
