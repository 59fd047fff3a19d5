SELECT o.id, o.quantity * p.price AS amount
FROM ods_orders o
JOIN ods_products p ON p.id = o.product_id
WHERE o.status = 'refunded'
