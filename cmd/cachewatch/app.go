package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/adrg/xdg"
	shellquote "github.com/kballard/go-shellquote"

	"github.com/cachewatch/cachewatch/internal/lake"
	"github.com/cachewatch/cachewatch/internal/render"
	"github.com/cachewatch/cachewatch/queries"
)

// app is what the commands share: the streams, and the flags that all of them take.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer

	db    string
	trino string
	json  bool
	zone  *time.Location
	wait  time.Duration

	started   bool // the command line was understood
	refreshed bool // Trino has been told of new days
}

func (a *app) now() time.Time { return time.Now().In(a.zone) }

func (a *app) storePath() string {
	return cmp.Or(a.db, os.Getenv("CACHEWATCH_DB"), filepath.Join(xdg.DataHome, "cachewatch", "cachewatch.duckdb"))
}

// The ways to open the store.
var (
	toRead   = queries.Options{}
	toChange = queries.Options{Write: true}
	toCreate = queries.Options{Write: true, Create: true, ToIngest: true}
)

// withStore holds the store only while work runs, so that a pager on the output keeps nobody waiting.
// With --trino, the store's views are those of the fleet.
func withStore[T any](ctx context.Context, a *app, options queries.Options, work func(*queries.Store) (T, error)) (T, error) {
	if a.trino != "" {
		return withLake(ctx, a, options, func(_ *lake.Lake, store *queries.Store) (T, error) { return work(store) })
	}
	return withLocalStore(ctx, a, options, work)
}

func withLocalStore[T any](ctx context.Context, a *app, options queries.Options, work func(*queries.Store) (T, error)) (result T, err error) {
	options.Wait = a.wait
	options.Waiting = func(holder string) { a.warn("waiting for the store, which is in use by %s", holder) }
	if options.Write {
		defer keepFilesPrivate()()
	}
	store, err := queries.Open(ctx, a.storePath(), options)
	if errors.Is(err, queries.ErrNoStore) {
		return result, fmt.Errorf("%w: run 'cachewatch ingest PATH' first", err)
	}
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, store.Close()) }()
	if !options.Write {
		if incomplete, err := store.Incomplete(ctx); err == nil && incomplete {
			a.warn("an ingest is under way or was stopped, so some calls have not been checked for breaks yet")
		}
	}
	return work(store)
}

// withReader is withStore for a question that the public views can answer.
func withReader[T any](ctx context.Context, a *app, work func(*queries.Reader) (T, error)) (T, error) {
	return withStore(ctx, a, toRead, func(store *queries.Store) (T, error) { return work(&store.Reader) })
}

// print writes a result: as JSON if that was asked for, else as draw sets it out.
func (a *app) print(result any, draw func(*render.Page)) error {
	if a.json {
		return render.JSON(a.stdout, result)
	}
	page := render.NewPage(a.stdout, a.zone)
	draw(page)
	return page.Flush()
}

// warn writes to stderr. The arguments may come from a log.
func (a *app) warn(format string, args ...any) {
	page := render.NewPage(a.stderr, a.zone)
	page.Text(format, args...)
	_ = page.Flush() // there is nowhere left to say so
}

// next ends a page with the command to type next.
func (a *app) next(p *render.Page, words ...string) {
	if a.db != "" {
		words = append(words, "--db", a.db)
	}
	p.Blank()
	p.Line("Next: %s", p.Style("cachewatch "+shellquote.Join(words...), render.Bold))
}
