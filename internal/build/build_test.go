package build

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheWholeStandardLibraryCompiles(t *testing.T) {
	require.NoError(t, standard().LoadAll())
}
