CREATE OR REPLACE TEMP TABLE prices (key UBIGINT, input_cost_usd DOUBLE, cost_usd DOUBLE, wasted_usd DOUBLE)
