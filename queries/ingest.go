package queries

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"
	"time"

	"github.com/cachewatch/cachewatch/detect"
	"github.com/cachewatch/cachewatch/ingest"
)

// IngestOptions says what to ingest and how.
type IngestOptions struct {
	Paths []string
	Read  ingest.Options // Checkpoints is filled in from the store
	Shard ingest.Shard
	// Configure may change the store's detection settings. The change is kept, and applies to stored calls too.
	Configure func(*detect.Settings)
	// Observe is told of each batch that is read, and of the size of all the files.
	Observe func(batch *ingest.Batch, totalBytes int64)

	limits limits
}

// Ingested is what an ingest changed.
type Ingested struct {
	Run         int64 // identifies the calls that it brought; 0 if there were none
	NewCalls    int
	KnownCalls  int  // records of calls that the store already had
	OtherShards int  // records of calls that belong to other shards
	KnownFiles  bool // whether an earlier ingest found calls in one of the files
	Detected    bool // whether anything was worked out anew
}

// progress is the store's own record of its ingests. It changes in the same transaction as the calls.
type progress struct {
	Runs int64 `json:"runs"`
	// Stale is the time from which stored calls have yet to be looked at, because they or earlier ones are new.
	Stale    time.Time       `json:"stale,omitzero"`
	Reprice  bool            `json:"reprice,omitzero"`
	Settings detect.Settings `json:"settings"`
}

func (s *Store) progress(ctx context.Context) (progress, error) {
	p := progress{Settings: detect.DefaultSettings()}
	_, err := s.meta(ctx, "progress", &p)
	return p, err
}

// Settings returns the thresholds and price overrides that the store's findings were made with.
func (s *Store) Settings(ctx context.Context) (detect.Settings, error) {
	p, err := s.progress(ctx)
	return p.Settings, err
}

// Incomplete reports whether an ingest is under way, or was stopped, with calls still to be looked at.
func (s *Store) Incomplete(ctx context.Context) (bool, error) {
	p, err := s.progress(ctx)
	return !p.Stale.IsZero() || p.Reprice, err
}

func (p *progress) staleFrom(at time.Time) {
	if p.Stale.IsZero() || at.Before(p.Stale) {
		p.Stale = at
	}
}

// ingestion is one run of Ingest. Another process may write between any two of its transactions, so it carries
// nothing over that it read from the store.
type ingestion struct {
	*Store
	Ingested
	limits      limits
	readOptions string
	batch       *batch
	shaper      detect.Shaper
}

// Ingest reads logs into the store and finds their breaks. It may be stopped at any moment: running it again gives
// the result of one clean run. It lets other processes at the store whenever they ask.
func (s *Store) Ingest(ctx context.Context, options IngestOptions) (Ingested, error) {
	run := &ingestion{Store: s, limits: cmp.Or(options.limits, defaultLimits), batch: newBatch()}
	err := run.configure(ctx, options.Configure)
	if err == nil {
		err = run.read(ctx, options)
	}
	if err == nil {
		err = run.flush(ctx, true)
	}
	if err == nil {
		err = run.catchUp(ctx)
	}
	return run.Ingested, err
}

func (run *ingestion) configure(ctx context.Context, change func(*detect.Settings)) error {
	if change == nil {
		return nil
	}
	p, err := run.progress(ctx)
	before := p.Settings
	if change(&p.Settings); err != nil || reflect.DeepEqual(before, p.Settings) {
		return err
	}
	p.Reprice = p.Reprice || !reflect.DeepEqual(before.Prices, p.Settings.Prices)
	if before.MinLostTokens != p.Settings.MinLostTokens || before.MinLostShare != p.Settings.MinLostShare {
		p.staleFrom(time.Unix(0, 0).UTC())
	}
	return run.transact(ctx, func() error { return run.setMeta(ctx, "progress", p) })
}

// commitEvery bounds the work that a crash loses, and how long calls from a slow stream stay out of sight.
const commitEvery = 10 * time.Second

func (run *ingestion) read(ctx context.Context, options IngestOptions) error {
	run.readOptions = describe(options.Read, options.Shard)
	known, err := run.checkpoints(ctx, run.readOptions)
	if err != nil {
		return err
	}
	options.Read.Checkpoints = known
	hasCalls := map[string]bool{}
	reader, err := ingest.NewReader(options.Paths, options.Read)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	batches, total := readAhead(ctx, reader), reader.Size()
	tick := time.NewTicker(200 * time.Millisecond)
	defer tick.Stop()
	for err == nil {
		select {
		case read, more := <-batches:
			if !more {
				return ctx.Err()
			}
			// Only a file with calls gets a checkpoint, so that reading an empty log again is no more "all clear" than at first.
			hasCalls[read.File] = hasCalls[read.File] || len(read.Calls) > 0
			if at := read.Checkpoint; read.Outcome == ingest.Unchanged || (at != nil && known[at.Path].Path != "") {
				run.KnownFiles = true
			} else if !hasCalls[read.File] {
				read.Checkpoint = nil
			}
			run.OtherShards += len(read.Calls)
			read.Calls = slices.DeleteFunc(read.Calls, func(c *ingest.Call) bool { return !options.Shard.Holds(c) })
			run.OtherShards -= len(read.Calls)
			if options.Observe != nil {
				options.Observe(read, total)
			}
			if run.batch.add(read, &run.shaper); run.batch.exceeds(run.limits) {
				err = errors.Join(run.flush(ctx, false), run.giveWay(ctx))
			}
		case <-tick.C:
			if since := run.batch.since; !since.IsZero() && time.Since(since) > commitEvery {
				err = run.flush(ctx, false)
			}
			err = errors.Join(err, run.giveWay(ctx))
		}
	}
	return err
}

func readAhead(ctx context.Context, reader *ingest.Reader) <-chan *ingest.Batch {
	batches := make(chan *ingest.Batch, 16)
	go func() {
		defer close(batches)
		for batch := range reader.Batches(ctx) {
			select {
			case batches <- batch:
			case <-ctx.Done():
			}
		}
	}()
	return batches
}

// flush writes the batch in one transaction.
func (run *ingestion) flush(ctx context.Context, last bool) error {
	b := run.batch
	if b.empty() {
		return nil
	}
	run.batch = newBatch()
	if err := run.acquire(ctx); err != nil {
		return err
	}
	return run.transact(ctx, func() error {
		if err := run.saveCalls(ctx, b, last); err != nil {
			return err
		}
		if err := run.saveRejects(ctx, b.rejects); err != nil {
			return err
		}
		return run.saveCheckpoints(ctx, b.checkpoints, run.readOptions)
	})
}

func (run *ingestion) saveCalls(ctx context.Context, b *batch, last bool) error {
	p, err := run.progress(ctx)
	if err != nil || len(b.calls.rows) == 0 {
		return err
	}
	fresh, added, wasEmpty := b.calls.rows, len(b.calls.rows), p.Runs == 0
	if !wasEmpty {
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
		p.staleFrom(r.StartedAt)
	}
	if err := run.saveBlocks(ctx, b.newBlocks); err != nil {
		return err
	}
	// Calls that can be looked at before they are written are written once. That is the usual case.
	if last {
		w, err := run.windowFrom(ctx, p.Stale, limits{calls: run.limits.calls - len(fresh), parts: run.limits.parts - b.parts})
		if err != nil {
			return err
		}
		if w.Until.IsZero() {
			w.noPast = wasEmpty
			if err := run.detectWindow(ctx, w, fresh, detect.New(p.Settings)); err != nil {
				return err
			}
			p.Stale = time.Time{}
		}
	}
	if err := callsTable.appendRows(run.Store, fresh); err != nil {
		return err
	}
	return run.setMeta(ctx, "progress", p)
}

// catchUp looks at stored calls, a window at a time, until none is stale.
func (run *ingestion) catchUp(ctx context.Context) error {
	for {
		if err := run.acquire(ctx); err != nil {
			return err
		}
		p, err := run.progress(ctx)
		if err != nil || (p.Stale.IsZero() && !p.Reprice) {
			return err
		}
		err = run.transact(ctx, func() error {
			if err := run.step(ctx, &p); err != nil {
				return err
			}
			return run.setMeta(ctx, "progress", p)
		})
		if err := errors.Join(err, run.giveWay(ctx)); err != nil {
			return err
		}
	}
}

func (run *ingestion) step(ctx context.Context, p *progress) error {
	detector := detect.New(p.Settings)
	if p.Stale.IsZero() {
		p.Reprice, run.Detected = false, true
		return run.reprice(ctx, detector)
	}
	w, err := run.windowFrom(ctx, p.Stale, run.limits)
	if err != nil {
		return err
	}
	p.Stale = w.Until
	return run.detectWindow(ctx, w, nil, detector)
}
