package main

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAModelSeesTheGeneratedNames(t *testing.T) {
	t.Chdir("testdata/app") // which does not compile without them
	t.Setenv("GOPACKAGE", "")
	generated, overlay := filepath.Join(t.TempDir(), "names.go"), filepath.Join(t.TempDir(), "overlay.json")
	require.NoError(t, run([]string{"-o", generated, "Shout", "../shop.Client", "../shop.Stock"}, io.Discard))
	text, err := os.ReadFile(generated)
	require.NoError(t, err)
	assert.NotContains(t, string(text), "GetTotal")

	replacements, err := json.Marshal(map[string]any{"Replace": map[string]string{"names_gen.go": generated}})
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(overlay, replacements, 0o600))
	description, err := exec.Command("go", "run", "-overlay", overlay, ".").CombinedOutput()
	require.NoError(t, err, "%s", description)
	assert.Contains(t, string(description), `
@import("shop")
/** Order is a purchase. */
data class Order(
  /** Editor changed it last. */ val editor: String = "",
  /** in cents */ val total: Int = 0
)
/** Client is a shop. */
object shop {
  /** orderService handles orders. */
  object orders {
    /** Find looks in 'quotes', on two lines. */
    fun find(owner: String, query: String, arg3: Int): Sequence<Order>
  }
}

@import("stock")
data class CountResult(val free: Int = 0, val held: Int = 0)
object stock {
  /** Count says how many there are. */
  fun count(sku: String): CountResult
}

@import("text")
object text {
  /** Shout makes text louder. */
  fun shout(text: String, times: Int): String
}
`)
}

func TestAWholePackageCanBeATarget(t *testing.T) {
	t.Setenv("GOPACKAGE", "app")
	text, err := generate("shopNames", []string{"./testdata/shop"})
	require.NoError(t, err)
	for _, want := range []string{"\npackage app\n", "var shopNames = bindings.Names(`", "/shop.NewStock()(_) NewStock returns a Stock.\n", "\tFind(ctx,owner,query,_)(_)"} {
		assert.Contains(t, text, want)
	}
}

func TestMistakesAreExplained(t *testing.T) {
	for message, args := range map[string][]string{
		"has no type or function Clinet": {"./testdata/shop.Clinet"},
		"./testdata/nowhere: ":           {"./testdata/nowhere.Client"},
		"cannot be the name":             {"-var", "my-names", "."},
		"wrong usage":                    {},
	} {
		assert.ErrorContains(t, run(append([]string{"-o", filepath.Join(t.TempDir(), "names.go")}, args...), io.Discard), message)
	}
}
