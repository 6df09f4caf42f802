package queries

import (
	"context"
	"database/sql/driver"
	"time"

	"github.com/cachewatch/cachewatch/detect"
)

type repricedRow struct {
	callRow
	lost int64
}

// repricingTable reads only what a price depends on, and the tokens that the call's break lost.
var repricingTable = func() table[repricedRow] {
	t := table[repricedRow]{name: "store_calls", columns: []column[repricedRow]{field("lost_tokens", func(r *repricedRow) *int64 { return &r.lost })}}
	for _, c := range append([]column[callRow]{keyColumn}, loggedColumns...) {
		if c.set != nil {
			t.columns = append(t.columns, column[repricedRow]{name: c.name, set: func(r *repricedRow, v driver.Value) { c.set(&r.callRow, v) }})
		}
	}
	return t
}()

var pricesTable = table[repricedRow]{"prices", []column[repricedRow]{
	derived("key", func(r *repricedRow) uint64 { return r.Key }),
	optional("input_cost_usd", func(r *repricedRow) (*float64, *bool) { return &r.cost.Input, &r.priced }),
	optional("cost_usd", func(r *repricedRow) (*float64, *bool) { return &r.cost.Total, &r.priced }),
	optional("wasted_usd", func(r *repricedRow) (*float64, *bool) { return &r.cost.Wasted, &r.priced }),
}}

// reprice works out every stored cost again, and leaves the verdicts as they are.
func (run *ingestion) reprice(ctx context.Context, detector *detect.Detector) error {
	for from := time.Unix(0, 0).UTC(); !from.IsZero(); {
		w, err := run.windowFrom(ctx, from, run.limits)
		if err != nil {
			return err
		}
		rows, err := repricingTable.load(ctx, run.Store, "calls_with_losses", w, func() *repricedRow { return &repricedRow{callRow: *newCallRow()} })
		if err != nil {
			return err
		}
		for _, r := range rows {
			r.cost, r.priced = detector.Cost(&r.Call, r.lost)
		}
		if err := run.exec(ctx, "create_prices", nil); err != nil {
			return err
		}
		if err := pricesTable.insert(ctx, run.Store, rows); err != nil {
			return err
		}
		if err := run.exec(ctx, "update_prices", nil); err != nil {
			return err
		}
		from = w.Until
	}
	return nil
}
