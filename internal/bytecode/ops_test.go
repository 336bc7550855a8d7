package bytecode

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEachOperationHasARow(t *testing.T) {
	for op := range numOps {
		assert.NotEmpty(t, ops[op].name, "operation %d", op)
		assert.NotEmpty(t, ops[op].operands, "operation %d", op)
	}
}
