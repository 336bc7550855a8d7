package decimalvalue

import (
	"math"

	"github.com/autolang/autolang/internal/builtin"
)

// wordDigits is how many digits math/big handles in one step.
const wordDigits = 19

// leastOps is what any operation costs, for the numbers that it allocates.
const leastOps = 20

// PayProduct pays for multiplying, dividing or printing numbers with so many digits.
func PayProduct(r *builtin.Run, a, b int) { r.Work(leastOps + productOps(a, b)) }

// PayParse pays for reading a number with so many digits, which takes quadratic time at any length.
func PayParse(r *builtin.Run, digits int) {
	words := digits / wordDigits
	r.Work(leastOps + digits/2 + words*words/8)
}

func productOps(a, b int) int {
	const schoolbookWords = 64
	longer, shorter := max(a, b)/wordDigits, min(a, b)/wordDigits
	if shorter > schoolbookWords { // math/big splits such numbers, and then takes about n^1.5 steps
		shorter = int(math.Sqrt(float64(schoolbookWords * shorter)))
	}
	return (a+b)/7 + longer*shorter/6
}

// shiftOps is the cost of multiplying a number with so many digits by ten to the power of shift.
// Most of the power's own cost is its last squaring.
func shiftOps(digits, shift int) int { return productOps(shift/2, shift/2) + productOps(digits, shift) }
