SELECT city, sum(orders) AS orders, round(sum(sold), 2) AS revenue
FROM dws_city_day
WHERE day > '{{ macros.ds_add(ds, -7) }}'
GROUP BY city
ORDER BY revenue DESC
LIMIT 3
