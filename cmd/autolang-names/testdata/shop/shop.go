// Package shop is a client whose names are generated.
package shop

import (
	"context"
	"iter"

	"github.com/autolang/autolang/cmd/autolang-names/testdata/shop/model"
)

// Client is a shop.
type Client struct{ Orders *orderService }

// New returns a client.
func New() *Client { return &Client{new(orderService)} }

// orderService handles orders.
type orderService struct{ finder[model.Order] }

type finder[T any] struct{}

// Find looks in `quotes`,
// on two lines.
//
//meta:operation GET /orders
func (finder[T]) Find(ctx context.Context, owner, query string, _ int) iter.Seq[T] { return nil }

// Stock counts things.
type Stock interface {
	// Count says how many there are.
	Count(sku string) (free, held int)
}

type stock struct{}

func (stock) Count(sku string) (free, held int) { return 0, 0 }

// NewStock returns a Stock.
func NewStock() Stock { return stock{} }
