package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	_ "modernc.org/sqlite"

	"github.com/autolang/autolang/bindings"
)

// Order is a row as a script sees it.
type Order struct {
	ID       int64
	Customer string
	Cents    int64
	Status   string `doc:"open, paid or cancelled"`
}

// Store is what scripts may do. Each method reads the tenant from the context, which a script cannot set.
type Store struct{ db *sql.DB }

type tenantKey struct{}

const sampleData = `
	CREATE TABLE IF NOT EXISTS orders (id INTEGER PRIMARY KEY, tenant TEXT, customer TEXT, cents INTEGER, status TEXT);
	INSERT OR IGNORE INTO orders VALUES
		(1, 'north', 'c-100', 1200, 'paid'), (2, 'north', 'c-101', 800, 'open'),
		(3, 'north', 'c-100', 300, 'paid'), (4, 'south', 'c-200', 9900, 'open')`

func openStore(path string) (*Store, error) {
	db, err := sql.Open("sqlite", path)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // SQLite has one writer
	if _, err := db.Exec(sampleData); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &Store{db}, nil
}

func (s *Store) library() (*bindings.Library, error) {
	return bindings.FromMethods("shop", s,
		bindings.Doc("Orders", "Lists the caller's orders, or those with one status.", "status"),
		bindings.Doc("Cancel", "Cancels an open order.", "id"))
}

// Orders lists the tenant's orders.
func (s *Store) Orders(ctx context.Context, status *string) (orders []Order, err error) {
	rows, err := s.db.QueryContext(ctx,
		`SELECT id, customer, cents, status FROM orders WHERE tenant = ? AND status = coalesce(?, status) ORDER BY id`, ctx.Value(tenantKey{}), status)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	for rows.Next() {
		var o Order
		if err := rows.Scan(&o.ID, &o.Customer, &o.Cents, &o.Status); err != nil {
			return nil, err
		}
		orders = append(orders, o)
	}
	return orders, rows.Err()
}

// Cancel cancels one of the tenant's orders.
func (s *Store) Cancel(ctx context.Context, id int64) error {
	err := s.db.QueryRowContext(ctx,
		`UPDATE orders SET status = 'cancelled' WHERE tenant = ? AND id = ? AND status = 'open' RETURNING id`, ctx.Value(tenantKey{}), id).Scan(&id)
	if errors.Is(err, sql.ErrNoRows) {
		return fmt.Errorf("there is no open order %d", id)
	}
	return err
}
