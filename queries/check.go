package queries

import (
	"context"
	"errors"
)

// Gate is what a check allows.
type Gate struct {
	MaxWasteUSD float64 `json:"max_waste_usd"` // for each open or regressed incident
	MinHitRate  float64 `json:"min_hit_rate"`  // 0 asks for nothing
}

// Checked is the outcome of a check.
type Checked struct {
	Passed bool `json:"passed"`
	Gate
	Calls      int64    `json:"calls"`
	HitRate    *float64 `json:"hit_rate"`
	LowHitRate bool     `json:"low_hit_rate"`
	// Incidents are those that fail the check. One whose waste has no price does, as it cannot be shown to pass.
	Incidents []ListedIncident `json:"incidents"`
	Tolerated int64            `json:"tolerated"` // open or regressed, but within MaxWasteUSD
}

// Check holds the traffic that the filter lets through against a gate.
func (r *Reader) Check(ctx context.Context, filter Filter, gate Gate) (Checked, error) {
	filter.Limit = 0
	m, err := selectOne[Measures](ctx, r, "measures", filter)
	switch {
	case err != nil:
		return Checked{}, err
	case m.Calls == 0:
		return Checked{}, errors.New("no calls in the window, so nothing was checked")
	case m.HitRate == nil:
		return Checked{}, errors.New("no call in the window has cache counts, so nothing was checked")
	}
	c := Checked{Gate: gate, Calls: m.Calls, HitRate: m.HitRate, LowHitRate: *m.HitRate < gate.MinHitRate}
	incidents, err := r.Incidents(ctx, filter, StateOpen, StateRegressed)
	for _, i := range incidents {
		switch {
		case i.PeriodLostTokens == 0:
		case i.PeriodWastedUSD == nil || *i.PeriodWastedUSD > gate.MaxWasteUSD:
			c.Incidents = append(c.Incidents, i)
		default:
			c.Tolerated++
		}
	}
	c.Passed = !c.LowHitRate && len(c.Incidents) == 0
	return c, err
}
