// Package model is a dependency of the client.
package model

type (
	// Order is a purchase.
	Order struct {
		audited
		Total int // in cents
	}
	audited struct {
		// Editor changed it last.
		Editor string
	}
)

// GetTotal is a getter, which scripts do not call.
func (o Order) GetTotal() int { return o.Total }
