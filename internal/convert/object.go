package convert

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/value"
)

// classPair names a plan, so that types which contain themselves share one.
type classPair struct {
	goType reflect.Type
	class  string
}

func identify(t *value.Type) string {
	text := fmt.Sprintf("%p<", t.Class)
	for _, arg := range t.Args {
		text += fmt.Sprint(identify(arg), arg.Nullable)
	}
	return text + ">"
}

type classReader struct {
	class  *value.Class
	fields []fieldReader
	// stored says that no code need run: each field goes straight to its slot.
	stored bool
	// layout is set if a slice can be read into value.Rows.
	layout *value.Layout
}

type fieldReader struct {
	// plain is the kind of a scalar that is read with no Reader. Otherwise it is Invalid.
	plain  reflect.Kind
	column reflect.Kind // plain, if the field can hold nothing else, so that a whole column is read at once
	index  int          // of a plain field
	slot   int          // in the object, or among the arguments of its constructor
	read   Reader
	field  *Field
}

func (p *Planner) objectReader(from reflect.Type, t *value.Type) (Reader, *Mismatch) {
	class, pair := t.Class, classPair{from, identify(t)}
	if plan := p.readers[pair]; plan != nil {
		return plan.read, nil
	}
	if from.Kind() != reflect.Struct {
		return nil, unfit(from, t)
	}
	if class.Internal {
		return nil, Mismatchf("the host cannot make a %s, as it has no primary constructor to call", t)
	}
	if p.readers == nil {
		p.readers = map[classPair]*classReader{}
	}
	plan, fields := &classReader{class: class}, Fields(from)
	p.readers[pair] = plan
	for i, param := range class.Params {
		field, found := findField(fields, param.Name)
		if !found && param.Optional {
			continue
		}
		if !found {
			return nil, noField(from, t, param.Name)
		}
		read, bad := p.Reader(field.Type, param.Type.In(t))
		if bad != nil {
			return nil, bad.In("." + param.Name)
		}
		plan.fields = append(plan.fields, fieldReader{plain: plainKind(field, param.Type.In(t)), index: field.Index[0], slot: i, read: read, field: &field})
	}
	plan.stored = class.Simple && len(plan.fields) == len(class.Params) &&
		!slices.ContainsFunc(plan.fields, func(f fieldReader) bool { return class.Params[f.slot].Slot != f.slot })
	plan.planRows()
	return plan.read, nil
}

func noField(goType reflect.Type, t *value.Type, name string) *Mismatch {
	return Mismatchf("Go's %s has no exported field for %s.%s", goType, t.Class.Name, name)
}

func plainKind(f Field, t *value.Type) reflect.Kind {
	form, k := FormOf(t), f.Type.Kind()
	if len(f.Index) == 1 && (form == Int && (k == reflect.Int || k == reflect.Int32 || k == reflect.Int64) ||
		form == Float && k == reflect.Float64 || form == Bool && k == reflect.Bool || form == String && k == reflect.String && !MarshalsText(f.Type)) {
		return k
	}
	return reflect.Invalid
}

func (c *classReader) read(r *builtin.Run, from reflect.Value) (value.Value, *Mismatch) {
	if c.stored {
		r.Alloc(c.class.InstanceSize())
		object, fields := value.NewBlankObject(c.class)
		return object, c.fill(r, from, fields)
	}
	r.Pay(builtin.Slots(len(c.class.Params)))
	args := make([]value.Value, len(c.class.Params))
	if bad := c.fill(r, from, args); bad != nil {
		return value.Value{}, bad
	}
	if r.Drafting {
		return value.OfList(&value.ListData{Items: args}), nil
	}
	return r.Construct(c.class, args...), nil
}

func (c *classReader) fill(r *builtin.Run, from reflect.Value, slots []value.Value) (bad *Mismatch) {
	for i := range c.fields {
		switch f := &c.fields[i]; f.plain {
		case reflect.Int, reflect.Int32, reflect.Int64:
			slots[f.slot] = value.OfInt(from.Field(f.index).Int())
		case reflect.Float64:
			slots[f.slot] = value.OfFloat(from.Field(f.index).Float())
		case reflect.Bool:
			slots[f.slot] = value.OfBool(from.Field(f.index).Bool())
		case reflect.String:
			slots[f.slot] = Text(r, from.Field(f.index).String())
		default:
			if slots[f.slot], bad = c.readField(r, f, from); bad != nil {
				return bad
			}
		}
	}
	return nil
}

func (c *classReader) readField(r *builtin.Run, f *fieldReader, from reflect.Value) (value.Value, *Mismatch) {
	r.Descend()
	field, bad := f.read(r, f.field.get(from))
	if bad != nil {
		return field, bad.In("." + c.class.Params[f.slot].Name)
	}
	r.Ascend()
	return field, nil
}

type classWriter struct{ fields []fieldWriter }

type fieldWriter struct {
	name  string
	slot  int
	write Writer
	field Field
}

func (p *Planner) objectWriter(t *value.Type, into reflect.Type) (Writer, *Mismatch) {
	pair := classPair{into, identify(t)}
	if plan := p.writers[pair]; plan != nil {
		return plan.write, nil
	}
	if into.Kind() != reflect.Struct || t.Class.Kinds != 0 {
		return nil, unfit(into, t)
	}
	if p.writers == nil {
		p.writers = map[classPair]*classWriter{}
	}
	plan, fields := new(classWriter), Fields(into)
	p.writers[pair] = plan
	for slot, property := range t.Class.Fields {
		field, found := findField(fields, property.Name)
		found = found && field.settable(into)
		isParam := slices.ContainsFunc(t.Class.Params, func(param value.Field) bool { return param.Slot == slot })
		if property.Hidden || property.Type == nil || !found && !isParam {
			continue
		}
		if !found {
			return nil, noField(into, t, property.Name)
		}
		write, bad := p.Writer(property.Type.In(t), field.Type)
		if bad != nil {
			return nil, bad.In("." + property.Name)
		}
		plan.fields = append(plan.fields, fieldWriter{property.Name, slot, write, field})
	}
	return plan.write, nil
}

func (c *classWriter) write(r *builtin.Run, v value.Value, into reflect.Value) *Mismatch {
	r.Descend()
	r.Work(len(c.fields))
	for i := range c.fields {
		f := &c.fields[i]
		if bad := f.write(r, v.Field(f.slot), f.field.reach(into)); bad != nil {
			return bad.In("." + f.name)
		}
	}
	r.Ascend()
	return nil
}
