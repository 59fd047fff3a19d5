SELECT s.category, s.day, sum(s.amount) AS sold, coalesce(sum(r.amount), 0) AS refunded
FROM dwd_sales s
LEFT JOIN dwd_refunds r ON r.id = s.id
GROUP BY s.category, s.day
