package jsonvalue

import (
	"encoding/json"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/value"
)

// MaxDepth is how deeply text may nest. It leaves room to print the result inside other values.
const MaxDepth = builtin.MaxNesting / 2

// parser builds script values directly, as encoding/json cannot be metered or keep the order of keys.
type parser struct {
	run        *builtin.Run
	text, rest string
	depth      int
}

// Parse returns text as a Json. A byte order mark is ignored, and of two equal keys the last wins.
func Parse(r *builtin.Run, text string) value.Value {
	r.Work(len(text) >> 2)
	text = strings.TrimPrefix(text, "\uFEFF")
	p := parser{run: r, text: text, rest: text}
	tree := p.value()
	p.skipSpace()
	if p.rest != "" {
		p.fail("the end of the text")
	}
	return wrap(r, at(tree, ""))
}

func (p *parser) fail(want string) {
	before, found := p.text[:len(p.text)-len(p.rest)], "the end"
	if c, size := utf8.DecodeRuneInString(p.rest); size > 0 {
		found = strconv.QuoteRune(c)
	}
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
	p.run.Throw(Exception, "invalid JSON at line %d, column %d: expected %s, found %s", strings.Count(before, "\n")+1, column, want, found)
}

func (p *parser) skipSpace() {
	for p.rest != "" && (p.rest[0] == ' ' || p.rest[0] == '\n' || p.rest[0] == '\t' || p.rest[0] == '\r') {
		p.rest = p.rest[1:]
	}
}

func (p *parser) take(token string) (found bool) {
	p.skipSpace()
	p.rest, found = strings.CutPrefix(p.rest, token)
	return found
}

func (p *parser) value() value.Value {
	p.run.Work(4)
	switch {
	case p.take("{"):
		table := builtin.NewTable(p.run, 0)
		p.items("}", func() {
			key := p.string()
			if !p.take(":") {
				p.fail("':'")
			}
			builtin.Put(p.run, table, key, p.value())
		})
		return value.OfMap(table)
	case p.take("["):
		list := builtin.NewList(p.run, 0)
		p.items("]", func() { builtin.AddItem(p.run, list, p.value()) })
		return value.OfList(list)
	case strings.HasPrefix(p.rest, `"`):
		return p.string()
	case p.take("true"):
		return value.OfBool(true)
	case p.take("false"):
		return value.OfBool(false)
	case p.take("null"):
		return value.NullValue()
	}
	return p.number()
}

func (p *parser) items(closer string, item func()) {
	p.depth++
	if p.depth > MaxDepth {
		p.run.Throw(Exception, "JSON cannot nest more than %d deep", MaxDepth)
	}
	if !p.take(closer) {
		item()
		for p.take(",") {
			item()
		}
		if !p.take(closer) {
			p.fail("',' or '" + closer + "'")
		}
	}
	p.depth--
}

func (p *parser) string() value.Value {
	p.skipSpace()
	if !strings.HasPrefix(p.rest, `"`) {
		p.fail("a key in double quotes")
	}
	end, escaped := 1, false
	for ; end < len(p.rest) && p.rest[end] != '"' && p.rest[end] >= ' '; end++ {
		if p.rest[end] == '\\' {
			end, escaped = end+1, true
		}
	}
	if end >= len(p.rest) || p.rest[end] != '"' {
		p.rest = p.rest[min(end, len(p.rest)):]
		p.fail("a closing quote")
	}
	p.run.Alloc(max(end, value.MinStringSize))
	text := p.rest[1:end]
	if !escaped && utf8.ValidString(text) {
		text = strings.Clone(text)
	} else {
		text = p.unescape(p.rest[:end+1])
	}
	p.rest = p.rest[end+1:]
	return value.OfString(text)
}

func (p *parser) unescape(quoted string) (text string) {
	p.run.Work(20 + len(quoted))
	if json.Unmarshal([]byte(quoted), &text) != nil {
		p.fail("a string with valid escapes")
	}
	return text
}

func (p *parser) number() value.Value {
	const longest = 1000
	head := p.rest[:min(len(p.rest), longest+1)]
	text := head[:len(head)-len(strings.TrimLeft(head, "+-.0123456789eE"))]
	p.run.Work(10 + len(text))
	if len(text) > longest {
		p.fail("a number of at most 1000 characters")
	}
	if !json.Valid([]byte(text)) {
		p.fail("a value")
	}
	p.rest = p.rest[len(text):]
	if !strings.ContainsAny(text, ".eE") {
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return value.OfInt(n)
		}
	}
	p.run.Alloc(48 + len(text))
	return value.OfNative(numeral(strings.Clone(text)))
}
