package queries

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cachewatch/cachewatch/detect"
	"github.com/cachewatch/cachewatch/ingest"
	"github.com/cachewatch/cachewatch/prompt"
)

// collector gathers what is read into batches, and keeps the writer busy meanwhile.
type collector struct {
	blocks  chan []*prompt.Block // text of the coming batch
	batches chan *batch
	done    chan struct{}

	options IngestOptions
	limits  limits
	shaper  detect.Shaper

	batch      *batch
	handedText int    // bytes of the batch's text that the writer has
	file       string // the latest that was read
	hasCalls   bool   // whether that file has had any

	otherShards int
	knownFiles  bool
}

const (
	// commitEvery bounds the work that a crash loses, and how long calls from a slow stream stay out of sight.
	commitEvery = 10 * time.Second
	// An idle writer is offered this much. Less is not worth a transaction.
	worthyText, worthyCalls = 4 << 20, 24_000
)

func newCollector(options IngestOptions, limits limits) *collector {
	c := &collector{
		blocks: make(chan []*prompt.Block), batches: make(chan *batch), done: make(chan struct{}),
		options: options, limits: limits, batch: newBatch(0),
	}
	c.batch.first = true
	return c
}

func (c *collector) collect(ctx context.Context, reader *ingest.Reader) {
	defer close(c.done)
	defer close(c.batches)
	reads, total := readAhead(ctx, reader), reader.Size()
	tick := time.NewTicker(time.Second)
	defer tick.Stop()
	for ctx.Err() == nil && !c.batch.last {
		select {
		case read, more := <-reads:
			if c.batch.last = !more; more {
				c.take(read, total)
			}
		case <-tick.C:
		}
		b := c.batch
		if ctx.Err() == nil && (b.last || b.exceeds(c.limits) || (!b.since.IsZero() && time.Since(b.since) > commitEvery)) {
			last := b.last
			c.offerText(worthyText / 4) // to be compressed while the calls are judged
			c.handOn(ctx, b)
			c.batch, c.handedText = newBatch(0), 0
			c.batch.last = last
		}
	}
}

// handOn passes a batch on. One with bodies is large, so the next is not begun while it waits for the writer.
func (c *collector) handOn(ctx context.Context, b *batch) {
	large := b.parts > 0 && !b.first
	select {
	case c.batches <- b:
	case <-ctx.Done():
	}
	if large {
		select {
		case <-b.taken:
		case <-ctx.Done():
		}
	}
}

func (c *collector) take(read *ingest.Batch, totalBytes int64) {
	if read.File != c.file {
		if inOtherFolder(read.File, c.file) {
			c.offerBatch()
		}
		c.file, c.hasCalls = read.File, false
	}
	// Only a file with calls gets a checkpoint, so that reading an empty log again is no more "all clear" than at first.
	c.hasCalls = c.hasCalls || len(read.Calls) > 0
	if at := read.Checkpoint; read.Outcome == ingest.Unchanged || (at != nil && c.options.Read.Checkpoints[at.Path].Path != "") {
		c.knownFiles = true
	} else if !c.hasCalls {
		read.Checkpoint = nil
	}
	all := len(read.Calls)
	read.Calls = slices.DeleteFunc(read.Calls, func(call *ingest.Call) bool { return !c.options.Shard.Holds(call) })
	c.otherShards += all - len(read.Calls)
	if c.options.Observe != nil {
		c.options.Observe(read, totalBytes)
	}
	c.batch.add(read, &c.shaper)
	c.offerText(worthyText)
}

// inOtherFolder reports whether neither file's folder holds the other. Transcripts that share calls share a folder,
// and a batch that shares nothing with the store is much the quickest to write.
func inOtherFolder(a, b string) bool {
	a, _ = filepath.Split(a)
	b, _ = filepath.Split(b)
	return !strings.HasPrefix(a, b) && !strings.HasPrefix(b, a)
}

func (c *collector) offerBatch() {
	if c.batch.parts > 0 || len(c.batch.calls.rows) < worthyCalls {
		return
	}
	calls := len(c.batch.calls.rows)
	select {
	case c.batches <- c.batch:
		c.batch = newBatch(calls)
	default:
	}
}

func (c *collector) offerText(least int) {
	b := c.batch
	if b.text-c.handedText < least {
		return
	}
	select {
	case c.blocks <- b.newBlocks[b.handedOn:]:
		b.handedOn, c.handedText = len(b.newBlocks), b.text
	default:
	}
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
