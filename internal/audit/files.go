package audit

import (
	"slices"
	"strconv"

	"github.com/cachewatch/cachewatch/detect"
	"github.com/cachewatch/cachewatch/ingest"
	"github.com/cachewatch/cachewatch/internal/provider"
)

// Files audits request bodies, one a file, in any order. One that carries on the messages of another is of the same
// session.
func Files(paths []string) (Result, error) {
	var shaper detect.Shaper
	calls := make([]*detect.Call, len(paths))
	for i, path := range paths {
		p, err := ingest.ReadRequest(path)
		if err != nil {
			return Result{}, err
		}
		calls[i] = new(detect.NewCall(&ingest.Call{
			ID: strconv.Itoa(i), Model: p.Model, User: p.UserID, SessionID: p.SessionID, Prompt: p, Source: ingest.Source{File: path},
		}, &shaper))
	}
	slices.SortStableFunc(calls, func(a, b *detect.Call) int { return len(a.Prompt.Messages) - len(b.Prompt.Messages) })
	detect.New(detect.DefaultSettings()).Link(calls)
	return Result{Apps: []App{auditCalls("", prepare(calls, provider.NewCatalog(nil)), true)}, FromFiles: true}, nil
}
