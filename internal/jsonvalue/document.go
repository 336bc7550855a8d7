package jsonvalue

import (
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/value"
)

// document is JSON text that has been scanned. A value is built from it only when a script reads that.
type document struct {
	text      string
	tokens    []token
	hasSpaces bool // between its tokens
	// For each container that has been built or indexed. One that has been built is read from there, as a script may change it.
	built   []value.Value
	indexes [][]uint32 // the token of each item of an array
	indexed int        // how many items those have in all
	recent  *[recentTexts]value.Value
	self    value.Value // set once a Json holds the document
}

// token is a scalar or a key: its offsets in the text, with flags in end. A string ends at its closing quote.
//
// A container has two. The first has its offset, and the index of the token after all that is inside it.
// The second has how many items it has, and its place in built and indexes, counted from 1.
type token struct{ start, end uint32 }

const (
	tokenSize = 8

	needsDecoding = 1 << 31 // a string has an escape, or is not UTF-8
	isWide        = 1 << 30 // a string is not ASCII
	isNumeral     = 1 << 30 // a number is no Int
	offsetMask    = 1<<30 - 1
)

func (d *document) TypeName() string    { return "JSON text" }
func (d *document) Held() []value.Value { return d.built }
func (d *document) Size() int {
	return 128 + len(d.text) + tokenSize*cap(d.tokens) + 40*cap(d.built) + 4*d.indexed
}

// Node is a value in a document.
type Node struct {
	doc *document
	at  uint32 // its token
}

func (n Node) first() byte { return n.doc.text[n.doc.tokens[n.at].start] }

func (n Node) isContainer() bool { return n.first()|0x20 == '{' }

// Kind returns the kind of the value that it would be built as. That of a numeral is Native.
func (n Node) Kind() value.Kind {
	switch n.first() {
	case '{':
		return value.Map
	case '[':
		return value.List
	case '"':
		return value.String
	case 't', 'f':
		return value.Bool
	case 'n':
		return value.Null
	}
	if n.doc.tokens[n.at].end&isNumeral != 0 {
		return value.Native
	}
	return value.Int
}

// Len returns how many items or members a container has. A key that is repeated counts each time.
func (n Node) Len() int { return int(n.doc.tokens[n.at+1].start) }

func (n Node) next() Node {
	if n.isContainer() {
		return Node{n.doc, n.doc.tokens[n.at].end}
	}
	return Node{n.doc, n.at + 1}
}

// Items yields each item of an array.
func (n Node) Items(yield func(int, Node) bool) {
	item := Node{n.doc, n.at + 2}
	for i := range n.Len() {
		if !yield(i, item) {
			return
		}
		item = item.next()
	}
}

// Members yields each key of an object, with its value. Of two equal keys, the last wins.
func (n Node) Members(yield func(key, member Node) bool) {
	key := Node{n.doc, n.at + 2}
	for range n.Len() {
		member := Node{n.doc, key.at + 1}
		if !yield(key, member) {
			return
		}
		key = member.next()
	}
}

// Text returns the text of a string. It may be a part of the document's, so it must not be kept.
func (n Node) Text(r *builtin.Run) string {
	t := n.doc.tokens[n.at]
	if t.end&needsDecoding != 0 {
		return n.decoded(r)
	}
	return n.doc.text[t.start+1 : t.end&offsetMask]
}

func (n Node) decoded(r *builtin.Run) (text string) {
	t := n.doc.tokens[n.at]
	quoted := n.doc.text[t.start : t.end&offsetMask+1]
	r.Pay(builtin.Cost{Ops: int64(20 + len(quoted)), Bytes: 3 * int64(len(quoted))}) // a byte that is not UTF-8 becomes three
	_ = json.Unmarshal([]byte(quoted), &text)                                        // the scanner has checked it
	r.Release(3 * len(quoted))
	return text
}

// Int returns the value of an Int.
func (n Node) Int() (number int64) {
	t := n.doc.tokens[n.at]
	digits, isNegative := strings.CutPrefix(n.doc.text[t.start:t.end], "-")
	for i := range len(digits) {
		number = 10*number - int64(digits[i]-'0') // downwards, as the least Int has no opposite
	}
	if isNegative {
		return number
	}
	return -number
}

// Numeral returns the text of a number that is no Int. It is a part of the document's, so it must not be kept.
func (n Node) Numeral() string {
	t := n.doc.tokens[n.at]
	return n.doc.text[t.start : t.end&offsetMask]
}

// AppendDocument adds the whole text that n is in, without the spaces between its tokens.
func (n Node) AppendDocument(b []byte) []byte {
	text, copied, read := n.doc.text, 0, 0
	dropSpacesBefore := func(end int) {
		for ; read < end; read++ {
			if isSpace[text[read]] {
				b, copied = append(b, text[copied:read]...), read+1
			}
		}
	}
	for i := 0; n.doc.hasSpaces && i < len(n.doc.tokens); i++ {
		switch t := n.doc.tokens[i]; text[t.start] {
		case '{', '[':
			i++
		case '"':
			dropSpacesBefore(int(t.start))
			read = int(t.end & offsetMask)
		}
	}
	if n.doc.hasSpaces {
		dropSpacesBefore(len(text))
	}
	return append(b, text[copied:]...)
}

// Build pays for and returns the value as a tree, which holds nothing of the document.
func (n Node) Build(r *builtin.Run) value.Value {
	r.Work(2)
	switch n.Kind() {
	case value.Null:
		return value.NullValue()
	case value.Bool:
		return value.OfBool(n.first() == 't')
	case value.Int:
		return value.OfInt(n.Int())
	case value.Native:
		text := n.Numeral()
		r.Alloc(48 + len(text))
		return value.OfNative(numeral(strings.Clone(text)))
	case value.String:
		return n.buildString(r)
	}
	if tree := n.asBuilt(); tree.IsSet() {
		return tree
	}
	tree := n.buildContainer(r)
	if n.doc.self.IsSet() { // another Json may be at this place, and must see a change
		n.doc.built[n.place(r)] = tree
	}
	return tree
}

func (n Node) buildContainer(r *builtin.Run) value.Value {
	if n.Kind() == value.List {
		list := builtin.NewList(r, n.Len())
		for _, item := range n.Items {
			list.Items = append(list.Items, item.Build(r))
		}
		return value.OfList(list)
	}
	table := builtin.NewTable(r, n.Len())
	for key, member := range n.Members {
		builtin.Put(r, table, key.buildString(r), member.Build(r))
	}
	return value.OfMap(table)
}

// recentTexts is how many short strings a large document keeps, so that keys and labels are not copied again and again.
const recentTexts = 256

func (n Node) buildString(r *builtin.Run) value.Value {
	const longestShared, leastDocument = 24, 8 << 10
	d, flags, text := n.doc, n.doc.tokens[n.at].end, n.Text(r)
	r.Alloc(max(len(text), value.MinStringSize))
	switch {
	case flags&needsDecoding != 0:
		return value.OfString(text)
	case flags&isWide != 0:
		return value.OfCounted(strings.Clone(text), utf8.RuneCountInString(text))
	case len(text) > longestShared || text == "" || len(d.text) < leastDocument:
		return value.OfCounted(strings.Clone(text), len(text))
	case d.recent == nil:
		d.recent = new([recentTexts]value.Value)
	}
	hash := 0
	for i := range len(text) {
		hash = 31*hash + int(text[i])
	}
	recent := &d.recent[hash&(recentTexts-1)]
	if !recent.IsSet() || recent.Str() != text {
		*recent = value.OfCounted(strings.Clone(text), len(text))
	}
	return *recent
}

// asBuilt returns the tree of a container, or Unset if none is kept.
func (n Node) asBuilt() value.Value {
	if place := n.doc.tokens[n.at+1].end; place > 0 {
		return n.doc.built[place-1]
	}
	return value.Value{}
}

// place returns where a container is in built and indexes, and makes room for it there.
func (n Node) place(r *builtin.Run) int {
	d, second := n.doc, &n.doc.tokens[n.at+1]
	if second.end == 0 {
		r.Alloc(48)
		d.built, d.indexes = append(d.built, value.Value{}), append(d.indexes, nil)
		second.end = uint32(len(d.built))
	}
	return int(second.end - 1)
}

// item returns an item of an array that has it.
func (n Node) item(r *builtin.Run, index int) Node {
	const longestWalk = 8
	if index < longestWalk {
		item := Node{n.doc, n.at + 2}
		for range index {
			item = item.next()
		}
		return item
	}
	place := n.place(r)
	if n.doc.indexes[place] == nil {
		r.Pay(builtin.Cost{Ops: int64(n.Len()), Bytes: 4 * int64(n.Len())})
		tokens := make([]uint32, n.Len())
		for i, item := range n.Items {
			tokens[i] = item.at
		}
		n.doc.indexes[place], n.doc.indexed = tokens, n.doc.indexed+len(tokens)
	}
	return Node{n.doc, n.doc.indexes[place][index]}
}

// member returns the value of a key of an object.
func (n Node) member(r *builtin.Run, name string) (found Node, has bool) {
	r.Work(n.Len() / 3 * (1 + len(name)>>6))
	text, tokens := n.doc.text, n.doc.tokens
	for at, end := n.at+2, tokens[n.at].end; at < end; {
		key, member := tokens[at], Node{n.doc, at + 1}
		if key.end&needsDecoding == 0 && text[key.start+1:key.end&offsetMask] == name || key.end&needsDecoding != 0 && (Node{n.doc, at}).decoded(r) == name {
			found, has = member, true
		}
		at += 2
		if t := tokens[member.at]; text[t.start]|0x20 == '{' {
			at = t.end
		}
	}
	return found, has
}

// mayBeHeld settles whether a Json may hold the document, or must be built whole. A Json of one small part keeps all
// of a document, so only some of the memory limit is used in this way, or else text that could not be built.
func (d *document) mayBeHeld(r *builtin.Run) bool {
	const builtPerToken = 48 // about what a key or value of a table takes
	if d.self.IsSet() {
		return true
	}
	size, sizeIfBuilt := int64(d.Size()), builtPerToken*int64(len(d.tokens))
	if sizeIfBuilt < int64(len(d.text)) || size > r.HostDataBudget && sizeIfBuilt < r.MemoryLimit/2 {
		return false
	}
	r.HostDataBudget -= size
	d.self = value.OfNative(d)
	return true
}
