//go:build unix

package main

import "syscall"

// keepFilesPrivate covers the files that DuckDB makes beside the store, which hold prompts too.
func keepFilesPrivate() (restore func()) {
	before := syscall.Umask(0o077)
	return func() { syscall.Umask(before) }
}
