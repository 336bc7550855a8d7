// Package regex runs Java's regular expressions.
//
// A pattern is translated for regexp/syntax to parse, measured, and compiled for a backtracker that pays for each step.
// If Go's regexp can run the pattern too, it takes over any search whose steps stop being linear in the text.
package regex

import (
	"errors"
	"fmt"
	"regexp/syntax"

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

// Regex is a pattern. It keeps the state of a search, so it belongs to one run.
type Regex struct {
	Source  value.Value
	Options Options

	translation
	steps, sets, classBytes int
	backtracker             backtracker
	forms                   [numForms]*linearForm
}

// Vet returns what is wrong with a pattern, or nil. Its time is linear in the pattern's length.
func Vet(source string, options Options) *Problem {
	re, problem := prepare(source, options)
	if problem != nil || re.work > 100*len(source)+5000 {
		return problem
	}
	_, problem = re.measure()
	return problem
}

func tooLarge(what string, limit int) *Problem {
	return &Problem{Message: fmt.Sprintf("a regular expression cannot have more than %d %s", limit, what), Hint: "split it up, or use + or * and check the length yourself"}
}

// prepare translates a pattern and checks the limits that need no parse.
func prepare(source string, options Options) (*Regex, *Problem) {
	if len(source) > maxLength {
		return nil, tooLarge("bytes", maxLength)
	}
	t, problem := translate(source, options, forBacktracker)
	switch {
	case problem != nil:
		return nil, problem
	case t.groups > maxGroups:
		return nil, tooLarge("groups", maxGroups)
	case t.work > maxWork:
		return nil, &Problem{Message: "a regular expression has too many large classes", Hint: "split it up"}
	}
	return &Regex{Options: options, translation: t}, nil
}

// measure parses the translation, to count the steps that it compiles to.
func (re *Regex) measure() (*syntax.Regexp, *Problem) {
	tree, err := syntax.Parse(string(re.text), syntax.Perl)
	if err != nil {
		return nil, problemOf(err)
	}
	re.count(tree, 1)
	if re.steps > maxSteps {
		return nil, tooLarge("steps once its repeats are written out", maxSteps)
	}
	return tree, nil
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
		re.sets++
		if tree.Flags&syntax.FoldCase != 0 {
			re.sets += copies * len(tree.Rune)
		}
	case syntax.OpRepeat:
		re.steps += copies * max(tree.Max-tree.Min, 1)
		copies *= max(tree.Min, tree.Max, 1)
	case syntax.OpCapture, syntax.OpAlternate:
		if tree.Op == syntax.OpCapture && tree.Name[0] == markAnchor {
			re.steps += copies
			return
		}
		re.steps += copies * (len(tree.Sub) + 1)
	case syntax.OpConcat:
	default:
		re.steps += copies
		re.sets++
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
	throwIf(r, problem)
	r.Work(re.parseCost())
	tree, problem := re.measure()
	throwIf(r, problem)
	r.Pay(builtin.Bytes(re.Size()).Plus(builtin.Ops(re.parseCost() + 10*re.steps)))
	re.Source, re.backtracker.program = source, compileProgram(tree, &re.translation)
	re.backtracker.slots = make([]int, re.backtracker.slotCount)
	if !re.needsBacktracking {
		re.backtracker.allowance = int64((ticksPerOp + 1) / 2 * re.charCost()) // about half of what RE2 would be charged
	}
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

// find returns the byte offsets of the groups of the first match at or after from, or nil. They are good until the next search.
// With all, the match must be the whole text. searchStart is where the match before it ended.
func (re *Regex) find(r *builtin.Run, text string, searchStart, from int, all bool) []int {
	const worthKeeping = 64
	b := &re.backtracker
	b.run, b.text, b.searchStart, b.entire = r, text, searchStart, all
	found := b.find(from)
	b.run, b.text = nil, ""
	if cap(b.stack) > worthKeeping {
		r.Release(choiceSize * cap(b.stack))
		b.stack = nil
	}
	switch {
	case found:
		return b.slots[:2*(re.groups+1)]
	case b.gaveUp:
		return re.findLinear(r, text, from, all)
	}
	return nil
}

// Test reports whether the pattern matches all of text, or else any part of it.
func (re *Regex) Test(r *builtin.Run, text string, all bool) bool {
	return re.find(r, text, 0, 0, all) != nil
}

// TypeName makes a Regex native data.
func (re *Regex) TypeName() string { return "Regex" }

// Size counts the forms compiled so far.
func (re *Regex) Size() int {
	size := 1500 + cap(re.text) + 64*re.groups + 160*re.steps + 300*re.sets + re.classBytes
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
