package lower

import (
	"slices"

	"github.com/autolang/autolang/internal/value"
)

// SetSelector makes f a method that can be overridden, under a key that says what it overrides.
// The key is its name and the classes of its parameters, as in "equals(Any)", or else "get x" or "set x".
func (f *Func) SetSelector(key string) { f.selectors = []value.Selector{value.SelectorOf(key)} }

// HasSelector reports whether f has a place in its class's table of methods.
func (f *Func) HasSelector() bool { return len(f.selectors) > 0 }

// Override makes every call of base reach f.
func (f *Func) Override(base *Func) {
	for _, selector := range base.selectors {
		if !slices.Contains(f.selectors, selector) {
			f.selectors = append(f.selectors, selector)
		}
	}
}

// Overrides reports whether a call of base reaches f.
func (f *Func) Overrides(base *Func) bool {
	return base.HasSelector() && slices.Contains(f.selectors, base.selectors[0])
}

// Methods is a class's table of methods while it is being built.
type Methods map[value.Selector]value.Value

// Inherit adds the methods of a supertype, and returns how many it has. Those of the superclass win over an interface's defaults.
func (m Methods) Inherit(super *Class, isSuperclass bool) int {
	for selector, method := range super.runtime.Methods {
		if isSuperclass || !m[selector].IsSet() {
			m[selector] = method
		}
	}
	return len(super.runtime.Methods)
}

// Add puts f in the place of all that it overrides.
func (m Methods) Add(f *Func) {
	for _, selector := range f.selectors {
		m[selector] = f.code.Closure()
	}
}

// Remove takes out all that an abstract f overrides.
func (m Methods) Remove(f *Func) {
	for _, selector := range f.selectors {
		delete(m, selector)
	}
}

// SetMethods gives k its table, and picks out the overrides that built-ins call.
func (k *Class) SetMethods(m Methods) {
	if len(m) == 0 {
		return
	}
	r := k.runtime
	r.Methods = m
	r.ToString, r.HashCode = m[value.SelectorOf("toString()")], m[value.SelectorOf("hashCode()")]
	r.Equals, r.CompareTo = m[value.SelectorOf("equals(Any)")], m[value.SelectorOf("compareTo(_)")]
}

// Implements reports whether a call of the abstract f finds code in k.
func (k *Class) Implements(f *Func) bool { return k.runtime.Methods[f.selectors[0]].IsSet() }
