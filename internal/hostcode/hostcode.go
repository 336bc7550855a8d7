// Package hostcode runs code that the host wrote, so that neither its panics nor its errors can crash a run.
package hostcode

import (
	"errors"
	"fmt"
	"reflect"
	"runtime/debug"
)

// Panic is a panic in the host's code.
type Panic struct {
	Who   string // such as the name of a native, or "the audit"
	Value any
	Stack []byte
}

func (p *Panic) Error() string { return p.Who + " panicked" }

// IsPanic reports whether err is a *Panic.
func IsPanic(err error) bool { return err != nil && errors.As(err, new(*Panic)) }

// Recovered returns the *Panic for a value that a deferred function has just got from recover.
func Recovered(who string, cause any) error { return &Panic{who, cause, debug.Stack()} }

// Run calls code, and returns its error made [Safe], or a *Panic.
func Run(who string, code func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = Recovered(who, cause)
		}
	}()
	return Safe(code())
}

// RunMethod is [Run] for a method of one of the host's types.
func RunMethod(of reflect.Type, code func() error) error {
	return Run("a method of "+of.String(), code)
}

// Safe returns err, unless printing or unwrapping it panics, as it does for a nil *os.PathError.
// It then returns a plain error that says what it can.
func Safe(err error) (safe error) {
	if err == nil {
		return nil
	}
	text := ""
	defer func() {
		switch v := reflect.ValueOf(err); {
		case recover() == nil:
		case v.Kind() == reflect.Pointer && v.IsNil():
			safe = fmt.Errorf("the error is a nil %T, where a plain nil may have been meant", err)
		case text == "":
			safe = fmt.Errorf("the error is a %T whose text cannot be read", err)
		default:
			safe = errors.New(text)
		}
	}()
	text = err.Error()
	// These visit every error that err wraps, and call the Is and As methods of each.
	_, _ = errors.Is(err, errInNoChain), IsPanic(err)
	return err
}

// errInNoChain matches no error, so errors.Is walks the whole chain in search of it.
var errInNoChain = errors.New("in no chain")
