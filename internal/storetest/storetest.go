// Package storetest gives tests a store in memory.
package storetest

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/cachewatch/cachewatch/internal/sim"
	"github.com/cachewatch/cachewatch/queries"
)

// Empty returns a store that closes when the test ends.
func Empty(t testing.TB) *queries.Store {
	t.Helper()
	store, err := queries.OpenEmpty(t.Context())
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

// Ingest adds a log to a store.
func Ingest(t testing.TB, store *queries.Store, log []byte) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "log.jsonl")
	if err := os.WriteFile(path, log, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := store.Ingest(t.Context(), queries.IngestOptions{Paths: []string{path}}); err != nil {
		t.Fatal(err)
	}
}

// Simulated returns a store that has ingested simulated traffic.
func Simulated(t testing.TB, config sim.Config) (*queries.Store, sim.Truth) {
	t.Helper()
	store := Empty(t)
	log, truth := Log(t, config)
	Ingest(t, store, log)
	return store, truth
}
