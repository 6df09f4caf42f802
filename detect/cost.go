package detect

import "github.com/cachewatch/cachewatch/ingest"

// Cost is a list-price estimate in dollars.
type Cost struct {
	Input  float64 // of the prompt
	Total  float64
	Wasted float64 // what the lost tokens cost, less what reading them would have
}

// Cost prices a call that lost some tokens. It reports false if the model or the counts are unknown.
func (d *Detector) Cost(c *Call, lost int64) (Cost, bool) {
	u := c.Usage
	size := c.promptTokens()
	if c.Facts.Has(ingest.Aggregate) { // a sum of prompts does not reach a long-context tier
		size = 0
	}
	price, known := d.modelOf(c).Price(c.StartedAt, size, c.Tier)
	if !known || !u.HasInput {
		return Cost{}, false
	}
	input := price.InputCost(u.Uncached, u.Read, u.Written, u.WrittenLong)
	return Cost{input, input + price.OutputCost(u.Output), price.Waste(lost, u.Written, u.WrittenLong)}, true
}
