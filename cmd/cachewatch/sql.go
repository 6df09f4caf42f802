package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/cachewatch/cachewatch/internal/render"
	"github.com/cachewatch/cachewatch/internal/show"
	"github.com/cachewatch/cachewatch/queries"
)

func sqlCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "sql QUERY",
		Short: "Run a DuckDB query that cannot change the store",
		Long: `Run a DuckDB query that cannot change the store. It may read local files.
The views are calls, breaks, sessions, incidents, blocks and rejects;
docs/schema.md lists their columns.`,
		Example: `  cachewatch sql "SELECT cause, sum(wasted_usd) FROM breaks GROUP BY cause"`,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			result, err := withAnyStore(ctx, a, func(store *queries.Store) (queries.Result, error) { return store.Query(ctx, args[0]) })
			if err != nil {
				return err
			}
			return a.print(show.Objects(result), func(p *render.Page) { show.Result(p, result) })
		},
	}
}

// withAnyStore falls back on an empty store, since a query may be about files alone.
func withAnyStore[T any](ctx context.Context, a *app, work func(*queries.Store) (T, error)) (result T, err error) {
	if result, err = withStore(ctx, a, toRead, work); !errors.Is(err, queries.ErrNoStore) {
		return result, err
	}
	a.warn("there is no store at %s, so its views are empty", a.storePath())
	store, err := queries.OpenEmpty(ctx)
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, store.Close()) }()
	return work(store)
}
