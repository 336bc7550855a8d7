package convert

import (
	"math/big"
	"reflect"

	"github.com/shopspring/decimal"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/decimalvalue"
	"github.com/autolang/autolang/internal/value"
	"github.com/autolang/autolang/internal/wire"
)

// BigNumberName returns BigDecimal or BigInteger for the one Go type that crosses as each, or else "".
func BigNumberName(t reflect.Type) string {
	switch t {
	case reflect.TypeFor[decimal.Decimal]():
		return "BigDecimal"
	case reflect.TypeFor[big.Int]():
		return "BigInteger"
	}
	return ""
}

func readBigNumber(r *builtin.Run, from reflect.Value) (value.Value, *wire.Mismatch) {
	r.Work(methodCost)
	return Try(r, func() value.Value {
		number := PointerTo(from)
		if d, isDecimal := number.(*decimal.Decimal); isDecimal {
			return value.OfNative(decimalvalue.New(r, d.Coefficient(), -int64(d.Exponent())))
		}
		return value.OfNative(decimalvalue.NewInteger(r, number.(*big.Int)))
	})
}

func parseBigNumber(r *builtin.Run, text string, isInteger bool) (value.Value, *wire.Mismatch) {
	n, problem := decimalvalue.Parse(r, text)
	switch {
	case n == nil:
		return value.Value{}, wire.Mismatchf("the journal has no valid number here: %s", problem)
	case isInteger:
		n = decimalvalue.NewInteger(r, n.Unscaled())
	}
	return value.OfNative(n), nil
}
