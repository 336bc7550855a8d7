package convert

import (
	"reflect"
	"sync"

	"github.com/autolang/autolang/internal/bytecode"
)

// Targets returns the Go types that a host function's arguments are written to, or nil if it takes JSON.
func Targets(host *bytecode.Host) []reflect.Type {
	if f, ok := host.Invoke.(*function); ok {
		return f.Params
	}
	return nil
}

type propertyKey struct {
	of   reflect.Type
	name string
}

var propertyTargets sync.Map

// PropertyTarget returns the type of the struct's field that a property is written to, or nil if it does not cross.
func PropertyTarget(of reflect.Type, name string) reflect.Type {
	found, known := propertyTargets.Load(propertyKey{of, name})
	if !known {
		if field, ok := findField(Fields(of), name); ok && field.settable(of) {
			found = field.Type
		}
		propertyTargets.Store(propertyKey{of, name}, found)
	}
	target, _ := found.(reflect.Type)
	return target
}
