//go:build !unix

package main

// keepFilesPrivate has nothing to do where files take their permissions from their folder.
func keepFilesPrivate() (restore func()) { return func() {} }
