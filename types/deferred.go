package types

// Deferred is a public name of a library that another module declares. That module is checked only when
// the name is looked up, so a script pays for the part of a large library that it uses.
type Deferred struct {
	// Owner is the objects that the name is a member of, outermost first. It is empty at the top level.
	Owner   []string
	Name    string
	IsClass bool // and not a function
	// Load returns the other module, and the name at its top level. It must give the same each time, on any goroutine.
	Load func() (_ *Module, name string, _ error)
}

// loaded returns what n stands for. n may be nil.
func (n *nameEntry) loaded() *nameEntry {
	if n == nil || n.load == nil {
		return n
	}
	return n.load()
}

func (c *checker) deferTopLevel(names []Deferred) {
	for i := range names {
		if len(names[i].Owner) == 0 {
			c.enterDeferred(&c.module.names, &names[i])
		}
	}
}

// deferMembers adds to the objects of a library that has been checked.
func (c *checker) deferMembers(names []Deferred) {
	for i := range names {
		d := &names[i]
		if len(d.Owner) == 0 {
			continue
		}
		object := c.module.names.find(d.Owner[0]).class
		for _, inner := range d.Owner[1:] {
			object = object.statics.find(inner).class
		}
		if d.IsClass {
			c.enterDeferred(&object.statics, d)
		} else {
			c.enterDeferred(&object.members, d)
		}
	}
}

func (c *checker) enterDeferred(t *table, d *Deferred) {
	c.mem.enter(t, d.Name).load = func() *nameEntry {
		module, name, err := d.Load()
		if err != nil {
			panic(err) // the module's text was generated, so the fault is not the script's or the host's
		}
		return module.names.find(name)
	}
}

// qualifiedNames returns each Object.name that means the same as a top-level name of m.
func (m *Module) qualifiedNames(name string) (names []string) {
	for _, n := range m.names.list {
		if n.class != nil && n.class.statics.find(name) != nil && n.class.statics.find(name) == m.names.find(name) {
			names = append(names, n.name+"."+name)
		}
	}
	return names
}
