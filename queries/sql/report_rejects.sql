SELECT count(*) FROM rejects WHERE seen_at >= {{bind .UTC}}
