package stdlib

import (
	"math"
	"math/bits"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/value"
)

var randomFuncs = []builtin.Func{
	{
		Decl: "fun Random(seed: Long): Random",
		Doc:  "Returns a generator that gives the same numbers as Kotlin's with this seed.",
		Cost: generatorCost, Body: func(a args) val { return value.OfNative(seededGenerator(a.Int(0))) },
	},
	{
		Decl: "static val Random.Default: Random",
		Doc:  "The generator of the run.",
		Cost: generatorCost, Body: func(a args) val { return value.OfNative(&generator{}) },
	},
	{
		Decl: "fun Random.nextBits(bitCount: Int): Int",
		Doc:  "Returns a number made of up to 32 random bits.",
		Cost: fewOps, Body: func(a args) val { return ofBits32(drawFrom(a).bits(int(min(max(a.Int(1), 0), 32)))) },
	},
	{
		Decl: "fun Random.nextLong(): Long",
		Doc:  "Returns any Long.",
		Cost: fewOps, Body: func(a args) val { return value.OfInt(drawFrom(a).long()) },
	},
	{
		Decl: "fun Random.nextInt(from: Int, until: Int): Int",
		Doc:  "Returns an integer that is at least from and less than until.",
		Cost: fewOps, Body: func(a args) val {
			from, until := randomBounds(a)
			if !fitsInt32(from) || !fitsInt32(until-1) {
				return value.OfInt(drawFrom(a).longBetween(from, until))
			}
			return value.OfInt(drawFrom(a).intBetween(from, until))
		},
	},
	{
		Decl: "fun Random.nextLong(from: Long, until: Long): Long",
		Doc:  "Returns an integer that is at least from and less than until.",
		Cost: fewOps, Body: func(a args) val { return value.OfInt(drawFrom(a).longBetween(randomBounds(a))) },
	},
	{
		Decl: "fun Random.nextDouble(): Double",
		Doc:  "Returns a number that is at least 0 and less than 1.",
		Cost: fewOps, Body: func(a args) val {
			d := drawFrom(a)
			return value.OfFloat(float64(uint64(d.bits(26))<<27+uint64(d.bits(27))) / (1 << 53))
		},
	},
}

// generator is Marsaglia's xorwow, which Kotlin uses. One that is not seeded draws from the run.
type generator struct {
	state  [5]uint32
	addend uint32
	seeded bool
}

func (*generator) TypeName() string { return "Random" }
func (*generator) Size() int        { return 32 }

func generatorCost(args) builtin.Cost { return builtin.Cost{Ops: 40, Bytes: 64} }

func seededGenerator(seed int64) *generator {
	const discarded = 64
	low, high := uint32(seed), uint32(seed>>32)
	g := &generator{state: [5]uint32{low, high, 0, 0, ^low}, addend: low<<10 ^ high>>4, seeded: true}
	for range discarded {
		g.advance()
	}
	return g
}

func (g *generator) advance() uint32 {
	s := &g.state
	t := s[0] ^ s[0]>>2
	*s = [5]uint32{s[1], s[2], s[3], s[4], t ^ t<<1 ^ s[4] ^ s[4]<<4}
	g.addend += 362437
	return s[4] + g.addend
}

// draw turns random words into numbers. It uses as many words as Kotlin does, so seeded runs stay in step.
type draw struct {
	run    *builtin.Run
	source *generator
}

func drawFrom(a args) draw { return draw{a.Run, value.As[*generator](a.At(0))} }

func randomBounds(a args) (from, until int64) {
	if a.Int(2) <= a.Int(1) {
		a.Throw(builtin.IllegalArgument, "Random range is empty: [%d, %d).", a.Int(1), a.Int(2))
	}
	return a.Int(1), a.Int(2)
}

func (d draw) bits(count int) uint32 {
	if d.source.seeded {
		return d.source.advance() >> (32 - count)
	}
	return d.run.Env.Random().Uint32() >> (32 - count)
}

func (d draw) long() int64 { return int64(d.bits(32))<<32 + int64(int32(d.bits(32))) }

func (d draw) intBetween(from, until int64) int64 {
	span := until - from
	if span&-span == span && span <= 1<<31 {
		return from + int64(d.bits(bits.TrailingZeros64(uint64(span))))
	}
	for {
		word := d.bits(32)
		if span > math.MaxInt32 {
			if n := int64(int32(word)); n >= from && n < until {
				return n
			}
		} else if n := int64(word >> 1); n-n%span+span-1 <= math.MaxInt32 {
			return from + n%span
		}
	}
}

func (d draw) longBetween(from, until int64) int64 {
	span := until - from
	if width := bits.TrailingZeros64(uint64(span)); span > 0 && span&-span == span {
		if width <= 32 {
			return from + int64(d.bits(width))
		}
		return from + int64(d.bits(width-32))<<32 + int64(d.bits(32))
	}
	for {
		word := d.long()
		if span < 0 {
			if word >= from && word < until {
				return word
			}
		} else if n := int64(uint64(word) >> 1); n-n%span+(span-1) >= 0 {
			return from + n%span
		}
	}
}
