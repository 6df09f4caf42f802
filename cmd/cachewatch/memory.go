package main

import (
	"os"
	"runtime/debug"
)

// tuneMemory makes garbage collection rare while the heap is small and frequent near a limit, unless the user has
// their own settings. DuckDB's memory comes on top.
func tuneMemory() (restore func()) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return func() {}
	}
	preferHugePages(192 << 20)
	percent, limit := debug.SetGCPercent(300), debug.SetMemoryLimit(480<<20)
	return func() {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
	}
}
