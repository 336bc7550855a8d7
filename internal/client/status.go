package client

import (
	"errors"
	"math"
	"reflect"
	"strconv"
	"time"

	"github.com/autolang/autolang/internal/hostcall"
	"github.com/autolang/autolang/internal/hostcode"
)

// withStatus gives a client's error the status and the pause of its HTTP response, which clients keep in fields and not behind methods.
func withStatus(err error) error {
	err = hostcode.Safe(err)
	if err == nil || errors.As(err, new(interface{ StatusCode() int })) {
		return err
	}
	for cause := err; cause != nil; cause = errors.Unwrap(cause) {
		own := reflect.ValueOf(cause)
		for _, holder := range []reflect.Value{own, fieldNamed(own, "Response", "HTTPResponse")} {
			if status := fieldNamed(holder, "StatusCode", "HTTPStatusCode"); status.CanInt() && status.Int() != 0 {
				return hostcall.WithStatus(err, int(status.Int()), retryAfter(err, fieldNamed(holder, "Header")))
			}
		}
	}
	return err
}

// fieldNamed returns the first of some fields that a struct, or a pointer to one, has. Otherwise its result is not valid.
func fieldNamed(v reflect.Value, names ...string) reflect.Value {
	if v = reflect.Indirect(v); v.Kind() != reflect.Struct {
		return reflect.Value{}
	}
	for _, name := range names {
		if field, found := v.Type().FieldByName(name); found {
			value, _ := v.FieldByIndexErr(field.Index)
			return value
		}
	}
	return reflect.Value{}
}

func retryAfter(err error, header reflect.Value) time.Duration {
	var own interface{ RetryAfter() time.Duration }
	if errors.As(err, &own) {
		return own.RetryAfter()
	}
	if !header.IsValid() || !header.CanInterface() {
		return 0
	}
	lookup, isHeader := header.Interface().(interface{ Get(string) string })
	if !isHeader {
		return 0
	}
	if at, err := time.Parse(time.RFC1123, lookup.Get("Retry-After")); err == nil {
		return time.Until(at)
	}
	seconds, _ := strconv.ParseInt(lookup.Get("Retry-After"), 10, 64) // what cannot be read is no pause
	return time.Duration(min(max(seconds, 0), math.MaxInt32)) * time.Second
}
