UPDATE store_calls SET input_cost_usd = prices.input_cost_usd, cost_usd = prices.cost_usd
FROM prices WHERE store_calls.key = prices.key;
UPDATE store_breaks SET wasted_usd = prices.wasted_usd FROM prices WHERE store_breaks.key = prices.key;
