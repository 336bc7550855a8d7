package stdlib

import (
	"math"
	"math/bits"
	"strconv"
	"strings"
	"unicode"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/value"
)

var numberFuncs = []builtin.Func{
	{
		Decl: "fun Int.toDouble(): Double",
		Doc:  "Returns the nearest Double.", Instruction: "int.to.float",
		Flow: builtin.Reads, Cost: builtin.Fixed, Body: toDouble,
	},
	{
		Decl: "fun Long.toDouble(): Double",
		Doc:  "Returns the nearest Double.", Instruction: "int.to.float",
		Flow: builtin.Reads, Cost: builtin.Fixed, Body: toDouble,
	},
	{
		Decl: "fun Number.toDouble(): Double",
		Doc:  "Returns the nearest Double.",
		Flow: builtin.Reads, Cost: builtin.Fixed, Body: toDouble,
	},
	{
		Decl: "fun Int.toLong(): Long",
		Doc:  "Returns the same number.", Instruction: "move",
		Flow: builtin.Reads, Cost: builtin.Fixed, Body: returnReceiver,
	},
	{
		Decl: "fun Number.toLong(): Long",
		Doc:  "Drops any fraction. A Double out of range gives the nearest Long, and NaN gives 0.",
		Flow: builtin.Reads, Cost: builtin.Fixed, Body: func(a args) val {
			if a.At(0).IsInt() {
				return a.At(0)
			}
			return value.OfInt(truncateToLong(a.Float(0)))
		},
	},
	{
		Decl: "fun Long.toInt(): Int",
		Doc:  "Returns the same number, however wide.", Instruction: "move",
		Flow: builtin.Reads, Cost: builtin.Fixed, Body: returnReceiver,
	},
	{
		Decl: "fun Number.toInt(): Int",
		Doc:  "Drops any fraction. A Double past Int.MAX_VALUE or Int.MIN_VALUE gives that value, and NaN gives 0.",
		Flow: builtin.Reads, Cost: builtin.Fixed, Body: func(a args) val {
			if a.At(0).IsInt() {
				return a.At(0)
			}
			return value.OfInt(min(max(truncateToLong(a.Float(0)), math.MinInt32), math.MaxInt32))
		},
	},
	{
		Decl: "fun Int.toChar(): Char",
		Doc:  "Returns the character with this code.",
		Flow: builtin.Reads, Cost: builtin.Fixed, Body: func(a args) val {
			if uint64(a.Int(0)) > unicode.MaxRune {
				return value.OfChar(rune(uint16(a.Int(0))))
			}
			return value.OfChar(rune(a.Int(0)))
		},
	},
	{
		Decl: "fun Double.toBits(): Long",
		Doc:  "Returns the IEEE 754 bits.",
		Flow: builtin.Reads, Cost: builtin.Fixed, Body: func(a args) val { return value.OfInt(int64(floatBits(a.Float(0)))) },
	},
	{
		Decl: "static fun Double.fromBits(bits: Long): Double",
		Doc:  "Returns the number with these IEEE 754 bits.",
		Flow: builtin.Reads, Cost: builtin.Fixed, Body: func(a args) val { return value.OfFloat(math.Float64frombits(uint64(a.Int(0)))) },
	},
	{
		Decl: "infix fun Int.and(other: Int): Int",
		Doc:  "Keeps the bits that are set in both.", Instruction: "and",
		Flow: builtin.Reads, Cost: builtin.Fixed, Body: andBits,
	},
	{
		Decl: "infix fun Long.and(other: Long): Long",
		Doc:  "Keeps the bits that are set in both.", Instruction: "and",
		Flow: builtin.Reads, Cost: builtin.Fixed, Body: andBits,
	},
	{
		Decl: "infix fun Int.or(other: Int): Int",
		Doc:  "Keeps the bits that are set in either.", Instruction: "or",
		Flow: builtin.Reads, Cost: builtin.Fixed, Body: orBits,
	},
	{
		Decl: "infix fun Long.or(other: Long): Long",
		Doc:  "Keeps the bits that are set in either.", Instruction: "or",
		Flow: builtin.Reads, Cost: builtin.Fixed, Body: orBits,
	},
	{
		Decl: "infix fun Int.xor(other: Int): Int",
		Doc:  "Keeps the bits that differ.", Instruction: "xor",
		Flow: builtin.Reads, Cost: builtin.Fixed, Body: xorBits,
	},
	{
		Decl: "infix fun Long.xor(other: Long): Long",
		Doc:  "Keeps the bits that differ.", Instruction: "xor",
		Flow: builtin.Reads, Cost: builtin.Fixed, Body: xorBits,
	},
	{
		Decl: "infix fun Int.shl(bitCount: Int): Int",
		Doc:  "Shifts left within 32 bits.",
		Flow: builtin.Reads, Cost: builtin.Fixed, Body: func(a args) val { return ofBits32(bits32(a) << (a.Int(1) & 31)) },
	},
	{
		Decl: "infix fun Long.shl(bitCount: Int): Long",
		Doc:  "Shifts left within 64 bits.",
		Flow: builtin.Reads, Cost: builtin.Fixed, Body: func(a args) val { return value.OfInt(a.Int(0) << (a.Int(1) & 63)) },
	},
	{
		Decl: "infix fun Int.shr(bitCount: Int): Int",
		Doc:  "Shifts 32 bits right, keeping the sign.",
		Flow: builtin.Reads, Cost: builtin.Fixed, Body: func(a args) val { return value.OfInt(int64(int32(bits32(a)) >> (a.Int(1) & 31))) },
	},
	{
		Decl: "infix fun Long.shr(bitCount: Int): Long",
		Doc:  "Shifts 64 bits right, keeping the sign.",
		Flow: builtin.Reads, Cost: builtin.Fixed, Body: func(a args) val { return value.OfInt(a.Int(0) >> (a.Int(1) & 63)) },
	},
	{
		Decl: "infix fun Int.ushr(bitCount: Int): Int",
		Doc:  "Shifts 32 bits right, filling with zeros.",
		Flow: builtin.Reads, Cost: builtin.Fixed, Body: func(a args) val { return ofBits32(bits32(a) >> (a.Int(1) & 31)) },
	},
	{
		Decl: "infix fun Long.ushr(bitCount: Int): Long",
		Doc:  "Shifts 64 bits right, filling with zeros.",
		Flow: builtin.Reads, Cost: builtin.Fixed, Body: func(a args) val { return value.OfInt(int64(uint64(a.Int(0)) >> (a.Int(1) & 63))) },
	},
	{
		Decl: "fun Long.countOneBits(): Int",
		Doc:  "Counts the set bits among 64.",
		Flow: builtin.Reads, Cost: builtin.Fixed, Body: func(a args) val { return value.OfInt(bits.OnesCount64(uint64(a.Int(0)))) },
	},
	{
		Decl: "fun Long.countLeadingZeroBits(): Int",
		Doc:  "Counts the zeros above the highest set bit of 64.",
		Flow: builtin.Reads, Cost: builtin.Fixed, Body: func(a args) val { return value.OfInt(bits.LeadingZeros64(uint64(a.Int(0)))) },
	},
	{
		Decl: "fun Long.countTrailingZeroBits(): Int",
		Doc:  "Counts the zeros below the lowest set bit of 64.",
		Flow: builtin.Reads, Cost: builtin.Fixed, Body: func(a args) val { return value.OfInt(bits.TrailingZeros64(uint64(a.Int(0)))) },
	},
	{
		Decl: "private fun unsigned32(n: Int): Long",
		Doc:  "Reads 32 bits as a number that is not negative.",
		Flow: builtin.Reads, Cost: builtin.Fixed, Body: func(a args) val { return value.OfInt(int64(bits32(a))) },
	},
	{
		Decl: "static fun Integer.reverse(n: Int): Int",
		Doc:  "Reverses the order of 32 bits.",
		Flow: builtin.Reads, Cost: builtin.Fixed, Body: func(a args) val { return ofBits32(bits.Reverse32(bits32(a))) },
	},
	{
		Decl: "fun Long.toString(radix: Int): String",
		Doc:  "Writes the number in a base from 2 to 36.",
		Flow: builtin.Reads, Cost: digitsCost, Body: func(a args) val { return a.Text.New(strconv.FormatInt(a.Int(0), checkRadix(a, 1))) },
	},
	{
		Decl: "private fun unsignedText(n: Long, radix: Int): String",
		Doc:  "Writes 64 bits as a number that is not negative.",
		Flow: builtin.Reads, Cost: digitsCost, Body: func(a args) val { return a.Text.New(strconv.FormatUint(uint64(a.Int(0)), checkRadix(a, 1))) },
	},
	{
		Decl: "fun String.toLongOrNull(radix: Int = 10): Long?",
		Doc:  "Parses an integer of 64 bits, or returns null.",
		Flow: builtin.Reads, Cost: parseCost, Body: func(a args) val { return parseInteger(a, 64) },
	},
	{
		Decl: "fun String.toIntOrNull(radix: Int = 10): Int?",
		Doc:  "Parses an integer from Int.MIN_VALUE to Int.MAX_VALUE, or returns null.",
		Flow: builtin.Reads, Cost: parseCost, Body: func(a args) val { return parseInteger(a, 32) },
	},
	{
		Decl: "fun String.toDoubleOrNull(): Double?",
		Doc:  "Parses a number, or returns null.",
		Flow: builtin.ReadsSafely, Cost: builtin.Metered, Body: parseDouble,
	},
	{
		Decl: "static fun System.currentTimeMillis(): Long",
		Doc:  "Reads the clock, in milliseconds since 1970.",
		Flow: builtin.ReadsClock, Cost: fewOps, Body: func(a args) val { return value.OfInt(a.Env.Now().UnixMilli()) },
	},
	{
		Decl: "static fun System.nanoTime(): Long",
		Doc:  "Reads the clock, in nanoseconds.",
		Flow: builtin.ReadsClock, Cost: fewOps, Body: func(a args) val { return value.OfInt(a.Env.Now().UnixNano()) },
	},
}

func toDouble(a args) val {
	if a.At(0).IsInt() {
		return value.OfRounded(a.Int(0))
	}
	return checkKind(value.Float, a.At(0))
}

func andBits(a args) val { return value.OfInt(a.Int(0) & a.Int(1)) }
func orBits(a args) val  { return value.OfInt(a.Int(0) | a.Int(1)) }
func xorBits(a args) val { return value.OfInt(a.Int(0) ^ a.Int(1)) }

func digitsCost(args) builtin.Cost  { return builtin.Ops(16) }
func parseCost(a args) builtin.Cost { return builtin.Ops(8 + len(a.Str(0))>>2) }

func numberAsFloat(v val) float64 {
	if v.IsInt() {
		return float64(v.Int())
	}
	return checkKind(value.Float, v).Float()
}

// floatBits gives every NaN the one pattern that the JVM uses.
func floatBits(f float64) uint64 {
	if math.IsNaN(f) {
		return 0x7FF8 << 48
	}
	return math.Float64bits(f)
}

// truncateToLong is Kotlin's Double.toLong: it clamps, and NaN gives 0.
func truncateToLong(f float64) int64 {
	switch {
	case math.IsNaN(f):
		return 0
	case f >= math.MaxInt64:
		return math.MaxInt64
	case f <= math.MinInt64:
		return math.MinInt64
	}
	return int64(f)
}

func fitsInt32(n int64) bool { return n == int64(int32(n)) }

// bits32 returns the receiver of one of Int's bit operations. An Int may hold 64 bits here, so it throws if it does.
func bits32(a args) uint32 {
	if !fitsInt32(a.Int(0)) {
		a.Throw(builtin.Arithmetic, "%d does not fit in the 32 bits of an Int's bit operation; call toLong() on it first", a.Int(0))
	}
	return uint32(a.Int(0))
}

func ofBits32(n uint32) val { return value.OfInt(int64(int32(n))) }

func checkRadix(a args, i int) int {
	if a.Int(i) < 2 || a.Int(i) > 36 {
		a.Throw(builtin.IllegalArgument, "radix %d was not in valid range 2..36", a.Int(i))
	}
	return int(a.Int(i))
}

func parseInteger(a args, width int) val {
	n, err := strconv.ParseInt(a.Str(0), checkRadix(a, 1), width)
	if err != nil {
		return value.NullValue()
	}
	return value.OfInt(n)
}

// parseDouble takes Java's forms: spaces around and a suffix of f or d, but not Go's "inf", "nan" or underscores.
func parseDouble(a args) val {
	const alwaysQuickBelow, slowParseCost = 20, 4000
	a.Work(8 + len(a.Str(0))>>2)
	s := strings.TrimFunc(a.Str(0), func(c rune) bool { return c <= ' ' })
	if len(s) >= alwaysQuickBelow || strings.Contains(s, "-3") {
		a.Work(slowParseCost) // long digits and subnormal numbers can take strconv's exact path
	}
	if word := strings.TrimLeft(s, "+-"); word != "NaN" && word != "Infinity" {
		if s != "" && strings.IndexByte("fFdD", s[len(s)-1]) >= 0 {
			s = s[:len(s)-1]
		}
		if strings.ContainsAny(s, "_nN") {
			return value.NullValue()
		}
	}
	f, err := strconv.ParseFloat(s, 64)
	if err != nil && !math.IsInf(f, 0) {
		return value.NullValue()
	}
	return value.OfFloat(f)
}
