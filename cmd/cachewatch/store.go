package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/adrg/xdg"

	"github.com/cachewatch/cachewatch/internal/lake"
	"github.com/cachewatch/cachewatch/queries"
)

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

// withAnyStore falls back on an empty store, since a query may be about files alone.
func withAnyStore[T any](ctx context.Context, a *app, work func(*queries.Store) (T, error)) (result T, err error) {
	if result, err = withStore(ctx, a, toRead, work); !errors.Is(err, queries.ErrNoStore) {
		return result, err
	}
	a.warn("there is no store at %s, so its views are empty", a.storePath())
	return withEmptyStore(ctx, work)
}

func withEmptyStore[T any](ctx context.Context, work func(*queries.Store) (T, error)) (result T, err error) {
	store, err := queries.OpenEmpty(ctx)
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, store.Close()) }()
	return work(store)
}

// withLake joins the fleet's calls and breaks with the triage of the local store, which need not exist yet.
func withLake[T any](ctx context.Context, a *app, options queries.Options, work func(*lake.Lake, *queries.Store) (T, error)) (result T, err error) {
	fleet, err := lake.Open(a.trino)
	if err != nil {
		return result, usageError{err}
	}
	defer func() { err = errors.Join(err, fleet.Close()) }()
	if !a.refreshed {
		warnings, err := fleet.Refresh(ctx)
		if err != nil {
			return result, err
		}
		for _, warning := range warnings {
			a.warn("%s", warning)
		}
		a.refreshed = true
	}
	joined := func(store *queries.Store) (T, error) {
		fleet.Join(store)
		return work(fleet, store)
	}
	options.Create = options.Write
	if result, err = withLocalStore(ctx, a, options, joined); errors.Is(err, queries.ErrNoStore) {
		return withEmptyStore(ctx, joined)
	}
	return result, err
}
