package convert

import (
	"reflect"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/value"
)

func standardName(reflect.Type) string                { return "" }
func standardReader(reflect.Type, *value.Type) Reader { return nil }
func standardWriter(reflect.Type, *value.Type) Writer { return nil }

// absent returns what Go's nil is as a t.
func absent(_ *builtin.Run, t *value.Type) (value.Value, *Mismatch) {
	if t.Nullable {
		return value.NullValue(), nil
	}
	return value.Value{}, Mismatchf("got nil, want %s", t)
}
