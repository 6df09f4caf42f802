package queries

import "context"

// Measures are what compare and the report say of some traffic. A figure that is not known is nil.
type Measures struct {
	Calls        int64    `json:"calls"`
	PromptTokens *int64   `json:"prompt_tokens"`
	CostUSD      *float64 `json:"cost_usd"`
	HitRate      *float64 `json:"hit_rate"`
	// InputUSDPerMillion is the input cost of a million prompt tokens, among the calls that have a price.
	InputUSDPerMillion *float64 `json:"input_usd_per_million" db:"input_usd_per_million"`
	Breaks             int64    `json:"breaks"`
	LostTokens         int64    `json:"lost_tokens"`
	WastedUSD          *float64 `json:"wasted_usd"`
	// PromptChangeShare is the share of lost tokens that changes to tools, system prompt or history account for.
	PromptChangeShare *float64 `json:"prompt_change_share"`
	// HitTTFT is of calls that read from the cache and did not break.
	HitTTFT   TTFT `json:"hit_ttft" db:"-"`
	BreakTTFT TTFT `json:"break_ttft" db:"-"`
}

// TTFT is the time to first token of the calls that log it.
type TTFT struct {
	Calls    int64  `json:"calls"`
	MedianMs *int64 `json:"median_ms"`
	P95Ms    *int64 `json:"p95_ms" db:"p95_ms"`
}

// Measures sums up the traffic that the filter lets through.
func (r *Reader) Measures(ctx context.Context, filter Filter) (Measures, error) {
	m, err := selectOne[Measures](ctx, r, "measures", filter)
	if err != nil {
		return m, err
	}
	rows, err := selectAll[struct {
		Broke bool
		TTFT
	}](ctx, r, "measures_ttft", filter)
	for _, row := range rows {
		if row.Broke {
			m.BreakTTFT = row.TTFT
		} else {
			m.HitTTFT = row.TTFT
		}
	}
	return m, err
}
