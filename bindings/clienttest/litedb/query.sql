-- name: CreateProduct :one
INSERT INTO products (name, price, stock, note, retired_at) VALUES (?, ?, ?, ?, ?) RETURNING *;

-- name: GetProduct :one
SELECT * FROM products WHERE id = ?;

-- name: ListProducts :many
SELECT * FROM products ORDER BY id;

-- name: ClearNotes :execresult
UPDATE products SET note = NULL WHERE note = ?;
