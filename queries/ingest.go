package queries

import (
	"cmp"
	"context"
	"errors"
	"reflect"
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
	// Observe is told of each batch that is read, and of the size of all the files, on another goroutine.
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
	Pruned   bool            `json:"pruned,omitzero"`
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
}

// Ingest reads logs into the store and finds their breaks. It may be stopped at any moment: running it again gives
// the result of one clean run. It lets other processes at the store whenever they ask.
func (s *Store) Ingest(ctx context.Context, options IngestOptions) (Ingested, error) {
	run := &ingestion{Store: s, limits: cmp.Or(options.limits, defaultLimits), readOptions: describe(options.Read, options.Shard)}
	err := run.configure(ctx, options.Configure)
	if err == nil {
		err = run.read(ctx, options)
	}
	if err == nil {
		err = run.catchUp(ctx)
	}
	if err == nil {
		err = run.findRegressions(ctx)
	}
	return run.Ingested, err
}

func (run *ingestion) configure(ctx context.Context, change func(*detect.Settings)) error {
	if change == nil {
		return nil
	}
	if err := run.acquire(ctx); err != nil {
		return err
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

// read writes what a collector gathers, while that goes on reading.
func (run *ingestion) read(ctx context.Context, options IngestOptions) (err error) {
	p := progress{Settings: detect.DefaultSettings()}
	if run.db != nil { // else the store is yet to be made
		if p, err = run.progress(ctx); err != nil {
			return err
		}
		if options.Read.Checkpoints, err = run.checkpoints(ctx, run.readOptions); err != nil {
			return err
		}
	}
	reader, err := ingest.NewReader(options.Paths, options.Read)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	c := newCollector(options, run.limits)
	go c.collect(ctx, reader)
	judged := judgeAhead(ctx, c.batches, p)
	defer func() {
		cancel()
		<-c.done
		run.OtherShards, run.KnownFiles = c.otherShards, c.knownFiles
	}()
	tick := time.NewTicker(200 * time.Millisecond)
	defer tick.Stop()
	ahead := func(work func() error) error {
		defer reader.Reserve()()
		return work()
	}
	for err = ahead(func() error { return run.acquire(ctx) }); err == nil; err = cmp.Or(err, run.giveWay(ctx)) {
		select {
		case blocks := <-c.blocks:
			err = ahead(func() error { return run.saveAhead(ctx, blocks) })
		case b := <-judged:
			close(b.taken)
			if err = ahead(func() error { return run.save(ctx, b) }); b.last {
				return err
			}
		case <-ctx.Done():
			return ctx.Err()
		case <-tick.C:
		}
	}
	return err
}

// judgeAhead judges each batch that may well stand alone: the first of a store, and any without bodies.
func judgeAhead(ctx context.Context, batches <-chan *batch, p progress) <-chan *batch {
	judged := make(chan *batch)
	go func() {
		for b := range batches {
			if !b.empty() && (b.parts == 0 || (b.first && p.Runs == 0)) {
				b.judgeAlone(p.Settings)
			}
			select {
			case judged <- b:
			case <-ctx.Done():
			}
		}
	}()
	return judged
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
