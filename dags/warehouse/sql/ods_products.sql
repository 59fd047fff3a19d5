SELECT id, name, category, cents / 100.0 AS price
FROM src_products
