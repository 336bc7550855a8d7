//go:build poison

package slab

import (
	"reflect"
	"syscall"
	"unsafe"
)

// In this build, which is for tests on Unix, a slab never uses memory again. Reset overwrites all that
// it handed out, so that following any pointer, slice, string or interface in it is a memory fault.
const poisoning = true

// unreadable points to pages that fault when touched. The collector ignores it, as it is outside Go's heap.
var unreadable = func() unsafe.Pointer {
	pages, err := syscall.Mmap(-1, 0, 1<<20, syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		panic(err)
	}
	return unsafe.Pointer(unsafe.SliceData(pages))
}()

// poisoner remembers what a slab has handed out since it was last reset.
type poisoner[T any] struct{ taken [][]T }

func (p *poisoner[T]) take(n int) []T {
	values := make([]T, n)
	p.taken = append(p.taken, values)
	return values
}

func (p *poisoner[T]) forget() { p.taken = nil }

func (p *poisoner[T]) poison() {
	for _, values := range p.taken {
		for i := range values {
			overwrite(reflect.ValueOf(&values[i]).Elem())
		}
	}
	p.forget()
}

// overwrite poisons an addressable value. It writes through its address, as reflect will not set a private field.
func overwrite(v reflect.Value) {
	at := v.Addr().UnsafePointer()
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			overwrite(v.Field(i))
		}
	case reflect.Array:
		for i := range v.Len() {
			overwrite(v.Index(i))
		}
	case reflect.Pointer, reflect.UnsafePointer, reflect.Map, reflect.Chan, reflect.Func:
		*(*unsafe.Pointer)(at) = unreadable
	case reflect.Interface: // a type and its data
		*(*[2]unsafe.Pointer)(at) = [2]unsafe.Pointer{unreadable, unreadable}
	case reflect.Slice:
		*(*[]byte)(at) = unsafe.Slice((*byte)(unreadable), 1)
	case reflect.String:
		*(*string)(at) = unsafe.String((*byte)(unreadable), max(v.Len(), 1)) // its own length, or == would not read it
	case reflect.Bool:
		*(*bool)(at) = !v.Bool()
	default: // a number cannot fault, but this one is out of range as an index or an enum
		bytes := unsafe.Slice((*byte)(at), v.Type().Size())
		for i := range bytes {
			bytes[i] = 0xDB
		}
	}
}
