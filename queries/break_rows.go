package queries

import (
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/cachewatch/cachewatch/detect"
	"github.com/cachewatch/cachewatch/diffprefix"
)

// breakRow is a row of store_breaks. It holds no prompt text: a diff is made from the blocks when it is shown.
type breakRow struct {
	*detect.Break
	run    int64
	cost   detect.Cost
	priced bool
}

func newBreakRow(b *detect.Break, detector *detect.Detector, run int64) *breakRow {
	row := &breakRow{Break: b, run: run}
	row.cost, row.priced = detector.Cost(b.Call, b.Lost())
	return row
}

var breaksTable = table[breakRow]{"store_breaks", []column[breakRow]{
	derived("key", func(r *breakRow) uint64 { return r.Call.Key }),
	derived("call_id", func(r *breakRow) string { return r.Call.ID }),
	derived("started_at", func(r *breakRow) time.Time { return r.Call.StartedAt }),
	derived("run", func(r *breakRow) int64 { return r.run }),
	derived("parent_call_id", func(r *breakRow) string { return r.Previous.ID }),
	derived("session_id", func(r *breakRow) string { return r.Call.Session }),
	derived("app", func(r *breakRow) string { return r.Call.App }),
	derived("app_version", func(r *breakRow) string { return r.Call.Version }),
	derived("model", func(r *breakRow) string { return r.Call.Model }),
	derived("scope", func(r *breakRow) string { return string(r.Scope) }),
	derived("cause", func(r *breakRow) string { return string(r.Cause) }),
	derived("kind", func(r *breakRow) string { return string(r.Kind) }),
	derived("title", (*breakRow).title),
	derived("summary", func(r *breakRow) string { return strings.ToValidUTF8(r.Summary, "") }),
	derived("location", func(r *breakRow) string { return string(r.Location) }),
	derived("block", func(r *breakRow) string { return r.Block }),
	derived("field", func(r *breakRow) string { return strings.ToValidUTF8(r.Field, "") }),
	nullable("byte_offset", func(r *breakRow) (int64, bool) { return int64(r.Offset), r.Block != "" && r.Offset >= 0 }, nil),
	derived("evidence", func(r *breakRow) string { return r.Evidence }),
	derived("caveat", func(r *breakRow) string { return r.Caveat }),
	derived("triggers", (*breakRow).triggers),
	derived("diagnosis", func(r *breakRow) string { return r.Call.Diagnosis }),
	derived("agreement", func(r *breakRow) string { return r.Agreement }),
	derived("secondary", (*breakRow).secondary),
	always("gap_ms", func(r *breakRow) int64 { return r.Gap.Milliseconds() }, nil),
	derived("expected_tokens", func(r *breakRow) int64 { return r.Expected }),
	derived("lost_tokens", (*breakRow).Lost),
	optional("wasted_usd", func(r *breakRow) (*float64, *bool) { return &r.cost.Wasted, &r.priced }),
	derived("incident_id", func(r *breakRow) string { return r.Incident }),
}}

func (r *breakRow) title() string {
	if r.Cause == diffprefix.Compaction && r.Kind == diffprefix.Fault {
		return "compaction loops"
	}
	if r.Cause == diffprefix.SectionChange && r.Location != "" { // each section is an incident of its own
		return string(r.Location) + " changed, says the provider"
	}
	info, _ := diffprefix.Lookup(r.Cause)
	return info.Title
}

func (r *breakRow) triggers() string {
	names := make([]string, len(r.Triggers))
	for i, trigger := range r.Triggers {
		names[i] = string(trigger)
	}
	return strings.Join(names, ",")
}

func (r *breakRow) secondary() string {
	if len(r.Secondary) == 0 {
		return ""
	}
	others := make([]Secondary, len(r.Secondary))
	for i, change := range r.Secondary {
		others[i] = Secondary{string(change.Cause), change.Block, change.Summary}
	}
	text, _ := json.Marshal(others, jsontext.AllowInvalidUTF8(true)) // strings always encode
	return string(text)
}
