// Package jsonvalue is the Json class, and converts between JSON and script values.
// Everything pays as it goes, and a mistake throws JsonException.
package jsonvalue

import (
	"fmt"
	"strconv"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/value"
)

// Exception is the class of what this package throws.
const Exception = "JsonException"

// JSON is a place in a tree of null, Booleans, Ints, numerals, strings, lists, and maps with string keys.
type JSON struct {
	tree [1]value.Value // an array, so that Held need not allocate
	path string         // from the root, for messages
}

// numeral is a number that is not an Int, as it was written, so that a decimal loses nothing.
type numeral string

func (n numeral) TypeName() string { return "Double" }
func (n numeral) Size() int        { return 16 + len(n) }

func (n numeral) Equals(r *builtin.Run, other value.NativeData) bool {
	r.Work(len(n) >> 5)
	return other == n
}

func (n numeral) Hash(r *builtin.Run) uint64 {
	return builtin.Hash(r, value.OfCounted(string(n), len(n)))
}

func wrap(r *builtin.Run, tree value.Value, path string) value.Value {
	const longestPath = 200
	if len(path) > longestPath {
		path = fmt.Sprintf("%.*s…", longestPath, path)
	}
	r.Alloc(80 + len(path))
	return value.OfNative(&JSON{[1]value.Value{tree}, path})
}

// From returns any script value as a Json. Only what is already a Json is not copied.
func From(r *builtin.Run, v value.Value) value.Value {
	if v.Kind() == value.Native {
		if _, ok := v.Native().(*JSON); ok {
			return v
		}
	}
	return Parse(r, Encode(r, v, 0).Str())
}

// Tree returns the value at this place, which is shared with its parent.
func (j *JSON) Tree() value.Value { return j.tree[0] }

// Expect returns the value, or throws unless it is a map or list as wanted.
func (j *JSON) Expect(r *builtin.Run, kind value.Kind) value.Value {
	if j.Tree().Kind() != kind {
		r.Throw(Exception, "$%s: expected %s, found %s", j.path, kindName(kind), kindName(j.Tree().Kind()))
	}
	return j.Tree()
}

// Member returns the Json under a key. It is a JSON null if the key is missing, or j is null.
func (j *JSON) Member(r *builtin.Run, key value.Value) value.Value {
	member := value.NullValue()
	if !j.Tree().IsNull() {
		if found := builtin.Lookup(r, j.Expect(r, value.Map).Table(), key); found.IsSet() {
			member = found
		}
	}
	r.Work(10)
	return wrap(r, member, j.path+keyStep(key.Str()))
}

// Element returns the Json at an index, or throws.
func (j *JSON) Element(r *builtin.Run, index int64) value.Value {
	return wrap(r, *j.Slot(r, index), j.path+indexStep(index))
}

// Slot returns where an element is stored, or throws.
func (j *JSON) Slot(r *builtin.Run, index int64) *value.Value {
	r.Work(5)
	items := j.Expect(r, value.List).List().Items
	if index < 0 || index >= int64(len(items)) {
		r.Throw(Exception, "$%s: index %d out of bounds for length %d", j.path, index, len(items))
	}
	return &items[index]
}

func keyStep(key string) string { return fmt.Sprintf(".%.60s", key) }

func indexStep(index int64) string { return "[" + strconv.FormatInt(index, 10) + "]" }

// Kind returns what JSON calls the value: null, a boolean, an integer, a number, a string, an array or an object.
func (j *JSON) Kind() string { return kindName(j.Tree().Kind()) }

func kindName(kind value.Kind) string {
	switch kind {
	case value.Bool:
		return "a boolean"
	case value.Int:
		return "an integer"
	case value.Native:
		return "a number"
	case value.String:
		return "a string"
	case value.List:
		return "an array"
	case value.Map:
		return "an object"
	}
	return "null"
}

// TypeName makes a JSON native data.
func (j *JSON) TypeName() string { return "Json" }

// Size returns the bytes that it holds besides its tree.
func (j *JSON) Size() int { return 48 + len(j.path) }

// Held returns the tree.
func (j *JSON) Held() []value.Value { return j.tree[:] }

// AppendTo prints compact JSON.
func (j *JSON) AppendTo(r *builtin.Run, b []byte) []byte {
	e := encoder{run: r, text: b}
	e.value(j.Tree())
	return e.text
}

// Equals compares trees. The order of keys does not matter.
func (j *JSON) Equals(r *builtin.Run, other value.NativeData) bool {
	k, ok := other.(*JSON)
	return ok && builtin.Equal(r, j.Tree(), k.Tree())
}

// Hash agrees with Equals.
func (j *JSON) Hash(r *builtin.Run) uint64 { return builtin.Hash(r, j.Tree()) }
