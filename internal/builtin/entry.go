package builtin

import "strings"

// Entry is one declaration of the standard library.
type Entry struct {
	Family string
	Text   string
	Doc    string
	Func   *Func // nil if it is written in the language
}

// Traits returns the traits of the declaration itself, not of its members. An unknown one is reported when the entry is parsed.
func (e *Entry) Traits() Traits {
	if e.Func != nil {
		return e.Func.Traits
	}
	line, _ := e.split()
	traits, _ := parseTraits(line)
	return traits
}

// split returns the line that lists the entry's traits, if it has one, and the declaration.
func (e *Entry) split() (traits, declaration string) {
	if !strings.HasPrefix(e.Text, traitsPrefix) {
		return "", e.Text
	}
	traits, declaration, _ = strings.Cut(e.Text, "\n")
	return traits, declaration
}

// Heading is what the first words of an entry say. With it, the whole library can be indexed without being parsed.
type Heading struct {
	Name string
	// On is the first name of the receiver's type, or of the class that a static is added to.
	// It is "(" for a function type, and empty if there is none.
	On      string
	IsType  bool
	IsAlias bool
}

// Heading reads an entry's first words.
func (e *Entry) Heading() (h Heading) {
	_, text := e.split()
	depth := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == ' ':
		case isWordByte[c]:
			start, end := i, i+1
			for end < len(text) && isWordByte[text[end]] {
				end++
			}
			i = end - 1
			if depth > 0 {
				continue
			}
			h.Name = text[start:end]
			if h.IsType {
				return h
			}
			h.IsAlias = h.Name == "typealias"
			h.IsType = h.IsAlias || h.Name == "class" || h.Name == "interface" || h.Name == "object"
		case c == '<':
			depth++
		case c == '(' && (depth > 0 || text[i-1] == ' '):
			depth++
			if depth == 1 {
				h.Name = "("
			}
		case c == '>' && text[i-1] != '-' || c == ')':
			depth--
		case depth > 0:
		case c == '(' || c == ':' || c == '=':
			return h
		case c == '.' && h.On == "":
			h.On = h.Name
		}
	}
	return h
}

var isWordByte = func() (table [256]bool) {
	for c := range table {
		table[c] = c == '_' || c|' ' >= 'a' && c|' ' <= 'z' || c >= '0' && c <= '9'
	}
	return table
}()
