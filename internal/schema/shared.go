package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/autolang/autolang/internal/wire"
)

// Shared is an OpenAPI document, whose schemas many functions share. Each is read once for
// requests and once for responses, however many refer to it. It is not safe for concurrent use.
type Shared struct {
	root       *unread
	resolved   map[string]any
	components map[string]string // the reference of each named schema, by the spelling of its name

	requests, responses *reader
	stepsLeft           int
}

// maxNesting bounds a chain of classes that each hold the next. What is past it is dynamic.
const maxNesting = 500

// maxReferences bounds the references of a document, and so the depth of any walk from class to class.
const maxReferences = 50_000

const componentPrefix = "#/components/schemas/"

// NewShared takes the text of a JSON object.
func NewShared(text []byte) (*Shared, error) {
	const leastSteps = 500_000
	var members map[string]*unread
	var compact bytes.Buffer
	if json.Compact(&compact, text) == nil { // or else the error will give the line
		text = bytes.Clone(compact.Bytes()) // a third of a large document can be indentation, and the text is the most that is held
	}
	if err := Unmarshal(text, &members); err != nil {
		return nil, err
	}
	d := &Shared{root: &unread{text: text}, resolved: map[string]any{}, components: map[string]string{}, stepsLeft: leastSteps + len(text)}
	d.root.setMembers(members)
	d.requests = &reader{shared: d, omits: "readOnly", records: map[string]*body{}}
	d.responses = &reader{shared: d, omits: "writeOnly", records: map[string]*body{}}
	for _, name := range slices.Backward(d.Keys("components", "schemas")) {
		d.components[spelling(name)] = componentPrefix + name
	}
	return d, nil
}

// Keys returns, in order, the keys of the object at a path, without decoding its members.
func (d *Shared) Keys(path ...string) []string { return slices.Sorted(maps.Keys(d.membersAt(path))) }

// Member returns the value at a path of at least one key, or nil. It is decoded anew, so that the document does not keep it.
func (d *Shared) Member(path ...string) any {
	last := len(path) - 1
	member := d.membersAt(path[:last])[path[last]]
	if text, isUnread := member.(*unread); isUnread {
		return (&unread{text: text.text}).decoded()
	}
	return member
}

func (d *Shared) membersAt(path []string) node {
	members := d.root.members
	for _, key := range path {
		text, isUnread := members[key].(*unread)
		if !isUnread || text.text[0] != '{' {
			return nil
		}
		members = as[node](text.opened(0))
	}
	return members
}

// Resolve returns what a reference within the document leads to, or nil.
func (d *Shared) Resolve(ref string) any {
	target, known := d.resolved[ref]
	if !known {
		target = resolve(d.root, ref)
		d.resolved[ref] = target
		if len(d.resolved) > maxReferences {
			d.stepsLeft = -1
		}
	}
	return target
}

// Spend counts work on the document, and reports whether that is still in proportion to its size.
func (d *Shared) Spend(steps int) bool {
	d.stepsLeft = max(d.stepsLeft-steps, -1)
	return d.stepsLeft >= 0
}

// Err says whether the document has taken too much work.
func (d *Shared) Err() error {
	switch {
	case len(d.resolved) > maxReferences:
		return fmt.Errorf("it refers to over %d different parts of itself", maxReferences)
	case d.stepsLeft < 0:
		return errors.New("its references expand to far more than its own size")
	}
	return nil
}

// step also counts the text that a schema adds to a declaration, each time that it is used.
func (d *Shared) step(n node) bool {
	const bytesPerStep = 64
	text := len(as[string](n["description"])) + len(as[string](n["title"])) + len(as[string](n["pattern"]))
	for key := range as[node](n["properties"]) {
		text += bytesPerStep + len(key)
	}
	return d.Spend(1 + len(n)/4 + len(as[[]any](n["enum"])) + len(as[[]any](n["required"])) + text/bytesPerStep)
}

// startSchema gives the next schema the whole of maxSteps.
func (d *Shared) startSchema() { d.requests.steps, d.responses.steps = 0, 0 }

// spelling returns what the names that would make one class name have in common.
func spelling(name string) string {
	return wire.Fold(strings.ReplaceAll(strings.ReplaceAll(name, " ", ""), ".", ""))
}

func componentName(ref string) (string, bool) {
	name, ok := strings.CutPrefix(ref, componentPrefix)
	return name, ok && !strings.Contains(name, "/")
}
