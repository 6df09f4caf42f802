package ingest

import (
	"github.com/tidwall/gjson"
)

// usageReportFormat is a page of Anthropic's usage report: totals for each stretch of time.
var usageReportFormat = format{
	name:       "anthropic-usage",
	recognises: func(record gjson.Result) bool { return hasOrLists(record, "starting_at", "ending_at", "results") },
	newReader:  byValue(paged(readUsageBucket)),
}

func readUsageBucket(bucket value) error {
	start := bucket.time("starting_at")
	if bucket.err != nil {
		return bucket.err
	}
	return bucket.at("results").readEach(func(r value) error {
		if !r.at("uncached_input_tokens").present() { // the cost report has the same envelope
			return r.passOver()
		}
		long := r.count("cache_creation.ephemeral_1h_input_tokens")
		written := r.count("cache_creation.ephemeral_5m_input_tokens").plus(long)
		c := &Call{
			StartedAt: start, Model: r.text("model"), Tier: pricedTier(r.text("service_tier")), Facts: Aggregate,
			Route: Route{Account: r.text("workspace_id")},
			Usage: disjointUsage(r.count("uncached_input_tokens"), r.count("cache_read_input_tokens"), written, r.count("output_tokens")),
		}
		c.Usage.WrittenLong = long.n
		c.setLabel("api_key_id", r.text("api_key_id"))
		// The id leaves the counts out, so that a bucket fetched again replaces itself.
		c.ID = derivedID(start.Unix(), c.Model, c.Route.Account, r.text("api_key_id"), r.text("service_tier"),
			r.text("context_window"), r.text("inference_geo"), r.text("speed"), r.text("account_id"), r.text("service_account_id"))
		return r.add(c)
	})
}

// pricedTier returns name if it is a tier that changes the price.
func pricedTier(name string) string {
	for _, tier := range pricedTiers {
		if name == tier {
			return tier
		}
	}
	return ""
}
