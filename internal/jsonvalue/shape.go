package jsonvalue

import (
	"fmt"
	"strings"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/value"
)

// shape is what all the values at one path have in common. The elements of an array share a path.
type shape struct {
	count, objects int // of the values seen, and of those that were objects
	kinds          uint16
	longest        int // of the arrays
	elements       *shape
	keys           []string
	members        map[string]*shape
	hasMoreKeys    bool
}

// Shape describes a value in a few lines: one for each place that has objects, the outermost first.
func (j *JSON) Shape(r *builtin.Run) value.Value {
	const mostLines = 20
	root := new(shape)
	root.add(r, j.Tree(r))
	w := shapeWriter{run: r}
	var lines []string
	if text := w.typeOf(root, "$"+j.path.text(r)); root.objects == 0 {
		lines = append(lines, "$"+j.path.text(r)+": "+text)
	}
	for i := 0; i < len(w.objects); i++ {
		if len(lines) == mostLines {
			lines = append(lines, "…")
			break
		}
		lines = append(lines, w.line(w.objects[i]))
	}
	return value.OfString(strings.Join(lines, "\n"))
}

func (s *shape) add(r *builtin.Run, tree value.Value) {
	const shapeSize = 160
	if s.count == 0 {
		r.Pay(builtin.Cost{Ops: 30, Bytes: shapeSize})
	}
	r.Work(3)
	r.Descend()
	s.count++
	s.kinds |= 1 << tree.Kind()
	switch tree.Kind() {
	case value.List:
		s.longest = max(s.longest, len(tree.List().Items))
		for _, item := range tree.List().Items {
			if s.elements == nil {
				s.elements = new(shape)
			}
			s.elements.add(r, item)
		}
	case value.Map:
		s.objects++
		for key, item := range tree.Table().All {
			r.Work(4)
			if member := s.member(shortKey(key.Str())); member != nil {
				member.add(r, item)
			}
		}
	}
	r.Ascend()
}

// member returns the shape under a key, or nil once there are too many keys to list.
func (s *shape) member(key string) *shape {
	switch {
	case s.members[key] != nil:
	case len(s.keys) == mostKeys:
		s.hasMoreKeys = true
	default:
		if s.members == nil {
			s.members = map[string]*shape{}
		}
		s.keys, s.members[key] = append(s.keys, key), new(shape)
	}
	return s.members[key]
}

// shapeWriter names types, and queues the objects among them for lines of their own.
type shapeWriter struct {
	run     *builtin.Run
	objects []placedShape
}

type placedShape struct {
	*shape
	path string
}

func (s *shape) has(kind value.Kind) bool { return s.kinds>>kind&1 != 0 }

func (w *shapeWriter) typeOf(s *shape, path string) string {
	w.run.Pay(builtin.Cost{Ops: 40, Bytes: int64(64 + 2*len(path))})
	var names []string
	switch {
	case s.has(value.Native):
		names = append(names, "Double")
	case s.has(value.Int):
		names = append(names, "Int")
	}
	for _, kind := range [...]value.Kind{value.String, value.Bool} {
		if s.has(kind) {
			names = append(names, kind.String())
		}
	}
	if s.has(value.Map) {
		names, w.objects = append(names, "{…}"), append(w.objects, placedShape{s, path})
	}
	if s.has(value.List) {
		names = append(names, w.arrayOf(s, path))
	}
	switch text := strings.Join(names, "|"); {
	case text == "":
		return "null"
	case s.has(value.Null):
		return text + "?"
	default:
		return text
	}
}

func (w *shapeWriter) arrayOf(s *shape, path string) string {
	const mostNested = 4
	switch {
	case s.elements == nil:
		return "[]"
	case strings.HasSuffix(path, strings.Repeat("[]", mostNested)):
		return "[…]"
	case s.count == 1:
		return fmt.Sprintf("[%d × %s]", s.longest, w.typeOf(s.elements, path+"[]"))
	}
	return "[" + w.typeOf(s.elements, path+"[]") + "]"
}

func (w *shapeWriter) line(s placedShape) string {
	var members []string
	for _, key := range s.keys {
		member := s.members[key]
		if member.count < s.objects { // a key that is missing reads as null
			member.kinds |= 1 << value.Null
		}
		members = append(members, key+": "+w.typeOf(member, s.path+"."+key))
	}
	if s.hasMoreKeys {
		members = append(members, "…")
	}
	return s.path + ": {" + strings.Join(members, ", ") + "}"
}
