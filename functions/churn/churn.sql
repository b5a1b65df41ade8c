SELECT id, round(churn_risk(plan, country, months, spend), 2) AS risk
FROM values(
    'id UInt8, plan LowCardinality(String), country Nullable(String), months UInt16, spend Nullable(Float64)',
    (1, 'team', 'JP', 48, 90), (2, 'free', NULL, 2, NULL), (3, 'free', 'DE', 20, 35.5)
)
ORDER BY risk DESC
