package queries

import (
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/cachewatch/cachewatch/detect"
	"github.com/cachewatch/cachewatch/ingest"
)

// summedUp records what store_days takes account of, so that a stopped ingest leaves no day out.
type summedUp struct {
	Runs     int64           `json:"runs"`
	Settings detect.Settings `json:"settings"`
}

// modelDay is a row of store_days.
type modelDay struct {
	detect.Day
	Date, StartedAt, EndedAt       time.Time
	App, Model                     string
	Uncached, Written, WrittenLong int64
}

// regressionRow is a row of store_regressions.
type regressionRow struct {
	RegressionDay
	App     string
	EndedAt time.Time
	Run     int64
}

// findRegressions leaves a store alone until its calls span enough days to show one.
func (run *ingestion) findRegressions(ctx context.Context) error {
	due, err := selectOne[struct{ Due bool }](ctx, &run.Reader, "days_due", detect.ShortestRegressionHistory)
	if err != nil || !due.Due {
		return err
	}
	return run.updateDays(ctx)
}

// updateDays sums up the days that have changed, and judges every day again: there are few.
func (run *ingestion) updateDays(ctx context.Context) error {
	p, err := run.progress(ctx)
	if err != nil {
		return err
	}
	done := summedUp{Settings: detect.DefaultSettings()}
	if _, err := run.meta(ctx, "days", &done); err != nil {
		return err
	}
	if !reflect.DeepEqual(done.Settings, p.Settings) {
		done.Runs = 0
	} else if done.Runs == p.Runs && !run.Detected {
		return nil
	}
	return run.transact(ctx, func() error {
		if err := run.sumUpDays(ctx, min(done.Runs+1, p.Runs)); err != nil {
			return err
		}
		if err := run.judgeDays(ctx, detect.New(p.Settings), p.Runs); err != nil {
			return err
		}
		return run.setMeta(ctx, "days", summedUp{p.Runs, p.Settings})
	})
}

// sumUpDays starts at the earliest call of the runs from one on, since a call can change the verdict on later ones.
func (run *ingestion) sumUpDays(ctx context.Context, fromRun int64) error {
	if run.Run != 0 { // another process may have summed up while this one was still reading
		fromRun = min(fromRun, run.Run)
	}
	changed, err := selectOne[struct{ Day *time.Time }](ctx, &run.Reader, "days_changed", fromRun)
	if err != nil || changed.Day == nil {
		return err
	}
	if err := run.exec(ctx, "days_delete", *changed.Day); err != nil {
		return err
	}
	return run.exec(ctx, "days_add", struct {
		From      time.Time
		Aggregate uint32
	}{*changed.Day, uint32(ingest.Aggregate)})
}

func (run *ingestion) judgeDays(ctx context.Context, detector *detect.Detector, latestRun int64) error {
	rows, err := selectAll[modelDay](ctx, &run.Reader, "days", nil)
	if err != nil {
		return err
	}
	known, err := selectAll[regressionRow](ctx, &run.Reader, "regression_runs", nil)
	if err != nil {
		return err
	}
	var found []*regressionRow
	for _, app := range splitBy(rows, func(r modelDay) string { return r.App }) {
		found = append(found, regressionsOf(splitBy(app, func(r modelDay) int64 { return r.Date.Unix() }), detector)...)
	}
	for _, row := range found {
		row.Run = latestRun
		sameDay := func(k regressionRow) bool {
			return k.App == row.App && k.StartedAt.Equal(row.StartedAt.Truncate(24*time.Hour))
		}
		if i := slices.IndexFunc(known, sameDay); i >= 0 {
			row.Run = known[i].Run
		}
	}
	if len(known) > 0 {
		if err := run.exec(ctx, "regressions_delete", nil); err != nil {
			return err
		}
	}
	return regressionsTable.insert(ctx, run.Store, found)
}

// regressionsOf judges one application's days, each of which has a row for each model.
func regressionsOf(days [][]modelDay, detector *detect.Detector) (rows []*regressionRow) {
	totals := make([]detect.Day, len(days))
	for i, models := range days {
		for _, m := range models {
			t := &totals[i]
			t.Calls, t.Prompt, t.Read, t.Explained = t.Calls+m.Calls, t.Prompt+m.Prompt, t.Read+m.Read, t.Explained+m.Explained
			t.ReadSquares, t.Products, t.PromptSquares = t.ReadSquares+m.ReadSquares, t.Products+m.Products, t.PromptSquares+m.PromptSquares
		}
	}
	for _, low := range detect.Regressions(totals) {
		total, models := totals[low.Index], days[low.Index]
		row := &regressionRow{App: models[0].App, RegressionDay: RegressionDay{
			StartedAt: models[0].StartedAt, Calls: total.Calls, HitRate: total.HitRate(), BaselineHitRate: low.Baseline,
			LostTokens: int64(low.Fall * float64(total.Prompt)),
		}}
		var wasted float64
		for _, m := range models {
			if m.EndedAt.After(row.EndedAt) {
				row.EndedAt = m.EndedAt
			}
			// Each model bears the loss as it bears the tokens that were not read.
			lost := float64(row.LostTokens) * float64(m.Prompt-m.Read) / float64(total.Prompt-total.Read)
			if cost, priced := detector.Cost(m.asCall(), int64(lost)); priced {
				wasted, row.WastedUSD = wasted+cost.Wasted, &wasted
			}
		}
		rows = append(rows, row)
	}
	return rows
}

func (m modelDay) asCall() *detect.Call {
	return &detect.Call{Call: &ingest.Call{StartedAt: m.StartedAt, Model: m.Model, Facts: ingest.Aggregate, Usage: ingest.Usage{
		Uncached: m.Uncached, Read: m.Read, Written: m.Written, WrittenLong: m.WrittenLong, HasInput: true, HasCache: true,
	}}}
}

// splitBy cuts rows wherever their key changes.
func splitBy[T any, K comparable](rows []T, key func(T) K) (groups [][]T) {
	start := 0
	for i := range rows {
		if i+1 == len(rows) || key(rows[i+1]) != key(rows[i]) {
			groups, start = append(groups, rows[start:i+1]), i+1
		}
	}
	return groups
}

var regressionsTable = table[regressionRow]{"store_regressions", []column[regressionRow]{
	derived("incident_id", func(r *regressionRow) string { return detect.RegressionID(r.App) }),
	derived("app", func(r *regressionRow) string { return r.App }),
	derived("started_at", func(r *regressionRow) time.Time { return r.StartedAt }),
	derived("ended_at", func(r *regressionRow) time.Time { return r.EndedAt }),
	derived("run", func(r *regressionRow) int64 { return r.Run }),
	derived("calls", func(r *regressionRow) int64 { return r.Calls }),
	always("hit_rate", func(r *regressionRow) float64 { return r.HitRate }, nil),
	derived("baseline_hit_rate", func(r *regressionRow) float64 { return r.BaselineHitRate }),
	derived("lost_tokens", func(r *regressionRow) int64 { return r.LostTokens }),
	nullable("wasted_usd", func(r *regressionRow) (float64, bool) {
		if r.WastedUSD == nil {
			return 0, false
		}
		return *r.WastedUSD, true
	}, nil),
}}
