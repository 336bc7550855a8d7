package regex

import (
	"io"
	"regexp"
	"unicode/utf8"

	"github.com/autolang/autolang/internal/builtin"
)

// form is one of the ways in which a pattern is compiled for RE2.
type form int

const (
	anywhere  form = iota
	afterChar      // it first skips a character, which ^ and \b need to see
	entire         // it must match all of the text
	numForms  = iota
)

// linearForm is a pattern compiled by Go's regexp, which takes linear time whatever the pattern and the text.
type linearForm struct {
	*regexp.Regexp
	// isEnd says which of RE2's groups are empty ones that stand for a $. RE2 cannot look ahead,
	// so the line break after one is consumed, and the match is then cut back to the group.
	isEnd []bool
}

// formBytes is the memory of one compiled form, and of the threads that run it.
func (re *Regex) formBytes() int { return 512 + re.classBytes + re.steps*(200+32*re.linearGroups()) }

func (re *Regex) linearGroups() int { return re.groups + re.lineEnds }

func (re *Regex) linearForm(r *builtin.Run, f form) *linearForm {
	if re.forms[f] != nil {
		return re.forms[f]
	}
	r.Pay(builtin.Bytes(re.formBytes()).Plus(builtin.Ops(2*re.parseCost() + 30*re.steps)))
	target := forLinearSearch
	if f == entire {
		target = forLinearEntire
	}
	t, _ := translate(re.Source.Str(), re.Options, target) // it has passed once
	text := string(t.text)
	switch f {
	case afterChar:
		text = `(?s:.)(` + text + `)`
	case entire:
		text = `\A(?:` + text + `)\z`
	}
	compiled, err := regexp.Compile(text)
	if err != nil {
		throwIf(r, problemOf(err))
	}
	re.forms[f] = &linearForm{Regexp: compiled}
	for _, name := range compiled.SubexpNames() {
		re.forms[f].isEnd = append(re.forms[f].isEnd, name == lineEndGroup)
	}
	return re.forms[f]
}

// charCost is the most that a character of text can cost: every step may have a thread, which copies its groups.
func (re *Regex) charCost() int { return 4 + re.steps + re.steps*re.linearGroups()/16 }

// findLinear returns the offsets of the groups of the first match at or after the byte offset from, or nil.
func (re *Regex) findLinear(r *builtin.Run, text string, from int, all bool) (offsets []int) {
	f, base := anywhere, from
	if all {
		f = entire
	} else if from > 0 {
		_, size := utf8.DecodeLastRuneInString(text[:from])
		f, base = afterChar, from-size
	}
	compiled := re.linearForm(r, f)
	r.Work(10 + re.charCost())
	found, isEnd := compiled.FindReaderSubmatchIndex(&meteredReader{r, text[base:], re.charCost()}), compiled.isEnd
	if found == nil {
		return nil
	}
	if f == afterChar {
		found, isEnd = found[2:], isEnd[1:]
	}
	end := found[1]
	for group := range isEnd {
		if isEnd[group] && found[2*group] >= 0 {
			end = min(end, found[2*group])
		}
	}
	for i, offset := range found {
		if offset >= 0 {
			offset = base + min(offset, end)
		}
		if !isEnd[i/2] {
			offsets = append(offsets, offset)
		}
	}
	for len(offsets) < 2*(re.groups+1) { // RE2 leaves out a last group that is repeated no times
		offsets = append(offsets, -1)
	}
	return offsets
}

// meteredReader pays for each character before the matcher gets it, so that a search can be cancelled.
type meteredReader struct {
	run  *builtin.Run
	text string
	cost int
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
