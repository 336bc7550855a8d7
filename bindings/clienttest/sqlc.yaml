version: "2"
sql:
  - engine: sqlite
    schema: litedb/schema.sql
    queries: litedb/query.sql
    gen:
      go:
        package: litedb
        out: litedb
        omit_sqlc_version: true
        overrides:
          - column: products.price
            go_type: github.com/shopspring/decimal.Decimal
  - engine: postgresql
    schema: pgdb/schema.sql
    queries: pgdb/query.sql
    gen:
      go:
        package: pgdb
        out: pgdb
        sql_package: pgx/v5
        emit_json_tags: true
        omit_sqlc_version: true
