package queries

import (
	"context"
	"time"
)

// Action is what someone does about an incident.
type Action string

// The actions.
const (
	ActionAck     Action = "ack"
	ActionMute    Action = "mute"
	ActionResolve Action = "resolve"
	ActionReopen  Action = "reopen"
	ActionNote    Action = "note"
	// ActionRegress is recorded by Prune, as it drops the breaks that made an incident regress.
	ActionRegress Action = "regress"
)

// Event is an entry in an incident's triage history.
type Event struct {
	Action       Action     `json:"action"`
	RecordedAt   time.Time  `json:"recorded_at"`
	Actor        string     `json:"actor"`
	Note         *string    `json:"note"`
	EffectiveAt  *time.Time `json:"effective_at"`  // of a resolve: when the fix went out; RecordedAt unless given
	FixedVersion *string    `json:"fixed_version"` // of a resolve
	MutedUntil   *time.Time `json:"muted_until"`   // of a mute
}

// Triaged is an incident after an event.
type Triaged struct {
	Incident
	PreviousState State  `json:"previous_state"`
	Proof         *Proof `json:"proof"` // nil unless it is resolved or regressed
}

// Triage records an event on the incidents whose ids start with the prefixes: on all of them, or on none.
func (s *Store) Triage(ctx context.Context, event Event, prefixes ...string) (triaged []Triaged, err error) {
	if event.Action == ActionResolve && event.EffectiveAt == nil {
		event.EffectiveAt = &event.RecordedAt
	}
	err = s.transact(ctx, func() error {
		done := map[string]bool{}
		for _, prefix := range prefixes {
			match, err := s.Find(ctx, prefix, IncidentSubject)
			if err != nil {
				return err
			}
			if done[match.ID] {
				continue
			}
			result, err := s.record(ctx, event, match.ID)
			if err != nil {
				return err
			}
			triaged, done[match.ID] = append(triaged, result), true
		}
		return nil
	})
	return triaged, err
}

type dailyCost struct {
	DailyUSD    *float64
	DailyTokens *int64
}

func (s *Store) record(ctx context.Context, event Event, id string) (result Triaged, err error) {
	before, err := s.incident(ctx, id)
	if err != nil {
		return result, err
	}
	var accepted *dailyCost
	if event.Action == ActionMute {
		cost, err := selectOne[dailyCost](ctx, &s.Reader, "triage_accepted_cost", struct {
			IncidentID string
			WeekAgo    time.Time
		}{id, before.LastSeen.Truncate(24*time.Hour).AddDate(0, 0, -6)})
		if err != nil {
			return result, err
		}
		accepted = &cost
	}
	err = s.exec(ctx, "triage_add", struct {
		Event
		Incident Incident
		Accepted *dailyCost
	}{event, before, accepted})
	if err != nil {
		return result, err
	}
	result.PreviousState = before.State
	if result.Incident, err = s.incident(ctx, id); err != nil || result.ResolvedAt == nil {
		return result, err
	}
	versions, err := s.incidentVersions(ctx, result.Incident)
	if err == nil {
		result.Proof, err = s.proof(ctx, result.Incident, versions)
	}
	return result, err
}

// keepOutcomes records the states that rest on breaks before a time, so that dropping those breaks neither passes
// a failed fix nor brings back a mute.
func (s *Store) keepOutcomes(ctx context.Context, before time.Time) error {
	return s.exec(ctx, "triage_keep_outcomes", struct{ Now, Before time.Time }{time.Now(), before})
}
