package queries

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"

	"github.com/go-json-experiment/json"
)

// A store's version is the number of migrations it has had. A released migration never changes.
//
//go:embed migrations/*.sql
var migrationFiles embed.FS

func migrations() []string {
	names, _ := fs.Glob(migrationFiles, "migrations/*.sql") // only a malformed pattern fails
	return names
}

// version refuses a database that is not ours, or that a later version wrote.
func (s *Store) version(ctx context.Context) (int, error) {
	var version int
	found, err := s.meta(ctx, "version", &version)
	if err != nil {
		var tables int
		if err := s.conn.QueryRowContext(ctx, "SELECT count(*) FROM duckdb_tables()").Scan(&tables); err != nil || tables == 0 {
			return 0, err
		}
	}
	if !found {
		return 0, fmt.Errorf("%s is a DuckDB database but not a cachewatch store; choose another path with --db", s.path)
	}
	if latest := len(migrations()); version > latest {
		return 0, fmt.Errorf("the store %s was written by a newer cachewatch (format %d; this one reads up to %d) and "+
			"is left untouched: upgrade cachewatch, or choose another path with --db", s.path, version, latest)
	}
	return version, nil
}

// upgrade migrates the store. A reader becomes a writer for that long.
func (s *Store) upgrade(ctx context.Context, version int) error {
	if s.options.Write {
		return s.migrate(ctx, version)
	}
	if err := errors.Join(s.Close(), s.connectWhenFree(ctx, true)); err != nil {
		return err
	}
	version, err := s.version(ctx) // another process may have been quicker
	if err == nil {
		err = s.migrate(ctx, version)
	}
	if err := errors.Join(err, s.Close()); err != nil {
		return err
	}
	return s.connectWhenFree(ctx, false)
}

func (s *Store) migrate(ctx context.Context, version int) error {
	return s.transact(ctx, func() error {
		for _, name := range migrations()[version:] {
			text, err := migrationFiles.ReadFile(name)
			if err == nil {
				_, err = s.conn.ExecContext(ctx, string(text))
			}
			if err != nil {
				return wrap(name, err)
			}
		}
		if err := s.createDerivedViews(ctx); err != nil {
			return err
		}
		return s.setMeta(ctx, "version", len(migrations()))
	})
}

// derivedViews are defined over the other views by sql/view_NAME.sql, in SQL that Trino accepts too. They are made
// anew after every migration, so a change to one needs a migration, if only an empty one.
var derivedViews = []string{"sessions", "incidents"}

func (s *Store) createDerivedViews(ctx context.Context) error {
	for _, name := range derivedViews {
		text, _, err := s.render("view_"+name, nil)
		if err == nil {
			_, err = s.conn.ExecContext(ctx, "CREATE OR REPLACE VIEW "+name+" AS "+text)
		}
		if err != nil {
			return wrap("view_"+name, err)
		}
	}
	return nil
}

// meta reads one of the store's own values, which are kept as JSON, and reports whether it is there.
func (s *Store) meta(ctx context.Context, name string, into any) (bool, error) {
	var value []byte
	err := s.conn.QueryRowContext(ctx, "SELECT value FROM store_meta WHERE name = ?", name).Scan(&value)
	if errors.Is(err, sql.ErrNoRows) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	return true, json.Unmarshal(value, into)
}

// setMeta must run in a transaction.
func (s *Store) setMeta(ctx context.Context, name string, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	if _, err := s.conn.ExecContext(ctx, "DELETE FROM store_meta WHERE name = ?", name); err != nil {
		return err
	}
	_, err = s.conn.ExecContext(ctx, "INSERT INTO store_meta VALUES (?, ?)", name, string(text))
	return err
}
