package queries

import (
	"context"
	"time"
)

// Notification is the record of telling a webhook about an incident.
type Notification struct {
	Webhook    string // a hash of its address, which is a secret
	IncidentID string
	Occasion   string     // tells the incident's first appearance from each of its regressions
	SentAt     *time.Time // nil until the webhook has taken it
}

// Notifications returns what was sent to a webhook, and what it is still owed.
func (s *Store) Notifications(ctx context.Context, webhook string) ([]Notification, error) {
	return selectAll[Notification](ctx, &s.Reader, "notifications", webhook)
}

// RecordNotifications notes that notifications are owed or have been sent.
func (s *Store) RecordNotifications(ctx context.Context, notifications ...Notification) error {
	if len(notifications) == 0 {
		return nil
	}
	return s.exec(ctx, "insert_notifications", notifications)
}
