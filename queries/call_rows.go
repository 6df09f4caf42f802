package queries

import (
	"context"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cachewatch/cachewatch/detect"
	"github.com/cachewatch/cachewatch/ingest"
)

// callRow is a row of store_calls.
type callRow struct {
	detect.Call
	run    int64
	frozen bool
	cost   detect.Cost
	priced bool
	layout []byte // Prompt and Shape as they are stored, if that is at hand
}

func newCallRow() *callRow { return &callRow{Call: detect.Call{Call: new(ingest.Call)}} }

var keyColumn = field("key", func(r *callRow) *uint64 { return &r.Key })

// findingColumns are those that detection fills.
var findingColumns = []column[callRow]{
	field("session_id", func(r *callRow) *string { return &r.Session }),
	field("parent_call_id", func(r *callRow) *string { return &r.Parent }),
	field("lineage_key", func(r *callRow) *uint64 { return &r.Lineage }),
	field("turn", func(r *callRow) *int64 { return &r.Turn }),
	field("cacheable_tokens", func(r *callRow) *int64 { return &r.Cacheable }),
	milliseconds("lifetime_ms", func(r *callRow) *time.Duration { return &r.Lifetime }),
	field("compacted_at_turn", func(r *callRow) *int64 { return &r.CompactedAt }),
	field("compactions", func(r *callRow) *int64 { return &r.Compactions }),
	optional("input_cost_usd", func(r *callRow) (*float64, *bool) { return &r.cost.Input, &r.priced }),
	optional("cost_usd", func(r *callRow) (*float64, *bool) { return &r.cost.Total, &r.priced }),
}

// loggedColumns hold what the log said. Two records of a call differ if and only if these do.
var loggedColumns = []column[callRow]{
	field("call_id", func(r *callRow) *string { return &r.ID }),
	field("started_at", func(r *callRow) *time.Time { return &r.StartedAt }),
	field("request_id", func(r *callRow) *string { return &r.RequestID }),
	derived("request_key", func(r *callRow) uint64 { return detect.KeyOf(r.RequestID) }),
	field("thread", func(r *callRow) *string { return &r.Thread }),
	nonZero("thread_key", (*callRow).ThreadKey, func(r *callRow, _ uint64) { r.SessionID = r.Session }),
	field("link_key", func(r *callRow) *uint64 { return &r.Link }),
	field("app", func(r *callRow) *string { return &r.App }),
	field("app_version", func(r *callRow) *string { return &r.Version }),
	field("user_id", func(r *callRow) *string { return &r.User }),
	field("model", func(r *callRow) *string { return &r.Model }),
	field("tier", func(r *callRow) *string { return &r.Tier }),
	field("host", func(r *callRow) *string { return &r.Route.Host }),
	field("account", func(r *callRow) *string { return &r.Route.Account }),
	field("region", func(r *callRow) *string { return &r.Route.Region }),
	field("deployment", func(r *callRow) *string { return &r.Route.Deployment }),
	nonZero("labels", (*callRow).labelsJSON, func(r *callRow, text string) { _ = json.Unmarshal([]byte(text), &r.Labels) }),
	optional("uncached_tokens", func(r *callRow) (*int64, *bool) { return &r.Usage.Uncached, &r.Usage.HasInput }),
	optional("cache_read_tokens", func(r *callRow) (*int64, *bool) { return &r.Usage.Read, &r.Usage.HasCache }),
	optional("cache_write_tokens", func(r *callRow) (*int64, *bool) { return &r.Usage.Written, &r.Usage.HasCache }),
	optional("output_tokens", func(r *callRow) (*int64, *bool) { return &r.Usage.Output, &r.Usage.HasOutput }),
	field("cache_write_long_tokens", func(r *callRow) *int64 { return &r.Usage.WrittenLong }),
	field("summed", func(r *callRow) *bool { return &r.Usage.Summed }),
	field("first_prompt_tokens", func(r *callRow) *int64 { return &r.Usage.FirstPrompt }),
	field("first_read_tokens", func(r *callRow) *int64 { return &r.Usage.FirstRead }),
	field("last_prompt_tokens", func(r *callRow) *int64 { return &r.Usage.LastPrompt }),
	milliseconds("ttft_ms", func(r *callRow) *time.Duration { return &r.TTFT }),
	milliseconds("latency_ms", func(r *callRow) *time.Duration { return &r.Latency }),
	field("diagnosis", func(r *callRow) *string { return &r.Diagnosis }),
	always("facts", func(r *callRow) int64 { return int64(r.Facts) }, func(r *callRow, facts int64) { r.Facts = ingest.Facts(facts) }),
	nullable("parts", (*callRow).parts, nil),
	derived("tip_key", func(r *callRow) uint64 { return r.shape().Tip }),
	derived("first_anchor_key", func(r *callRow) uint64 { return r.shape().Anchors[0] }),
	derived("last_anchor_key", func(r *callRow) uint64 { return r.shape().Anchors[1] }),
}

// callsTable has session_id before thread_key, whose presence says that the session id is the log's.
var callsTable = table[callRow]{"store_calls", slices.Concat([]column[callRow]{
	keyColumn,
	always("run", func(r *callRow) int64 { return r.run }, func(r *callRow, run int64) { r.run = run }),
	field("frozen", func(r *callRow) *bool { return &r.frozen }),
	field("file", func(r *callRow) *string { return &r.Source.File }),
	field("line", func(r *callRow) *int64 { return &r.Source.Line }),
	nullable("layout", (*callRow).encodedLayout, func(r *callRow, layout []byte) { r.layout = layout }),
}, findingColumns, loggedColumns)}

var findingsTable = table[callRow]{"findings", append([]column[callRow]{keyColumn}, findingColumns...)}

var noShape detect.Shape

func (r *callRow) shape() *detect.Shape {
	if r.Shape == nil {
		return &noShape
	}
	return r.Shape
}

func (r *callRow) labelsJSON() string {
	if len(r.Labels) == 0 {
		return ""
	}
	text, _ := json.Marshal(r.Labels, json.Deterministic(true)) // ingest has made every string valid
	return string(text)
}

func (r *callRow) parts() (int64, bool) {
	if r.Prompt == nil {
		return 0, false
	}
	return int64(r.Prompt.Len()), true
}

func (r *callRow) encodedLayout() ([]byte, bool) {
	if r.Prompt != nil && r.layout == nil {
		return encodeLayout(r.Prompt, r.Shape), true
	}
	return r.layout, r.Prompt != nil
}

// loadCalls reads calls and their prompts. The blocks come without text.
func (s *Store) loadCalls(ctx context.Context, which string, data any) ([]*callRow, error) {
	rows, err := callsTable.load(ctx, s, which, data, newCallRow)
	if err != nil {
		return nil, err
	}
	blocks := blockSet{}
	for _, r := range rows {
		if r.layout != nil {
			if r.Prompt, r.Shape, err = decodeLayout(r.layout, blocks); err != nil {
				return nil, wrap("call "+r.ID, err)
			}
			r.layout = nil
		}
	}
	return rows, s.describeBlocks(ctx, blocks)
}

func keysOf(rows []*callRow) []uint64 {
	keys := make([]uint64, len(rows))
	for i, r := range rows {
		keys[i] = r.Key
	}
	return keys
}
