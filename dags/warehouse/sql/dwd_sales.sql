-- An order that was refunded later still counts as a sale.
SELECT o.id, o.day, o.city, p.category, o.quantity * p.price AS amount
FROM ods_orders o
JOIN ods_products p ON p.id = o.product_id
WHERE o.status IN ('paid', 'refunded')
