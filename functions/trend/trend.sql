SELECT shop, round(line.slope, 2) AS slope, round(line.intercept, 2) AS intercept, line.points
FROM (
    SELECT shop, trend(day, sales) AS line
    FROM values(
        'shop String, day UInt8, sales Nullable(Float64)',
        ('north', 1, 12), ('north', 2, 14), ('north', 3, NULL), ('north', 4, 18),
        ('south', 1, 30), ('south', 2, 27), ('west', 1, 5)
    )
    GROUP BY shop
)
ORDER BY shop
