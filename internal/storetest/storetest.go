// Package storetest gives tests simulated logs, and stores that have ingested them.
package storetest

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/cachewatch/cachewatch/internal/sim"
	"github.com/cachewatch/cachewatch/queries"
)

// Empty returns a store in memory that closes when the test ends.
func Empty(t testing.TB) *queries.Store {
	t.Helper()
	store, err := queries.OpenEmpty(t.Context())
	return untilTheEnd(t, store, err)
}

// At opens or makes the store in a file, for writing. It closes when the test ends.
func At(t testing.TB, path string) *queries.Store {
	t.Helper()
	store, err := queries.Open(t.Context(), path, queries.Options{Write: true, Create: true})
	return untilTheEnd(t, store, err)
}

func untilTheEnd(t testing.TB, store *queries.Store, err error) *queries.Store {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	return store
}

// Log returns simulated traffic.
func Log(t testing.TB, config sim.Config) ([]byte, sim.Truth) {
	t.Helper()
	var log bytes.Buffer
	truth, err := sim.Run(config, &log)
	if err != nil {
		t.Fatal(err)
	}
	return log.Bytes(), truth
}

// File saves a log, and returns its path.
func File(t testing.TB, log []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "log.jsonl")
	if err := os.WriteFile(path, log, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// Ingest adds a log to a store.
func Ingest(t testing.TB, store *queries.Store, log []byte) queries.Ingested {
	t.Helper()
	ingested, err := store.Ingest(t.Context(), queries.IngestOptions{Paths: []string{File(t, log)}})
	if err != nil {
		t.Fatal(err)
	}
	return ingested
}

// Simulated returns a store that has ingested simulated traffic.
func Simulated(t testing.TB, config sim.Config) (*queries.Store, sim.Truth) {
	t.Helper()
	store := Empty(t)
	log, truth := Log(t, config)
	Ingest(t, store, log)
	return store, truth
}
