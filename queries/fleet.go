package queries

import (
	"context"
	"database/sql"
	"strings"
)

// ReadFrom takes the public views from another engine, such as Trino, until the store is closed. What the store
// records, such as triage, is still its own. A fleet has no prompt text, so breaks are shown without their diff.
func (s *Store) ReadFrom(fleet Querier) { s.Reader.db = split{own: s.conn, fleet: fleet} }

// ReadsFleet reports whether ReadFrom was called, so that the views show calls whose prompts are elsewhere.
func (s *Store) ReadsFleet() bool {
	_, is := s.Reader.db.(split)
	return is
}

// split sends an embedded query to the database that has its tables. Only the store's own are named store_*.
type split struct{ own, fleet Querier }

func (s split) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	if strings.Contains(query, "store_") {
		return s.own.QueryContext(ctx, query, args...)
	}
	return s.fleet.QueryContext(ctx, query, args...)
}
