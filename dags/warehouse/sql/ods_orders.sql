-- The orders of the last four weeks, with their text made uniform.
SELECT id, day, product_id, quantity, trim(city) AS city, lower(status) AS status
FROM src_orders
WHERE day BETWEEN '{{ macros.ds_add(ds, -27) }}' AND '{{ ds }}'
