package queries

import (
	"context"
	"slices"
	"time"

	"github.com/cachewatch/cachewatch/detect"
	"github.com/cachewatch/cachewatch/ingest"
	"github.com/cachewatch/cachewatch/prompt"
)

// window is a span of time whose calls fit in memory. A zero Until means to the end.
type window struct {
	From, Until time.Time
}

// The templates ask how far back detection looks.
func (w window) Horizon() time.Time { return w.From.Add(-detect.Horizon) }
func (window) SessionDepth() int    { return detect.SessionDepth }
func (window) RouteDepth() int      { return detect.RouteDepth }
func (window) Aggregate() uint32    { return uint32(ingest.Aggregate) }
func (window) MatchDepth() int      { return detect.MatchDepth }
func (window) MatchColumns() []string {
	return []string{"tip_key", "first_anchor_key", "last_anchor_key"}
}

func (s *Store) windowFrom(ctx context.Context, from time.Time, room limits) (window, error) {
	until, err := selectOne[*time.Time](ctx, &s.Reader, "window_end", struct {
		From         time.Time
		Calls, Parts int
	}{from, max(room.calls, 1), max(room.parts, 1)})
	if until == nil {
		return window{From: from}, err
	}
	if !until.After(from) { // calls of one instant cannot be parted
		return window{From: from, Until: from.Add(time.Microsecond)}, err
	}
	return window{From: from, Until: *until}, err
}

// detectWindow works out parents, breaks and costs for the stored calls in w, and for fresh ones that are not
// stored yet. It writes the breaks and updates the stored calls; the fresh calls are the caller's to write.
func (run *ingestion) detectWindow(ctx context.Context, w window, fresh []*callRow, detector *detect.Detector) error {
	run.Detected = true
	stored, err := run.loadCalls(ctx, "calls_in_window", w)
	if err != nil {
		return err
	}
	before := make([]callRow, len(stored))
	for i, r := range stored {
		before[i], r.Settled = *r, r.frozen
	}
	earlier, err := run.loadContext(ctx, w, callsOf(stored, fresh))
	if err != nil {
		return err
	}
	calls := callsOf(earlier, stored, fresh)
	detect.Sort(calls)
	linked := detector.Link(calls)

	price(detector, slices.Concat(stored, fresh))
	var changed []*callRow
	for i, r := range stored {
		if old := &before[i]; r.Standing != old.Standing || r.priced != old.priced || r.cost != old.cost {
			changed = append(changed, r)
		}
	}
	if err := run.updateFindings(ctx, changed); err != nil {
		return err
	}
	if len(stored) > 0 {
		if err := run.exec(ctx, "delete_breaks_in_window", w); err != nil {
			return err
		}
	}
	if err := run.markForks(ctx, linked.Forks); err != nil {
		return err
	}
	return run.explain(ctx, detector, linked.Suspects, slices.Concat(stored, fresh))
}

func price(detector *detect.Detector, rows []*callRow) {
	for _, r := range rows {
		r.cost, r.priced = detector.Cost(&r.Call, 0)
	}
}

func callsOf(lists ...[]*callRow) (calls []*detect.Call) {
	for _, rows := range lists {
		calls = slices.Grow(calls, len(rows))
		for _, r := range rows {
			calls = append(calls, &r.Call)
		}
	}
	return calls
}

// loadContext returns the calls before the window that those in it may continue, or be compared with.
func (s *Store) loadContext(ctx context.Context, w window, calls []*detect.Call) ([]*callRow, error) {
	if err := s.want(ctx, detect.Needs(calls)); err != nil {
		return nil, err
	}
	if err := s.exec(ctx, "want_context", w); err != nil {
		return nil, err
	}
	rows, err := s.loadCalls(ctx, "calls_wanted", nil)
	for _, r := range rows {
		r.Settled = true
	}
	return rows, err
}

func (s *Store) updateFindings(ctx context.Context, rows []*callRow) error {
	if len(rows) == 0 {
		return nil
	}
	columns := namesOf(findingColumns)
	if err := s.exec(ctx, "create_findings", columns); err != nil {
		return err
	}
	if err := findingsTable.insert(ctx, s, rows); err != nil {
		return err
	}
	return s.exec(ctx, "update_findings", columns)
}

func (s *Store) markForks(ctx context.Context, keys []uint64) error {
	if len(keys) == 0 {
		return nil
	}
	if err := s.want(ctx, keys); err != nil {
		return err
	}
	return s.exec(ctx, "mark_wanted_forks", nil)
}

// explain stores the suspects' breaks, holding only as much of the stored text at a time as the limits allow.
func (run *ingestion) explain(ctx context.Context, detector *detect.Detector, suspects []*detect.Suspect, rows []*callRow) error {
	runs := make(map[uint64]int64, len(suspects))
	for _, s := range suspects {
		runs[s.Call.Key] = 0
	}
	for _, r := range rows {
		if _, suspected := runs[r.Key]; suspected {
			runs[r.Key] = r.run
		}
	}
	for len(suspects) > 0 {
		taken, blocks := takeByText(suspects, run.limits.text)
		if err := run.loadText(ctx, blocks); err != nil {
			return err
		}
		var breaks []*breakRow
		for _, b := range detector.Explain(suspects[:taken]) {
			breaks = append(breaks, newBreakRow(b, detector, runs[b.Call.Key]))
		}
		if err := breaksTable.insert(ctx, run.Store, breaks); err != nil {
			return err
		}
		for _, block := range blocks {
			block.Text = ""
		}
		suspects = suspects[taken:]
	}
	return nil
}

// takeByText returns how many suspects can be explained with about so many bytes of stored text, and the blocks to load.
func takeByText(suspects []*detect.Suspect, bytes int) (taken int, blocks []*prompt.Block) {
	listed := map[*prompt.Block]bool{}
	for ; taken < len(suspects) && bytes > 0; taken++ {
		for _, block := range suspects[taken].Blocks() {
			if block.Text == "" && !listed[block] {
				listed[block], blocks, bytes = true, append(blocks, block), bytes-block.Size
			}
		}
	}
	return taken, blocks
}
