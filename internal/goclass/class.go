// Package goclass compiles the classes that are derived from Go's structs.
//
// A class is compiled when it is first named, together with those that it forms a cycle with. Libraries
// that declare the same Go type in the same way get the same class, so a value can pass between them.
package goclass

import (
	"reflect"
	"strings"

	"github.com/autolang/autolang/internal/declare"
	"github.com/autolang/autolang/types"
)

// Class is a Go struct as one library declares it.
type Class struct {
	GoType reflect.Type
	// Name is unique in the library. OwnName is what an instance prints as, and does not depend on the other classes.
	Name, OwnName string
	Fields        []Field

	group       *group
	nameInGroup string
}

// Field is a property. If it has a Class, [Placeholder] stands for its name in Type and Default.
type Field struct {
	declare.Param
	Class *Class
}

// Placeholder stands for the name of a class. No name or literal has it.
const Placeholder = "\x00"

// Named returns the property with its class under the given name.
func (f Field) Named(class string) declare.Param {
	f.Type, f.Default = strings.Replace(f.Type, Placeholder, class, 1), strings.Replace(f.Default, Placeholder, class, 1)
	return f.Param
}

// InLibrary returns the property as its library declares it.
func (f Field) InLibrary() declare.Param {
	if f.Class == nil {
		return f.Param
	}
	return f.Named(f.Class.Name)
}

// Deferred returns the class as a top-level name of its library. It must not change afterwards.
func (c *Class) Deferred() types.Deferred {
	return types.Deferred{Name: c.Name, IsClass: true, Load: c.load}
}

func (c *Class) load() (*types.Module, string, error) {
	g, name := groupOf(c)
	module, err := g.compile()
	return module, name, err
}
