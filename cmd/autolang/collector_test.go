package main

import (
	"runtime/debug"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheUsersPaceOfCollectionIsRestored(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	for usual, hurried := range map[int]int{90: 30, -1: -1} {
		debug.SetGCPercent(usual)
		c := postponeFirstCollection()
		restore := c.hurry()
		c.endPostponement() // as its timer would
		assert.Equal(t, hurried, debug.SetGCPercent(hurried))
		restore()
		assert.Equal(t, usual, debug.SetGCPercent(usual))
	}
}
