-- name: CreateInvoice :one
INSERT INTO invoices (id, total, memo, stage, due, sent_at, grace) VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING *;

-- name: DeleteInvoice :execresult
DELETE FROM invoices WHERE id = $1;
