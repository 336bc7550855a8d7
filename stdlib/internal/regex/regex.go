// Package regex runs Java's regular expressions on Go's regexp.
//
// A pattern is measured before it is compiled. Text is fed to it through a reader that pays for
// each character, so a search can be cancelled, and one that reads text again pays again.
package regex

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"regexp/syntax"
	"unicode/utf8"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/value"
)

// The limits of a pattern.
const (
	maxLength = 10_000 // bytes as written
	maxSteps  = 10_000 // with its repeats written out
	maxGroups = 200
	maxWork   = 1_000_000
	maxCached = 64
)

// form is one of the ways in which a pattern is compiled.
type form int

const (
	anywhere  form = iota
	afterChar      // it first skips a character, which ^ and \b need to see
	entire         // it must match all of the text
	numForms  = iota
)

// Regex is a pattern. Each form of it is compiled on first use, so it belongs to one run.
type Regex struct {
	Source  value.Value
	Options Options

	translation
	steps, classBytes int
	forms             [numForms]*regexp.Regexp
}

// Vet returns what is wrong with a pattern, or nil. Its time is linear in the pattern's length.
func Vet(source string, options Options) *Problem {
	re, problem := prepare(source, options)
	if problem != nil || re.work > 100*len(source)+5000 {
		return problem
	}
	return re.measure()
}

func tooLarge(what string, limit int) *Problem {
	return &Problem{Message: fmt.Sprintf("a regular expression cannot have more than %d %s", limit, what), Hint: "split it up, or use + or * and check the length yourself"}
}

// prepare translates a pattern and checks the limits that need no parse.
func prepare(source string, options Options) (*Regex, *Problem) {
	if len(source) > maxLength {
		return nil, tooLarge("bytes", maxLength)
	}
	t, problem := translate(source, options, false)
	switch {
	case problem != nil:
		return nil, problem
	case len(t.groups)+len(t.endGroups) > maxGroups:
		return nil, tooLarge("groups", maxGroups)
	case t.work > maxWork:
		return nil, &Problem{Message: "a regular expression has too many large classes", Hint: "split it up"}
	}
	return &Regex{Options: options, translation: t}, nil
}

// measure parses the translation, to count the steps that it compiles to.
func (re *Regex) measure() *Problem {
	tree, err := syntax.Parse(string(re.text), syntax.Perl)
	if err != nil {
		return problemOf(err)
	}
	re.count(tree, 1)
	if re.steps > maxSteps {
		return tooLarge("steps once its repeats are written out", maxSteps)
	}
	return nil
}

func problemOf(err error) *Problem {
	var wrong *syntax.Error
	if !errors.As(err, &wrong) {
		return &Problem{Message: err.Error()}
	}
	if wrong.Code == syntax.ErrInvalidRepeatSize {
		return &Problem{Message: "invalid repeat count " + wrong.Expr, Hint: "the smaller count comes first, and neither may pass 1000"}
	}
	return &Problem{Message: "bad regular expression: " + wrong.Code.String()}
}

// count adds up the instructions of tree. The parser has bounded its depth and the product of its repeats.
func (re *Regex) count(tree *syntax.Regexp, copies int) {
	switch tree.Op {
	case syntax.OpLiteral:
		re.steps += copies * len(tree.Rune)
	case syntax.OpRepeat:
		re.steps += copies * max(tree.Max-tree.Min, 1)
		copies *= max(tree.Min, tree.Max, 1)
	case syntax.OpCapture, syntax.OpAlternate:
		re.steps += copies * (len(tree.Sub) + 1)
	case syntax.OpConcat:
	default:
		re.steps += copies
		re.classBytes += copies * 8 * len(tree.Rune)
	}
	for _, sub := range tree.Sub {
		re.count(sub, copies)
	}
}

// Compile returns a Regex, or throws PatternSyntaxException. A run pays for a pattern once while it stays cached.
func Compile(r *builtin.Run, source value.Value, options Options) value.Value {
	r.Work(4 + len(source.Str())>>4)
	if cached, ok := r.Patterns[source.Str()]; ok && value.As[*Regex](cached).Options == options {
		return cached
	}
	r.Work(20 * min(len(source.Str()), maxLength))
	re, problem := prepare(source.Str(), options)
	if problem == nil {
		r.Work(re.parseCost())
		problem = re.measure()
	}
	throwIf(r, problem)
	re.Source = source
	r.Alloc(re.Size())
	if r.Patterns == nil || len(r.Patterns) == maxCached {
		r.Patterns = map[string]value.Value{}
	}
	compiled := value.OfNative(re)
	r.Patterns[source.Str()] = compiled
	return compiled
}

func throwIf(r *builtin.Run, problem *Problem) {
	if problem != nil {
		r.Throw("PatternSyntaxException", "%s", problem.Message)
	}
}

func (re *Regex) parseCost() int { return 100 + re.work + 20*len(re.text) }

// formBytes is the memory of one compiled form, and of the threads that run it.
func (re *Regex) formBytes() int {
	return 512 + re.classBytes + re.steps*(200+32*(len(re.groups)+len(re.endGroups)))
}

func (re *Regex) compiled(r *builtin.Run, f form) *regexp.Regexp {
	if re.forms[f] != nil {
		return re.forms[f]
	}
	r.Pay(builtin.Bytes(re.formBytes()).Plus(builtin.Ops(2*re.parseCost() + 30*re.steps)))
	text := string(re.text)
	switch f {
	case afterChar:
		text = `(?s:.)(` + text + `)`
	case entire:
		t, _ := translate(re.Source.Str(), re.Options, true) // it has passed once
		text = `\A(?:` + string(t.text) + `)\z`
	}
	compiled, err := regexp.Compile(text)
	if err != nil {
		throwIf(r, problemOf(err))
	}
	re.forms[f] = compiled
	return compiled
}

// charCost is the most that a character of text can cost: every step may have a thread, which copies its groups.
func (re *Regex) charCost() int { return 4 + re.steps + re.steps*(len(re.groups)+len(re.endGroups))/16 }

// Test reports whether the pattern matches all of text, or else any part of it.
func (re *Regex) Test(r *builtin.Run, text string, all bool) bool {
	const paidAtOnce = 2000
	f := anywhere
	if all {
		f = entire
	}
	compiled := re.compiled(r, f)
	if cost := int64(len(text)+2) * int64(re.charCost()); cost < paidAtOnce {
		r.Work(int(cost))
		return compiled.MatchString(text)
	}
	return compiled.MatchReader(re.reader(r, text))
}

// meteredReader pays for each character before the matcher gets it.
type meteredReader struct {
	run  *builtin.Run
	text string
	cost int
}

func (re *Regex) reader(r *builtin.Run, text string) *meteredReader {
	r.Work(10 + re.charCost())
	return &meteredReader{r, text, re.charCost()}
}

func (p *meteredReader) ReadRune() (c rune, size int, err error) {
	if p.text == "" {
		return 0, 0, io.EOF
	}
	p.run.Work(p.cost)
	c, size = utf8.DecodeRuneInString(p.text)
	p.text = p.text[size:]
	return c, size, nil
}

// TypeName makes a Regex native data.
func (re *Regex) TypeName() string { return "Regex" }

// Size counts the forms compiled so far.
func (re *Regex) Size() int {
	size := 200 + cap(re.text) + 64*len(re.groups)
	for _, compiled := range re.forms {
		if compiled != nil {
			size += re.formBytes()
		}
	}
	return size
}

// Held returns the pattern as it was written.
func (re *Regex) Held() []value.Value { return []value.Value{re.Source} }

// AppendTo prints the pattern.
func (re *Regex) AppendTo(r *builtin.Run, b []byte) []byte { return r.Text.Append(b, re.Source.Str()) }
