// Package jsonvalue is the Json class, and converts between JSON and script values.
// Everything pays as it goes, and a mistake throws JsonException.
package jsonvalue

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/value"
)

// Exception is the class of what this package throws.
const Exception = "JsonException"

// JSON is a place in a tree of null, Booleans, Ints, numerals, strings, lists, and maps with string keys.
type JSON struct {
	held [1]value.Value // the tree, or the object that lacks a key; an array, so that Held need not allocate
	path string         // from the root, for messages
	// missingAt is 0, or for a missing key, the length of the path up to and including that key.
	missingAt int
}

func wrap(r *builtin.Run, j JSON) value.Value {
	const longestPath = 200
	if len(j.path) > longestPath {
		j.path = fmt.Sprintf("%.*s…", longestPath, j.path)
		j.missingAt = min(j.missingAt, len(j.path))
	}
	r.Alloc(80 + len(j.path))
	if j.Tree().IsNull() {
		return value.OfWrappedNull(&j)
	}
	return value.OfNative(&j)
}

func at(tree value.Value, path string) JSON { return JSON{held: [1]value.Value{tree}, path: path} }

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
func (j *JSON) Tree() value.Value {
	if j.missingAt > 0 {
		return value.NullValue()
	}
	return j.held[0]
}

// Expect returns the value, or throws unless it is a map or list as wanted.
func (j *JSON) Expect(r *builtin.Run, kind value.Kind) value.Value {
	if j.Tree().Kind() != kind {
		r.Throw(Exception, "$%s: expected %s, found %s", j.path, kindName(kind), j.describe(r))
	}
	return j.Tree()
}

// Member returns the Json under a key. It is a JSON null if the key is missing, or j is null.
func (j *JSON) Member(r *builtin.Run, key value.Value) value.Value {
	r.Work(10)
	member := *j
	member.path += keyStep(key.Str())
	if j.Tree().IsNull() {
		return wrap(r, member)
	}
	if found := builtin.Lookup(r, j.Expect(r, value.Map).Table(), key); found.IsSet() {
		member.held[0] = found
	} else {
		member.missingAt = len(member.path)
	}
	return wrap(r, member)
}

// Element returns the Json at an index, or throws.
func (j *JSON) Element(r *builtin.Run, index int64) value.Value {
	return wrap(r, at(*j.Slot(r, index), j.path+indexStep(index)))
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

// mostKeys is how many of an object's keys a message or a shape lists.
const mostKeys = 60

func shortKey(key string) string {
	const longest = 60
	if len(key) <= longest {
		return key
	}
	return fmt.Sprintf("%.*s", longest, key)
}

func keyStep(key string) string { return "." + shortKey(key) }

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

// describe says what was found here, with the keys that a script could have asked for.
func (j *JSON) describe(r *builtin.Run) string {
	switch {
	case j.missingAt > 0:
		return fmt.Sprintf("null, as $%s is missing from %s", strings.ToValidUTF8(j.path[:j.missingAt], ""), describeObject(r, j.held[0].Table()))
	case j.Tree().Kind() == value.Map:
		return describeObject(r, j.Tree().Table())
	}
	return j.Kind()
}

func describeObject(r *builtin.Run, members *value.Table) string {
	if members.Len() == 0 {
		return "an object with no keys"
	}
	var keys []string
	for _, entry := range members.Entries {
		r.Work(8)
		if len(keys) == mostKeys {
			keys = append(keys, fmt.Sprintf("and %d more", members.Len()-mostKeys))
			break
		}
		if entry.Key.IsSet() {
			keys = append(keys, shortKey(entry.Key.Str()))
			r.Work(len(keys[len(keys)-1]) >> 1) // each step of building the message copies it
		}
	}
	return "an object with the keys " + strings.Join(keys, ", ")
}

// TypeName makes a JSON native data.
func (j *JSON) TypeName() string { return "Json" }

// Size returns the bytes that it holds besides its tree.
func (j *JSON) Size() int { return 48 + len(j.path) }

// Held returns the tree, or the object that lacks the key.
func (j *JSON) Held() []value.Value { return j.held[:] }

// Unwrap makes a JSON a [value.Wrapper].
func (j *JSON) Unwrap() value.Value { return j.Tree() }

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

// EqualsValue compares the tree with plain data. As with == on numbers, 3 equals 3.0.
func (j *JSON) EqualsValue(r *builtin.Run, other value.Value) bool {
	if j.Tree().IsInt() && other.Kind() == value.Float {
		return float64(j.Tree().Int()) == other.Float()
	}
	return builtin.Equal(r, j.Tree(), other)
}

// Hash agrees with Equals.
func (j *JSON) Hash(r *builtin.Run) uint64 { return builtin.Hash(r, j.Tree()) }
