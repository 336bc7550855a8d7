package client

import (
	"database/sql/driver"
	"encoding/hex"
	"errors"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/autolang/autolang/internal/convert"
	"github.com/autolang/autolang/internal/wire"
)

// nullableAdapter is for a database value with a field Valid: sql.NullString, pgtype.Text and their kin.
func nullableAdapter(t reflect.Type) *wire.Adapter {
	if t.Kind() != reflect.Struct || !implements[driver.Valuer](t) && !strings.HasPrefix(t.Name(), "Null") {
		return nil
	}
	fields := exportedFields(t)
	at := slices.IndexFunc(fields, func(f reflect.StructField) bool { return f.Name == "Valid" && f.Type.Kind() == reflect.Bool })
	if at < 0 || len(fields) < 2 || slices.ContainsFunc(fields, func(f reflect.StructField) bool { return isBehindPointer(t, f) }) {
		return nil
	}
	valid := fields[at].Index
	present := presentAdapter(slices.Delete(fields, at, at+1))
	proxy := reflect.PointerTo(present.Proxy)
	return &wire.Adapter{
		Proxy: proxy,
		ToProxy: func(from reflect.Value) (reflect.Value, error) {
			if !from.FieldByIndex(valid).Bool() {
				return reflect.Zero(proxy), nil
			}
			value, err := present.ToProxy(from)
			return reflect.ValueOf(convert.PointerTo(value)), err
		},
		FromProxy: func(proxy, into reflect.Value) error {
			into.FieldByIndex(valid).SetBool(true)
			return present.FromProxy(proxy.Elem(), into)
		},
	}
}

func isBehindPointer(in reflect.Type, f reflect.StructField) bool {
	_, err := reflect.Zero(in).FieldByIndexErr(f.Index)
	return err != nil
}

// presentAdapter is for a nullable value that is not null, given its other fields.
func presentAdapter(fields []reflect.StructField) *wire.Adapter {
	first := fields[0]
	switch {
	case len(fields) == 1 && first.Type == reflect.TypeFor[[16]byte]():
		return uuidAdapter(first.Index)
	case len(fields) == 1, first.Type == reflect.TypeFor[time.Time]() && fields[1].Name == "InfinityModifier":
		return &wire.Adapter{
			Proxy: first.Type,
			ToProxy: func(from reflect.Value) (reflect.Value, error) {
				return from.FieldByIndex(first.Index), checkFinite(from, fields[1:])
			},
			FromProxy: func(proxy, into reflect.Value) error { into.FieldByIndex(first.Index).Set(proxy); return nil },
		}
	case first.Type == reflect.TypeFor[*big.Int]() && fields[1].Name == "Exp" && fields[1].Type == reflect.TypeFor[int32]():
		return numericAdapter(first.Index, fields[1].Index, fields[2:])
	}
	return partsAdapter(fields)
}

// checkFinite fails if any of the fields is set that mark a value as infinite, or as not a number.
func checkFinite(v reflect.Value, marks []reflect.StructField) error {
	if slices.ContainsFunc(marks, func(mark reflect.StructField) bool { return !v.FieldByIndex(mark.Index).IsZero() }) {
		return errors.New("it is infinite, or not a number")
	}
	return nil
}

func uuidAdapter(bytes []int) *wire.Adapter {
	return adapt(func(from reflect.Value) (string, error) {
		b := from.FieldByIndex(bytes).Interface().([16]byte)
		return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:]), nil
	}, func(text string, into reflect.Value) error {
		b, err := hex.DecodeString(strings.ReplaceAll(text, "-", ""))
		if err != nil || len(b) != 16 {
			return fmt.Errorf("%.60q is not a UUID", text)
		}
		into.FieldByIndex(bytes).Set(reflect.ValueOf([16]byte(b)))
		return nil
	})
}

func numericAdapter(digits, exponent []int, marks []reflect.StructField) *wire.Adapter {
	return adapt(func(from reflect.Value) (decimal.Decimal, error) {
		whole := from.FieldByIndex(digits).Interface().(*big.Int)
		if whole == nil {
			whole = new(big.Int)
		}
		return decimal.NewFromBigInt(whole, int32(from.FieldByIndex(exponent).Int())), checkFinite(from, marks)
	}, func(d decimal.Decimal, into reflect.Value) error {
		into.FieldByIndex(digits).Set(reflect.ValueOf(d.Coefficient()))
		into.FieldByIndex(exponent).SetInt(int64(d.Exponent()))
		return nil
	})
}

// partsAdapter makes a struct of some fields of another, as for an interval.
func partsAdapter(fields []reflect.StructField) *wire.Adapter {
	proxy := reflect.StructOf(fields)
	return &wire.Adapter{
		Proxy: proxy,
		ToProxy: func(from reflect.Value) (reflect.Value, error) {
			parts := make([]reflect.Value, len(fields))
			for i, f := range fields {
				parts[i] = from.FieldByIndex(f.Index)
			}
			return structOf(proxy, parts), nil
		},
		FromProxy: func(proxy, into reflect.Value) error {
			for i, f := range fields {
				into.FieldByIndex(f.Index).Set(proxy.Field(i))
			}
			return nil
		},
	}
}

// ExecResult is what a statement did. A driver may not know either number.
type ExecResult struct{ LastInsertID, RowsAffected *int64 }

// sqlResultAdapter is for sql.Result, and for pgx's CommandTag.
func sqlResultAdapter(t reflect.Type) *wire.Adapter {
	type commandTag interface{ RowsAffected() int64 }
	known := func(n int64, err error) *int64 {
		if err != nil {
			return nil
		}
		return &n
	}
	switch {
	case t.Kind() == reflect.Interface && t.Implements(reflect.TypeFor[driver.Result]()):
		return adapt(func(from reflect.Value) (ExecResult, error) {
			result := from.Interface().(driver.Result)
			return ExecResult{known(result.LastInsertId()), known(result.RowsAffected())}, nil
		}, nil)
	case t.Implements(reflect.TypeFor[commandTag]()) && len(exportedFields(t)) == 0:
		return adapt(func(from reflect.Value) (ExecResult, error) {
			return ExecResult{RowsAffected: known(from.Interface().(commandTag).RowsAffected(), nil)}, nil
		}, nil)
	}
	return nil
}
