CREATE TABLE products (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  price TEXT NOT NULL,
  stock INTEGER,
  note TEXT,
  retired_at TIMESTAMP
);
