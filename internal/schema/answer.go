package schema

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/convert"
	"github.com/autolang/autolang/internal/jsonvalue"
	"github.com/autolang/autolang/internal/value"
	"github.com/autolang/autolang/internal/wire"
)

// answerReader gives a tool's answer its declared type. A schema is a server's claim, so what does not fit it
// becomes a flaw of the nearest field, and matters only to a script that reads that.
type answerReader struct {
	run      *builtin.Run
	function string
	steps    []value.Value // the keys and indexes from the answer to here
}

func readAnswer(r *builtin.Run, function string, s shape, t *value.Type, raw json.RawMessage) (value.Value, *wire.Mismatch) {
	parsed, bad := convert.ParseJSON(r, raw)
	if bad != nil || s.kind <= null {
		return parsed, bad
	}
	a, tree := answerReader{run: r, function: function}, value.As[*jsonvalue.JSON](parsed).Tree()
	if bad := a.check(s, t, tree); bad != nil {
		return value.Value{}, bad
	}
	return a.typed(s, t, tree), nil
}

// check says why a tree of JSON cannot be a t. Anything can be a record, whose fields are checked one by one.
func (a *answerReader) check(s shape, t *value.Type, tree value.Value) *wire.Mismatch {
	a.run.Work(1)
	switch k := tree.Kind(); {
	case s.kind <= null, s.kind == record, k == value.Null && t.Nullable,
		k == value.Bool && s.kind == boolean, k == value.Int && s.kind == integer, k == value.String && s.kind == text:
		return nil
	case k == value.Int && s.kind == number:
		if _, rounded := value.OfRounded(tree.Int()).Unrounded(); rounded {
			return wire.Mismatchf("a Double would round %d", tree.Int())
		}
		return nil
	case k == value.Native && (s.kind == integer || s.kind == number):
		return a.checkNumeral(t, tree)
	case k == value.List && s.kind == list:
		for i, item := range tree.List().Items {
			if bad := a.check(*s.item, t.Args[0], item); bad != nil {
				return bad.At(i)
			}
		}
		return nil
	case k == value.Map && s.kind == table:
		for key, item := range tree.Table().All {
			if bad := a.check(*s.item, t.Args[1], item); bad != nil {
				return bad.In("." + key.Str())
			}
		}
		return nil
	}
	return a.wrongKind(tree, t)
}

func (a *answerReader) wrongKind(tree value.Value, t *value.Type) *wire.Mismatch {
	if tree.Kind() == value.String {
		return wire.Mismatchf("got the string %.200q, want %s", tree.Str(), t)
	}
	return wire.Mismatchf("got %s, want %s", a.asJSON(tree).Kind(), t)
}

// checkNumeral is for a number that has a fraction or an exponent, or needs over 64 bits.
func (a *answerReader) checkNumeral(t *value.Type, tree value.Value) *wire.Mismatch {
	decoded, bad := convert.Try(a.run, func() value.Value { return a.asJSON(tree).Decode(a.run, t) })
	if bad != nil || decoded.IsInt() || math.Abs(decoded.Float()) < 1<<63 {
		return bad
	}
	a.run.Work(200)
	digits := jsonvalue.Encode(a.run, tree, 0).Str()
	if !strings.ContainsAny(digits, ".eE") && big.NewFloat(decoded.Float()).Text('f', 0) != digits {
		return wire.Mismatchf("a Double would round %.60s", digits)
	}
	return nil
}

func (a *answerReader) asJSON(tree value.Value) *jsonvalue.JSON {
	return value.As[*jsonvalue.JSON](jsonvalue.From(a.run, tree))
}

// typed returns a tree that has passed check as a t. It reuses the tree's lists and maps.
func (a *answerReader) typed(s shape, t *value.Type, tree value.Value) value.Value {
	a.run.Work(1)
	switch k := tree.Kind(); {
	case k == value.Null && t.Nullable:
	case s.kind <= null:
		return jsonvalue.From(a.run, tree)
	case s.kind == record:
		return a.record(s.body, t, tree)
	case k == value.Int && s.kind == number:
		return value.OfFloat(float64(tree.Int()))
	case k == value.Native:
		return a.asJSON(tree).Decode(a.run, t)
	case k == value.List:
		items := tree.List().Items
		for i := range items {
			items[i] = a.child(value.OfInt(i), *s.item, t.Args[0], items[i])
		}
	case k == value.Map:
		for i := range tree.Table().Entries {
			if e := &tree.Table().Entries[i]; e.Key.IsSet() {
				e.Value = a.child(e.Key, *s.item, t.Args[1], e.Value)
			}
		}
	}
	return tree
}

func (a *answerReader) child(step value.Value, s shape, t *value.Type, tree value.Value) value.Value {
	a.steps = append(a.steps, step)
	v := a.typed(s, t, tree)
	a.steps = a.steps[:len(a.steps)-1]
	return v
}

// record ignores the keys that the schema does not list, unless it has a rest.
func (a *answerReader) record(b *body, t *value.Type, tree value.Value) value.Value {
	if tree.Kind() != value.Map {
		return a.recordOfFlaws(b, t, tree)
	}
	declared, rest := b.members()
	fields, members := make([]value.Value, len(declared)), tree.Table()
	for i, f := range declared {
		switch key := value.OfString(f.key); {
		case i == rest:
		case rest >= 0 && i > rest && !f.isLocal: // it stays in the rest too
			fields[i] = a.field(f, t.Class.Params[i].Type, a.copyOf(builtin.Lookup(a.run, members, key)))
		default:
			fields[i] = a.field(f, t.Class.Params[i].Type, builtin.RemoveKey(a.run, members, key))
		}
	}
	if rest >= 0 {
		fields[rest] = a.field(declared[rest], t.Class.Params[rest].Type, tree)
	}
	return convert.NewRecord(a.run, t.Class, fields)
}

func (a *answerReader) copyOf(member value.Value) value.Value {
	if !member.IsSet() {
		return member
	}
	return a.asJSON(member).Tree()
}

// field returns the value of a member, which is Unset if it is missing, or else its flaw.
func (a *answerReader) field(f field, t *value.Type, member value.Value) value.Value {
	switch {
	case !member.IsSet() && f.required:
		a.run.Work(flawCost)
		return convert.NewFlaw(a.run, a.place()+"."+f.key+": it is required, but missing", value.NullValue())
	case !member.IsSet():
		return value.NullValue()
	}
	bad := a.check(f.shape, t, member)
	if f.shape.kind == record && member.Kind() != value.Map && (!member.IsNull() || !t.Nullable) {
		bad = a.wrongKind(member, t)
	}
	if bad == nil {
		return a.child(value.OfString(f.key), f.shape, t, member)
	}
	a.run.Work(flawCost)
	problem := "." + bad.In(f.key).Error() + ". Json.from(its owner) has what was sent"
	return convert.NewFlaw(a.run, a.place()+problem, jsonvalue.From(a.run, member))
}

// flawCost pays for wording a flaw.
const flawCost = 50

// recordOfFlaws stands for something that is not an object, so that the other items of its list can still be read.
func (a *answerReader) recordOfFlaws(b *body, t *value.Type, tree value.Value) value.Value {
	declared, _ := b.members()
	a.run.Work(flawCost)
	flaw := convert.NewFlaw(a.run, a.place()+": "+a.wrongKind(tree, t).Error(), value.NullValue())
	fields := make([]value.Value, len(declared))
	for i, f := range declared {
		fields[i] = flaw
		if f.isLocal {
			fields[i] = jsonvalue.From(a.run, tree)
		}
	}
	return convert.NewRecord(a.run, t.Class, fields)
}

func (a *answerReader) place() string {
	var path strings.Builder
	for _, step := range a.steps {
		a.run.Work(4)
		switch {
		case step.IsInt():
			path.WriteString("[" + strconv.FormatInt(step.Int(), 10) + "]")
		case step.Str() != "": // the rest has no key
			fmt.Fprintf(&path, ".%.60s", step.Str())
		}
	}
	return a.function + " was called, but its answer does not fit its declaration: answer" + path.String()
}
