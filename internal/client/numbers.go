package client

import (
	"encoding"
	"encoding/json"
	"errors"
	"math/big"
	"reflect"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/autolang/autolang/internal/convert"
	"github.com/autolang/autolang/internal/wire"
)

var decimalType, bigIntType = reflect.TypeFor[decimal.Decimal](), reflect.TypeFor[big.Int]()

// numberAdapter is for the exact numbers that package convert does not know.
func numberAdapter(t reflect.Type) *wire.Adapter {
	switch {
	case t == reflect.TypeFor[json.Number]():
		return adapt(fromJSONNumber, func(d *decimal.Decimal, into reflect.Value) error {
			into.SetString(plainText(*d))
			return nil
		})
	case t == reflect.TypeFor[big.Rat]():
		return adapt(fromRat, func(d decimal.Decimal, into reflect.Value) error {
			into.Addr().Interface().(*big.Rat).Set(d.Rat())
			return nil
		})
	case t == reflect.TypeFor[big.Float]():
		return adapt(fromDecimalText, func(d decimal.Decimal, into reflect.Value) error {
			into.Addr().Interface().(*big.Float).SetRat(d.Rat())
			return nil
		})
	case strings.HasSuffix(t.Name(), "Decimal") && convert.MarshalsText(t) && implements[encoding.TextUnmarshaler](t):
		return adapt(fromDecimalText, func(d decimal.Decimal, into reflect.Value) error {
			return into.Addr().Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(plainText(d)))
		})
	}
	return nil
}

// plainText keeps the zeros at the end, which Decimal.String drops.
func plainText(d decimal.Decimal) string { return d.StringFixed(max(-d.Exponent(), 0)) }

func fromJSONNumber(from reflect.Value) (*decimal.Decimal, error) {
	if from.String() == "" {
		return nil, nil
	}
	d, err := decimal.NewFromString(from.String())
	return &d, err
}

func fromRat(from reflect.Value) (decimal.Decimal, error) {
	rat := convert.PointerTo(from).(*big.Rat)
	digits, isExact := rat.FloatPrec()
	if !isExact {
		return decimal.Zero, errors.New("the fraction has no exact decimal form")
	}
	return decimal.NewFromString(rat.FloatString(digits))
}

func fromDecimalText(from reflect.Value) (decimal.Decimal, error) {
	text, err := marshalText(from)
	if err != nil {
		return decimal.Zero, err
	}
	return decimal.NewFromString(text)
}
