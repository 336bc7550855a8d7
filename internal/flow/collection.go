package flow

import (
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/value"
)

// shapeOf returns what the number and the order of the elements depend on.
func (a *Analysis) shapeOf(collection val) dep {
	d := collection.dep
	for _, o := range collection.objects {
		switch {
		case o.isCollection():
			d = d.join(a.choiceOf(o.shape)).join(o.shape.value.dep)
		case o.kind == instance && o.class.Shape == value.Range:
			for slot := range o.fields {
				d = d.join(a.read(a.field(o, slot)).dep)
			}
		}
	}
	return d
}

// elementOf returns the elements that a value has without running code. The caller says what chooses among them.
func (a *Analysis) elementOf(collection val) (element val) {
	if collection.mayBeScalar && len(collection.objects) == 0 { // a string
		return scalar(dep{})
	}
	for _, o := range collection.objects {
		switch {
		case o.kind == table:
			element = element.or(a.viewsOf(o).entry.val())
		case o.isCollection():
			element = element.or(a.read(o.items))
		case o.kind == instance && o.class.Shape == value.Range:
			element = element.or(scalar(dep{}))
		}
	}
	return element
}

// entryPart returns the key or the value of an entry or a pair.
func (a *Analysis) entryPart(entry val, slot int) (part val) {
	for _, o := range entry.objects {
		if c := a.field(o, slot); c != nil {
			part = part.or(a.read(c))
		}
	}
	return part.chosenBy(entry.dep)
}

// partsOf returns what one cell of each of a value's collections has.
func (a *Analysis) partsOf(collection val, part func(*object) *cell) (parts val) {
	for _, o := range collection.objects {
		if o.isCollection() {
			parts = parts.or(a.read(part(o)))
		}
	}
	return parts
}

func itemsCell(o *object) *cell  { return o.items }
func valuesCell(o *object) *cell { return o.values }

// reshape notes that elements are added, removed or moved, as by decides.
func (a *Analysis) reshape(collection val, by dep) {
	by = a.through(by.join(collection.dep), Collection, "")
	for _, o := range collection.objects {
		if o.isCollection() {
			a.touch(o.shape, by)
		}
	}
}

// add puts an element in a list or a set, at a place that by decides.
func (a *Analysis) add(node ir.Expr, collection, element val, by dep) {
	for _, o := range collection.objects {
		if o.kind == set || o.kind == table {
			by = by.join(a.observe(node, element, a.read(o.items)))
		}
	}
	a.reshape(collection, by)
	a.store(collection, itemsCell, element, dep{})
}

// store needs no by where the collection is reshaped too, as each read of an element depends on the shape.
func (a *Analysis) store(collection val, part func(*object) *cell, element val, by dep) {
	element.dep = a.through(element.dep, Collection, "")
	for _, o := range collection.objects {
		if o.isCollection() {
			a.write(part(o), element, by)
		}
	}
}

// find returns what decides where a key is in a map, if anywhere.
func (a *Analysis) find(node ir.Expr, m, key val) dep {
	return a.observe(node, key, a.partsOf(m, itemsCell)).join(a.shapeOf(m))
}

// lookUp returns the value of a key, or null.
func (a *Analysis) lookUp(node ir.Expr, m, key val) val {
	return a.partsOf(m, valuesCell).or(scalar(dep{})).chosenBy(a.find(node, m, key))
}

func (a *Analysis) put(node ir.Expr, m, key, item val) {
	a.reshape(m, a.find(node, m, key))
	a.store(m, itemsCell, key, dep{})
	a.store(m, valuesCell, item, dep{})
}

// putAll puts pairs, or the entries of a map.
func (a *Analysis) putAll(node ir.Expr, m, pairs val) {
	a.each(node, pairs, func(pair val) { a.put(node, m, a.entryPart(pair, value.EntryKey), a.entryPart(pair, value.EntryValue)) })
}

func (a *Analysis) addAll(node ir.Expr, collection, elements val, by dep) {
	a.each(node, elements, func(element val) { a.add(node, collection, element, by) })
}

func (a *Analysis) listOf(e *ir.List) val {
	items := make([]val, len(e.Items))
	for i, item := range e.Items {
		if spread, is := item.(*ir.Spread); is {
			item = spread.X
		}
		items[i] = a.eval(item)
	}
	made := a.allocateCollection(e, list).val()
	for i, item := range e.Items {
		if _, isSpread := item.(*ir.Spread); isSpread {
			a.addAll(item, made, items[i], dep{})
		} else {
			a.store(made, itemsCell, items[i], dep{})
		}
	}
	return made
}

func (a *Analysis) tableOf(e *ir.Table) val {
	items := a.evalAll(e.Items)
	if e.IsSet {
		made := a.allocateCollection(e, set).val()
		for _, item := range items {
			a.add(e, made, item, dep{})
		}
		return made
	}
	made := a.allocateCollection(e, table).val()
	for ; len(items) > 0; items = items[2:] {
		a.put(e, made, items[0], items[1])
	}
	return made
}
