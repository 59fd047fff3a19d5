SELECT city, day, count(*) AS orders, sum(amount) AS sold
FROM dwd_sales
GROUP BY city, day
