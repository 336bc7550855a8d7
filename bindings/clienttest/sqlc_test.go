//go:build integration

package clienttest

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	_ "modernc.org/sqlite"

	"github.com/autolang/autolang/bindings/clienttest/litedb"
	"github.com/autolang/autolang/bindings/clienttest/pgdb"
)

func TestIntegrationSQLCWithDatabaseSQL(t *testing.T) {
	db, err := sql.Open("sqlite", t.TempDir()+"/shop.db")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	schema, err := os.ReadFile("litedb/schema.sql")
	require.NoError(t, err)
	_, err = db.Exec(string(schema))
	require.NoError(t, err)

	lib := bind(t, "db", litedb.New(db))
	assert.Equal(t, []string{"ClearNotes", "CreateProduct", "GetProduct", "ListProducts"}, compileAll(t, lib))
	assert.Equal(t, `Product(id=1, name=Pen, price=9.5, stock=0, note=, retiredAt=1970-01-01T00:00:00Z)
Product(id=2, name=Desk, price=100.25, stock=null, note=null, retiredAt=null)
Desk 109.75
1
sql: no rows in result set`, prints(t, lib, `
		db.createProduct(CreateProductParams("Pen", BigDecimal("9.5"), stock = 0, note = "", retiredAt = Instant.EPOCH))
		db.createProduct(CreateProductParams("Desk", BigDecimal("100.25")))
		val all = db.listProducts().onEach { println(it) }
		println("${all.maxBy { it.price }.name} ${all.sumOf { it.price }}")
		println(db.clearNotes("").rowsAffected)
		try { db.getProduct(9) } catch (e: HostException) { println(e.message) }`))
}

// echoDB encodes a query's arguments as pgx does for PostgreSQL, and answers with a row of them.
type echoDB struct {
	pgdb.DBTX
	encoded [][]byte
}

var invoiceColumns = []uint32{pgtype.UUIDOID, pgtype.NumericOID, pgtype.TextOID, pgtype.TextOID, pgtype.DateOID, pgtype.TimestamptzOID, pgtype.IntervalOID}

type rowFunc func(into ...any) error

func (f rowFunc) Scan(into ...any) error { return f(into...) }

func (db *echoDB) QueryRow(_ context.Context, _ string, args ...any) pgx.Row {
	return rowFunc(func(into ...any) error {
		codecs := pgtype.NewMap()
		db.encoded = nil
		for i, column := range invoiceColumns {
			text, err := codecs.Encode(column, pgtype.TextFormatCode, args[i], []byte{})
			if err != nil {
				return err
			}
			db.encoded = append(db.encoded, text)
			if err := codecs.Scan(column, pgtype.TextFormatCode, text, into[i]); err != nil {
				return err
			}
		}
		return nil
	})
}

func (*echoDB) Exec(context.Context, string, ...any) (pgconn.CommandTag, error) {
	return pgconn.NewCommandTag("DELETE 3"), nil
}

func TestIntegrationSQLCWithPgx(t *testing.T) {
	db := new(echoDB)
	lib := bind(t, "db", pgdb.New(db))
	assert.Equal(t, "Invoice(id=null, total=null, memo=null, stage=null, due=null, sent_at=null, grace=null)\n3",
		prints(t, lib, `println(db.createInvoice(CreateInvoiceParams())); println(db.deleteInvoice().rowsAffected)`))
	assert.Equal(t, make([][]byte, len(invoiceColumns)), db.encoded)

	assert.Equal(t, "Invoice(id=00112233-4455-6677-8899-aabbccddeeff, total=12.50, memo=, stage=sent, due=2026-03-01T00:00:00Z, "+
		"sent_at=2026-03-01T00:00:00Z, grace=Interval(microseconds=0, days=3, months=0))", prints(t, lib, `
		val day = Instant.parse("2026-03-01T00:00:00Z")
		println(db.createInvoice(CreateInvoiceParams("00112233-4455-6677-8899-aabbccddeeff", BigDecimal("12.50"), "", "sent", day, day, Interval(days = 3))))`))
	assert.Equal(t, `["00112233-4455-6677-8899-aabbccddeeff" "12.50" "" "sent" "2026-03-01" "2026-03-01 00:00:00Z" "3 day 00:00:00"]`, fmt.Sprintf("%q", db.encoded))
}
