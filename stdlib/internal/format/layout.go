package format

import (
	"math"
	"strings"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/decimalvalue"
	"github.com/autolang/autolang/internal/value"
)

// Layout is the settings of a DecimalFormat.
type Layout struct {
	Prefix, Suffix, NegativePrefix, NegativeSuffix string
	MinWhole, MinFraction, MaxFraction, Group      int
	Percent                                        bool
}

// ParseLayout reads a pattern such as "$#,##0.00;($#,##0.00)".
func ParseLayout(r *builtin.Run, pattern string) Layout {
	r.Pay(builtin.Cost{Ops: int64(20 + len(pattern)), Bytes: int64(4 * len(pattern))})
	var l Layout
	var body, rest string
	l.Prefix, body, l.Suffix, rest = l.split(pattern)
	l.NegativePrefix, l.NegativeSuffix = "-"+l.Prefix, l.Suffix
	if rest != "" {
		l.NegativePrefix, _, l.NegativeSuffix, _ = l.split(rest)
	}
	whole, fraction, hasPoint := strings.Cut(body, ".")
	switch {
	case strings.HasPrefix(l.Suffix, "E0"):
		r.Throw(builtin.UnsupportedOperation, `DecimalFormat has no exponents; use "%%.2e".format(x)`)
	case strings.Contains(fraction, "."):
		r.Throw(builtin.IllegalArgument, `Multiple decimal separators in pattern "%.100s"`, pattern)
	case strings.Contains(fraction, ",") || strings.Contains(fraction, "#0") || strings.Contains(whole, "0#") || strings.HasSuffix(whole, ","):
		r.Throw(builtin.IllegalArgument, `Malformed pattern "%.100s"`, pattern)
	}
	l.MinWhole, l.MinFraction, l.MaxFraction = strings.Count(whole, "0"), strings.Count(fraction, "0"), len(fraction)
	if hasPoint && l.MinWhole+l.MinFraction == 0 { // Java reads "#.##" as "0.##", and ".##" as ".0#"
		l.MinWhole = min(len(whole), 1)
		if whole == "" {
			l.MinFraction = min(len(fraction), 1)
		}
	}
	if comma := strings.LastIndexByte(whole, ','); comma >= 0 {
		l.Group = len(whole) - comma - 1
	}
	return l
}

// split cuts one half of a pattern into its digits and the text around them, and notes a percent sign.
func (l *Layout) split(pattern string) (prefix, body, suffix, rest string) {
	var parts [3][]byte
	part, quoted := 0, false
	for i := 0; i < len(pattern) && rest == ""; i++ {
		switch c := pattern[i]; {
		case c == '\'' && !strings.HasPrefix(pattern[i+1:], "'"):
			quoted = !quoted
		case !quoted && c == ';':
			rest = pattern[i+1:]
		case !quoted && part < 2 && strings.IndexByte("#0,.", c) >= 0:
			part, parts[1] = 1, append(parts[1], c)
		default:
			if c == '\'' {
				i++
			}
			if part == 1 {
				part = 2
			}
			l.Percent = l.Percent || c == '%' && !quoted
			parts[part] = append(parts[part], c)
		}
	}
	return string(parts[0]), string(parts[1]), string(parts[2]), rest
}

// Format writes a number.
func (l *Layout) Format(r *builtin.Run, symbols Symbols, mode decimalvalue.Mode, v value.Value) value.Value {
	r.Work(30)
	if v.Kind() == value.Float {
		if l.Percent {
			v = value.OfFloat(v.Float() * 100)
		}
		if math.IsNaN(v.Float()) {
			return r.Text.New("NaN")
		}
		if math.IsInf(v.Float(), 0) {
			return l.surround(r, v.Float() < 0, "∞")
		}
	}
	d, ok := digitsOf(r, v)
	switch {
	case !ok:
		r.Throw(builtin.IllegalArgument, "Cannot format given Object as a Number")
	case v.Kind() != value.Float && l.Percent && len(d.text) > 0:
		d.point += 2
	case v.Kind() == value.Float && mode >= decimalvalue.HalfUp && len(d.text) == d.point+l.MaxFraction+1:
		// What prints as a tie may lie to either side of it, and unlike format this goes by the true value.
		r.Work(500)
		d = floatDigits(v.Float(), 60)
	}
	d = d.round(r, d.point+l.MaxFraction, mode)
	whole, fraction := l.MinWhole, max(len(d.text)-d.point, l.MinFraction)
	if fraction == 0 {
		whole = max(whole, 1)
	}
	return l.surround(r, d.negative, value.UnsafeString(d.fixed(r, whole, fraction, l.Group, symbols)))
}

func (l *Layout) surround(r *builtin.Run, negative bool, body string) value.Value {
	prefix, suffix := l.Prefix, l.Suffix
	if negative {
		prefix, suffix = l.NegativePrefix, l.NegativeSuffix
	}
	return r.Text.Finish(r.Text.Append(r.Text.Append(r.Text.Append(r.Text.Buffer(), prefix), body), suffix))
}

// TypeName makes a Layout native data.
func (l *Layout) TypeName() string { return "NumberLayout" }

// Size returns the bytes that it holds.
func (l *Layout) Size() int {
	return 112 + len(l.Prefix) + len(l.Suffix) + len(l.NegativePrefix) + len(l.NegativeSuffix)
}
