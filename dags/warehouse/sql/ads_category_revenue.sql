SELECT category, day, round(sold - refunded, 2) AS net_revenue
FROM dws_category_day
