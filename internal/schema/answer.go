package schema

import (
	"encoding/json"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/convert"
	"github.com/autolang/autolang/internal/jsonvalue"
	"github.com/autolang/autolang/internal/value"
	"github.com/autolang/autolang/internal/wire"
)

func readAnswer(r *builtin.Run, s shape, t *value.Type, raw json.RawMessage) (value.Value, *wire.Mismatch) {
	parsed, bad := convert.ParseJSON(r, raw)
	if bad != nil || s.kind <= null {
		return parsed, bad
	}
	return typed(r, s, t, value.As[*jsonvalue.JSON](parsed).Tree())
}

// typed checks a tree of JSON against s, and returns it as a t. It reuses the tree's lists and maps.
func typed(r *builtin.Run, s shape, t *value.Type, tree value.Value) (value.Value, *wire.Mismatch) {
	r.Work(2)
	switch k := tree.Kind(); {
	case k == value.Null && t.Nullable, k == value.Bool && s.kind == boolean, k == value.Int && s.kind == integer:
		return tree, nil
	case s.kind <= null:
		return jsonvalue.From(r, tree), nil
	case k == value.Int && s.kind == number:
		return value.OfFloat(float64(tree.Int())), nil
	case k == value.Native && (s.kind == integer || s.kind == number):
		return convert.Try(r, func() value.Value { return asJSON(r, tree).Decode(r, t) })
	case k == value.String && s.kind == text:
		return tree, s.admit(r, tree.Str())
	case k == value.List && s.kind == list:
		return tree, typeItems(r, *s.item, t.Args[0], tree.List().Items)
	case k == value.Map && s.kind == table:
		return tree, typeEntries(r, *s.item, t.Args[1], tree.Table())
	case k == value.Map && s.kind == record:
		return typedRecord(r, s.body, t.Class, tree.Table())
	}
	return value.Value{}, wire.Mismatchf("got %s, want %s", asJSON(r, tree).Kind(), t)
}

func asJSON(r *builtin.Run, tree value.Value) *jsonvalue.JSON {
	return value.As[*jsonvalue.JSON](jsonvalue.From(r, tree))
}

func typeItems(r *builtin.Run, s shape, t *value.Type, items []value.Value) (bad *wire.Mismatch) {
	for i := range items {
		if items[i], bad = typed(r, s, t, items[i]); bad != nil {
			return bad.At(i)
		}
	}
	return nil
}

func typeEntries(r *builtin.Run, s shape, t *value.Type, members *value.Table) (bad *wire.Mismatch) {
	for i := range members.Entries {
		if e := &members.Entries[i]; e.Key.IsSet() {
			if e.Value, bad = typed(r, s, t, e.Value); bad != nil {
				return bad.In("." + e.Key.Str())
			}
		}
	}
	return nil
}

// typedRecord ignores keys that the schema does not list, as servers add them freely and the call has been made.
func typedRecord(r *builtin.Run, b *body, class *value.Class, members *value.Table) (_ value.Value, bad *wire.Mismatch) {
	r.Alloc(class.InstanceSize())
	object, fields := value.NewBlankObject(class)
	for i, f := range b.fields {
		param := class.Params[i]
		member := builtin.RemoveKey(r, members, value.OfString(f.key))
		if !member.IsSet() && f.required {
			return object, wire.Mismatchf("it is required, but missing").In("." + f.key)
		}
		if !member.IsSet() {
			member = value.NullValue()
		}
		if fields[param.Slot], bad = typed(r, f.shape, param.Type, member); bad != nil {
			return object, bad.In("." + f.key)
		}
	}
	if b.rest != nil {
		rest := class.Params[len(b.fields)]
		fields[rest.Slot], bad = value.OfMap(members), typeEntries(r, *b.rest, rest.Type.Args[1], members)
	}
	return object, bad
}
