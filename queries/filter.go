package queries

import "time"

// Filter narrows a question. Zero fields let everything through.
type Filter struct {
	Since, Until time.Time // Until is the first moment left out
	App, Version string
	Model        string // any part of its name, in any letter case
	Session      string // a prefix of its id

	Cause, Kind string
	Incident    string // a prefix of its id

	Limit int // rows
}

// OnFindings reports whether the filter asks for something that only breaks have.
func (f Filter) OnFindings() bool { return f.Cause != "" || f.Kind != "" || f.Incident != "" }

// OnTraffic reports whether the filter leaves out some calls.
func (f Filter) OnTraffic() bool {
	return !f.Since.IsZero() || !f.Until.IsZero() || f.App != "" || f.Version != "" || f.Model != "" || f.Session != ""
}

// AtAnyTime returns the filter without its period.
func (f Filter) AtAnyTime() Filter {
	f.Since, f.Until = time.Time{}, time.Time{}
	return f
}
