package precise

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

// The wanted values are what Kotlin prints on the JVM.
func TestResultsAreTheJVMs(t *testing.T) {
	for name, c := range map[string]struct{ got, want float64 }{
		"interest":       {Pow(1.07, 30), 7.612255042662042},
		"discount":       {Pow(1.004167, -360), 0.22379984950138038},
		"cube root":      {Pow(27, 1.0/3), 3},
		"negative base":  {Pow(-2, 3), -8},
		"power of ten":   {Pow(10, -2), 0.01},
		"exp":            {Exp(10), 22026.465794806718},
		"log":            {Log(10), 2.302585092994046},
		"log of one":     {Log(1), 0},
		"log of zero":    {Log(0), math.Inf(-1)},
		"exact log10":    {Log10(1000), 3},
		"sine of pi":     {Sin(math.Pi), 1.2246467991473532e-16},
		"cosine of half": {Cos(math.Pi / 2), 6.123233995736766e-17},
		"tangent":        {Tan(math.Pi / 4), 0.9999999999999999},
		"asin":           {Asin(0.5), 0.5235987755982989},
		"acos at an end": {Acos(-1), math.Pi},
		"atan2":          {Atan2(1, -2), 2.677945044588987},
		"hypot":          {Hypot(1.5, 2.7), 3.0886890422961004},
	} {
		assert.Equal(t, c.want, c.got, name)
	}
	assert.True(t, math.IsNaN(Pow(-8, 0.5)))
	assert.True(t, math.IsNaN(Asin(2)))
}
