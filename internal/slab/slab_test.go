package slab_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/autolang/autolang/internal/slab"
)

func TestListsDoNotGrowIntoOneAnother(t *testing.T) {
	var ints slab.Of[int]
	var odd, even []int
	for i := range 4 {
		odd, even = ints.Append(odd, 2*i+1), ints.Append(even, 2*i)
	}
	first, second := ints.List(1), ints.List(2)
	assert.Equal(t, []int{1, 9}, append(first, 9))
	assert.Equal(t, [][]int{{1, 3, 5, 7}, {0, 2, 4, 6}, {2}}, [][]int{odd, even, second})
}

func TestResetGivesZeroesAndSparesWhatWasKept(t *testing.T) {
	var names slab.Of[string]
	kept := names.Put("kept")
	names.Keep()
	names.Put("dropped")
	names.Reset()
	assert.Empty(t, *names.New())
	assert.Equal(t, "kept", *kept)
}

func TestPopMovesTheTopOfAStack(t *testing.T) {
	var ints slab.Of[int]
	stack := []int{1, 2, 3}
	assert.Equal(t, []int{2, 3}, ints.Pop(&stack, 1))
	assert.Equal(t, []int{1}, stack)
	assert.Nil(t, ints.Pop(&stack, 1))
}
