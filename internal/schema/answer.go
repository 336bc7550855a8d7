package schema

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/bytesvalue"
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
	// isLenient is for an operation. A tool's answer must be read as the first release did.
	isLenient bool
	steps     []step // from the answer to here
	// keyOrder has, for each record, which field each key of the latest object was. The next mostly has the same keys.
	keyOrder map[*body]*[]int
}

// step is a key, or else an index.
type step struct {
	key   string
	index int
}

const noIndex = -1

// flawCost pays for wording a flaw.
const flawCost = 50

func (a *answerReader) readAnswer(s *shape, t *value.Type, raw json.RawMessage) (value.Value, *wire.Mismatch) {
	root, bad := convert.ScanJSON(a.run, raw)
	if bad != nil {
		return value.Value{}, bad
	}
	if a.isLenient && s.kind == list && a.isWhole(s.item, root) { // one item, in place of a list of one
		return a.readAnswer(s, t, slices.Concat([]byte("["), raw, []byte("]")))
	}
	return a.read(s, t, root)
}

// isWhole reports whether a record requires some properties and n has them all, so that it is not an error or a wrapper.
func (a *answerReader) isWhole(s *shape, n jsonvalue.Node) bool {
	if s.kind != record || n.Kind() != value.Map {
		return false
	}
	a.run.Work(2 * (n.Len() + len(s.fields)))
	missing := map[string]bool{}
	for _, f := range s.fields {
		if f.required {
			missing[f.key] = true
		}
	}
	requiresSome := len(missing) > 0
	for key := range n.Members {
		delete(missing, key.Text(a.run))
	}
	return requiresSome && len(missing) == 0
}

func readBytes(r *builtin.Run, raw json.RawMessage) (value.Value, *wire.Mismatch) {
	r.Work(len(raw) >> 3)
	var data []byte
	if err := json.Unmarshal(raw, &data); err != nil {
		return value.Value{}, wire.Mismatchf("%v", err)
	}
	return bytesvalue.Copy(r, data), nil
}

// read returns a value as a t, or why it cannot be one. Anything can be a record, whose fields are read one by one.
func (a *answerReader) read(s *shape, t *value.Type, n jsonvalue.Node) (value.Value, *wire.Mismatch) {
	switch k := n.Kind(); {
	case s.takesAsItIs(k, t):
		return n.Build(a.run), nil
	case s.kind <= null:
		return n.JSON(a.run), nil
	case s.kind == record && k == value.Map:
		return a.record(s.body, t.Class, n), nil
	case s.kind == record:
		return a.recordOfFlaws(s.body, t, n), nil
	case k == value.Int && s.kind == number:
		a.run.Work(2)
		if _, rounded := value.OfRounded(n.Int()).Unrounded(); rounded {
			return value.Value{}, wire.Mismatchf("a Double would round %d", n.Int())
		}
		return value.OfFloat(float64(n.Int())), nil
	case k == value.Native && (s.kind == integer || s.kind == number):
		return a.numeral(t, n)
	case k == value.String && (s.kind == integer || s.kind == number) && a.isLenient:
		return a.quotedNumber(s, t, n)
	case k == value.List && s.kind == list:
		return a.list(s.item, t.Args[0], n)
	case k == value.Map && s.kind == table:
		return a.table(s.item, t.Args[1], n, nil)
	}
	return value.Value{}, a.wrongKind(n, t)
}

// takesAsItIs reports whether a scalar of some kind needs no conversion to be a t, and so cannot have a flaw.
func (s *shape) takesAsItIs(k value.Kind, t *value.Type) bool {
	return k == value.String && s.kind == text || k == value.Int && s.kind == integer || k == value.Bool && s.kind == boolean || k == value.Null && t.Nullable
}

func (a *answerReader) readAt(at step, s *shape, t *value.Type, n jsonvalue.Node) (value.Value, *wire.Mismatch) {
	a.steps = append(a.steps, at)
	v, bad := a.read(s, t, n)
	a.steps = a.steps[:len(a.steps)-1]
	return v, bad
}

func (a *answerReader) wrongKind(n jsonvalue.Node, t *value.Type) *wire.Mismatch {
	if n.Kind() == value.String {
		return wire.Mismatchf("got the string %.200q, want %s", n.Text(a.run), t)
	}
	return wire.Mismatchf("got %s, want %s", jsonvalue.KindName(n.Kind()), t)
}

// numeral is for a number that has a fraction or an exponent, or needs over 64 bits.
func (a *answerReader) numeral(t *value.Type, n jsonvalue.Node) (value.Value, *wire.Mismatch) {
	written := n.JSON(a.run)
	decoded, bad := convert.Try(a.run, func() value.Value { return value.As[*jsonvalue.JSON](written).Decode(a.run, t) })
	if bad != nil || decoded.IsInt() || math.Abs(decoded.Float()) < 1<<63 {
		return decoded, bad
	}
	a.run.Work(200)
	digits := jsonvalue.Encode(a.run, written, 0).Str()
	if !strings.ContainsAny(digits, ".eE") && big.NewFloat(decoded.Float()).Text('f', 0) != digits {
		return decoded, wire.Mismatchf("a Double would round %.60s", digits)
	}
	return decoded, nil
}

// quotedNumber reads a string that holds only a JSON number, as many APIs write prices and ids.
func (a *answerReader) quotedNumber(s *shape, t *value.Type, n jsonvalue.Node) (value.Value, *wire.Mismatch) {
	const longest, scanCost = 40, 20
	a.run.Work(scanCost)
	text := n.Text(a.run)
	if len(text) > longest || strings.Trim(text, "0123456789+-.eE") != "" || !json.Valid([]byte(text)) {
		return value.Value{}, a.wrongKind(n, t)
	}
	return a.readAnswer(s, t, []byte(text))
}

func (a *answerReader) list(s *shape, t *value.Type, n jsonvalue.Node) (value.Value, *wire.Mismatch) {
	list := builtin.NewList(a.run, n.Len())
	for i, item := range n.Items {
		v, bad := a.readAt(step{index: i}, s, t, item)
		if bad != nil {
			return v, bad.At(i)
		}
		list.Items = append(list.Items, v)
	}
	return value.OfList(list), nil
}

// table reads the members of an object. With a record, it reads only those that go in its rest.
func (a *answerReader) table(s *shape, t *value.Type, n jsonvalue.Node, restOf *body) (value.Value, *wire.Mismatch) {
	table := builtin.NewTable(a.run, 0)
	for key, member := range n.Members {
		name := key.Text(a.run)
		if restOf != nil && !restOf.keepsInRest(a.run, name) {
			continue
		}
		v, bad := a.readAt(step{name, noIndex}, s, t, member)
		if bad != nil {
			return v, bad.In("." + name)
		}
		builtin.Put(a.run, table, key.Build(a.run), v)
	}
	return value.OfMap(table), nil
}

// keepsInRest also holds for the key of a field that was added, where scripts could already find it.
func (b *body) keepsInRest(r *builtin.Run, key string) bool {
	r.Work(3 + len(key)>>5)
	at, isListed := b.byKey[key]
	return !isListed || at > b.restAt && !b.all[at].isLocal
}

// record ignores the keys that the schema does not list, unless it has a rest.
func (a *answerReader) record(b *body, class *value.Class, n jsonvalue.Node) value.Value {
	declared, rest := b.members()
	a.run.Pay(builtin.Cost{Ops: int64(n.Len() + len(declared)), Bytes: int64(class.InstanceSize())})
	record, fields := value.NewBlankObject(class)
	order, position, isFlawed := a.keyOrderOf(b), 0, false
	for key, member := range n.Members {
		if at := a.fieldOf(b, key.Text(a.run), order, position); at >= 0 {
			v, fits := a.field(&declared[at], class.Params[at].Type, member)
			fields[at], isFlawed = v, isFlawed || !fits
		}
		position++
	}
	for i := range declared {
		switch f := &declared[i]; {
		case fields[i].IsSet():
		case i == rest:
			var bad *wire.Mismatch
			if fields[i], bad = a.table(f.shape.item, class.Params[i].Type.Args[1], n, b); bad != nil {
				untyped, _ := a.table(new(shape), new(value.Type), n, b) // anything is a Json
				fields[i], isFlawed = a.flaw("."+bad.Error(), jsonvalue.From(a.run, untyped)), true
			}
		case f.required:
			fields[i], isFlawed = a.flaw("."+f.key+": it is required, but missing", value.NullValue()), true
		default:
			fields[i] = value.NullValue()
		}
	}
	if isFlawed {
		return convert.NewRecord(a.run, class, fields)
	}
	return record
}

func (a *answerReader) keyOrderOf(b *body) *[]int {
	if a.keyOrder == nil {
		a.keyOrder = map[*body]*[]int{}
	}
	order := a.keyOrder[b]
	if order == nil {
		order = new([]int)
		a.keyOrder[b] = order
	}
	return order
}

// fieldOf returns the field that the key at some position of an object is for, or -1.
func (a *answerReader) fieldOf(b *body, key string, order *[]int, position int) int {
	if position < len(*order) && (*order)[position] >= 0 && b.all[(*order)[position]].key == key {
		return (*order)[position]
	}
	a.run.Work(2 + len(key)>>5)
	at, isListed := b.byKey[key]
	if !isListed {
		at = -1
	}
	if position < len(*order) {
		(*order)[position] = at
	} else if position < maxFields {
		*order = append(*order, at)
	}
	return at
}

// field returns the value of a member, or else its flaw.
func (a *answerReader) field(f *field, t *value.Type, member jsonvalue.Node) (v value.Value, fits bool) {
	var bad *wire.Mismatch
	switch kind := member.Kind(); {
	case f.shape.takesAsItIs(kind, t): // most fields, which need no place in the path
		return member.Build(a.run), true
	case f.shape.kind == record && kind != value.Map:
		bad = a.wrongKind(member, t)
	default:
		v, bad = a.readAt(step{f.key, noIndex}, &f.shape, t, member)
	}
	if bad == nil {
		return v, true
	}
	return a.flaw("."+bad.In(f.key).Error()+". Json.from(its owner) has what was sent", jsonvalue.Of(a.run, member.Build(a.run))), false
}

// recordOfFlaws stands for something that is not an object, so that the other items of its list can still be read.
func (a *answerReader) recordOfFlaws(b *body, t *value.Type, n jsonvalue.Node) value.Value {
	declared, _ := b.members()
	flaw := a.flaw(": "+a.wrongKind(n, t).Error(), value.NullValue())
	fields := make([]value.Value, len(declared))
	for i, f := range declared {
		fields[i] = flaw
		if f.isLocal {
			fields[i] = n.JSON(a.run)
		}
	}
	return convert.NewRecord(a.run, t.Class, fields)
}

// flaw takes the problem as it follows the path to here.
func (a *answerReader) flaw(problem string, found value.Value) value.Value {
	a.run.Work(flawCost + 4*len(a.steps))
	var path strings.Builder
	for _, step := range a.steps {
		if step.index == noIndex {
			fmt.Fprintf(&path, ".%.60s", step.key)
		} else {
			path.WriteString("[" + strconv.Itoa(step.index) + "]")
		}
	}
	return convert.NewFlaw(a.run, a.function+" was called, but its answer does not fit its declaration: answer"+path.String()+problem, found)
}
