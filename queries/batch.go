package queries

import (
	"context"
	"time"

	"github.com/cachewatch/cachewatch/detect"
	"github.com/cachewatch/cachewatch/ingest"
	"github.com/cachewatch/cachewatch/prompt"
)

// limits bound how much is in memory at once, when writing and when detecting.
type limits struct {
	calls int
	parts int // references to blocks
	text  int // bytes
}

var defaultLimits = limits{calls: 100_000, parts: 2_000_000, text: 48 << 20}

// batch is what one transaction will write: calls, and the checkpoints that say they have been read.
type batch struct {
	calls       *callSet
	blocks      blockSet
	newBlocks   []*prompt.Block // in the order met, which compresses best
	handedOn    int             // how many of those the writer has been given ahead of the batch
	rejects     []ingest.Reject
	checkpoints map[string]ingest.Checkpoint
	parts, text int
	since       time.Time      // when it got its first content
	alone       *aloneVerdicts // nil unless worked out
	first, last bool           // of the run
	taken       chan struct{}  // closed when the writer starts on it
}

func newBatch(expectedCalls int) *batch {
	return &batch{
		calls: newCallSet(expectedCalls), blocks: blockSet{}, checkpoints: map[string]ingest.Checkpoint{},
		taken: make(chan struct{}),
	}
}

func (b *batch) add(read *ingest.Batch, shaper *detect.Shaper) {
	rows := make([]callRow, len(read.Calls))
	for i, c := range read.Calls {
		row := &rows[i]
		row.Call = detect.NewCall(c, shaper)
		if c.Prompt != nil {
			b.share(c.Prompt)
			row.layout = encodeLayout(c.Prompt, row.Shape)
		}
		b.calls.add(row)
	}
	b.rejects = append(b.rejects, read.Rejects...)
	if read.Checkpoint != nil {
		b.checkpoints[read.Checkpoint.Path] = *read.Checkpoint
	}
	if b.since.IsZero() && !b.empty() {
		b.since = time.Now()
	}
}

// share points a prompt at the batch's own copy of each block, so that memory grows only with distinct text.
func (b *batch) share(p *prompt.Prompt) {
	b.parts += p.Len()
	for _, parts := range [...][]prompt.Part{p.Tools, p.System, p.Messages} {
		for i, part := range parts {
			if known := b.blocks[part.Hash]; known != nil {
				parts[i].Block = known
				continue
			}
			b.blocks[part.Hash], b.newBlocks, b.text = part.Block, append(b.newBlocks, part.Block), b.text+part.Size
		}
	}
}

// aloneVerdicts are what detection finds in a batch if no stored call has anything to do with it.
type aloneVerdicts struct {
	settings detect.Settings
	breaks   []*breakRow
	calls    table[callRow] // the columns that the calls use
}

// judgeAlone needs no store, so it can run while the batch before is written. If the guess proves wrong, judging
// the calls again overwrites all that this leaves in them.
func (b *batch) judgeAlone(settings detect.Settings) {
	detector, calls := detect.New(settings), callsOf(b.calls.rows)
	detect.Sort(calls)
	suspects := detector.Link(calls).Suspects
	price(detector, b.calls.rows)
	b.alone = &aloneVerdicts{settings: settings, calls: callsTable.usedBy(b.calls.rows)}
	for _, found := range detector.Explain(suspects) {
		b.alone.breaks = append(b.alone.breaks, newBreakRow(found, detector, 0))
	}
}

func (b *batch) empty() bool { return len(b.calls.rows)+len(b.rejects)+len(b.checkpoints) == 0 }

func (b *batch) exceeds(l limits) bool {
	return len(b.calls.rows)+len(b.rejects) >= l.calls || b.parts >= l.parts || b.text >= l.text
}

// reconcile merges the batch's calls with their stored records. It returns the calls that are new or now say more,
// having deleted the records that they replace, and how many are new.
func (s *Store) reconcile(ctx context.Context, calls *callSet) (changed []*callRow, added int, err error) {
	keys := keysOf(calls.rows)
	for _, r := range calls.rows {
		if r.RequestID != "" {
			keys = append(keys, detect.KeyOf(r.RequestID))
		}
	}
	if err := s.want(ctx, keys); err != nil {
		return nil, 0, err
	}
	if err := s.exec(ctx, "want_duplicates", nil); err != nil {
		return nil, 0, err
	}
	rows, err := s.loadCalls(ctx, "calls_wanted", nil)
	if err != nil {
		return nil, 0, err
	}
	stored := newCallSet(len(rows))
	for _, r := range rows {
		stored.add(r)
	}
	var replaced []uint64
	for _, r := range calls.rows {
		i := stored.find(r)
		if i < 0 {
			changed, added = append(changed, r), added+1
		} else if old, merged := stored.rows[i], merge(stored.rows[i], r); !old.frozen && !saysTheSame(old, merged) {
			changed, replaced = append(changed, merged), append(replaced, old.Key)
		}
	}
	if len(replaced) > 0 {
		if err := s.want(ctx, replaced); err != nil {
			return nil, 0, err
		}
		err = s.exec(ctx, "delete_wanted_calls", nil)
	}
	return changed, added, err
}
