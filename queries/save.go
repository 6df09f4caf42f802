package queries

import (
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/cachewatch/cachewatch/detect"
	"github.com/cachewatch/cachewatch/prompt"
)

// write runs work in a transaction, with the store's progress as it stands.
func (run *ingestion) write(ctx context.Context, work func(progress) error) error {
	if err := run.acquire(ctx); err != nil {
		return err
	}
	return run.transact(ctx, func() error {
		p, err := run.progress(ctx)
		if err != nil {
			return err
		}
		return work(p)
	})
}

// saveAhead stores text before its calls, since compressing it takes long and a block without a call does no harm.
// Not so in a pruned store: there it could bring back what was dropped.
func (run *ingestion) saveAhead(ctx context.Context, blocks []*prompt.Block) error {
	return run.write(ctx, func(p progress) error {
		if p.Pruned {
			return nil
		}
		return run.saveBlocks(ctx, blocks, false)
	})
}

// save writes a batch's calls, and the checkpoints that say they have been read, in one transaction.
func (run *ingestion) save(ctx context.Context, b *batch) error {
	if b.empty() {
		return nil
	}
	return run.write(ctx, func(p progress) error {
		// Each commit adds a row group, and ingests may come every minute. Merging can take seconds, so few do it.
		const mergeEvery = 100
		if b.first && b.last && p.Runs%mergeEvery == mergeEvery-1 {
			if _, err := run.conn.ExecContext(ctx, "SET max_vacuum_tasks = 4"); err != nil {
				return err
			}
		}
		if err := run.saveCalls(ctx, b, p); err != nil {
			return err
		}
		if err := run.saveRejects(ctx, b.rejects); err != nil {
			return err
		}
		return run.saveCheckpoints(ctx, b.checkpoints, run.readOptions)
	})
}

func (run *ingestion) saveCalls(ctx context.Context, b *batch, p progress) (err error) {
	fresh, added := b.calls.rows, len(b.calls.rows)
	if added == 0 {
		return nil
	}
	alone := b.alone != nil && reflect.DeepEqual(b.alone.settings, p.Settings) && (p.Runs == 0 || b.parts == 0)
	if alone && p.Runs > 0 {
		if alone, err = run.standsAlone(ctx, fresh); err != nil {
			return err
		}
	}
	if !alone {
		if fresh, added, err = run.reconcile(ctx, b.calls); err != nil {
			return err
		}
	}
	run.NewCalls, run.KnownCalls = run.NewCalls+added, run.KnownCalls+len(b.calls.rows)-added
	if len(fresh) == 0 {
		return nil
	}
	if run.Run == 0 {
		p.Runs++
		run.Run = p.Runs
	}
	for _, r := range fresh {
		r.run = run.Run
	}
	blocks := b.newBlocks[b.handedOn:]
	if p.Pruned {
		blocks = blocksOf(fresh)
	}
	if err := run.saveBlocks(ctx, blocks, p.Pruned); err != nil {
		return err
	}
	calls := callsTable
	if alone {
		calls = b.alone.calls
		for _, r := range b.alone.breaks {
			r.run = run.Run
		}
		run.Detected, err = true, breaksTable.insert(ctx, run.Store, b.alone.breaks)
	} else {
		err = run.detectIfCheap(ctx, &p, b, fresh)
	}
	if err != nil {
		return err
	}
	if err := calls.insert(ctx, run.Store, fresh); err != nil {
		return err
	}
	return run.setMeta(ctx, "progress", p)
}

// standsAlone reports whether calls without bodies share no id, link or thread with a stored call.
func (s *Store) standsAlone(ctx context.Context, rows []*callRow) (bool, error) {
	keys := make([]uint64, 0, 2*len(rows))
	var before callRow
	for _, r := range rows {
		keys = append(keys, r.Key, detect.KeyOf(r.RequestID))
		if before.Call.Call == nil || r.SessionID != before.SessionID || r.Thread != before.Thread || r.Link != before.Key {
			keys = append(keys, r.Link, r.ThreadKey())
		}
		before.Call = r.Call
	}
	if err := s.want(ctx, slices.DeleteFunc(keys, func(key uint64) bool { return key == 0 })); err != nil {
		return false, err
	}
	related, err := selectOne[bool](ctx, &s.Reader, "any_related", nil)
	return !related, err
}

// detectIfCheap looks at fresh calls before they are written, so that they are written once. Every stored call after
// them must be looked at again too. If those are many, it leaves all to catchUp, lest each batch redo the last.
func (run *ingestion) detectIfCheap(ctx context.Context, p *progress, b *batch, fresh []*callRow) error {
	for _, r := range fresh {
		p.staleFrom(r.StartedAt)
	}
	room := limits{calls: len(fresh) / 4, parts: b.parts / 4}
	if b.last {
		room = limits{calls: max(room.calls, run.limits.calls-len(fresh)), parts: max(room.parts, run.limits.parts-b.parts)}
	}
	w, err := run.windowFrom(ctx, p.Stale, room)
	if err != nil || !w.Until.IsZero() {
		return err
	}
	p.Stale = time.Time{}
	return run.detectWindow(ctx, w, fresh, detect.New(p.Settings))
}

func blocksOf(rows []*callRow) (blocks []*prompt.Block) {
	listed := map[uint64]bool{}
	for _, r := range rows {
		for i := 0; r.Prompt != nil && i < r.Prompt.Len(); i++ {
			if part, _ := r.Prompt.At(i); !listed[part.Hash] && part.Text != "" {
				listed[part.Hash], blocks = true, append(blocks, part.Block)
			}
		}
	}
	return blocks
}
