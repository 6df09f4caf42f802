package ingest

import (
	"fmt"
	"os"
	"path/filepath"
)

// readBeside reads a body that a log keeps in a file of its own. The name comes from the log, so neither it nor a
// link may lead out of the log's folder.
func readBeside(log, name string) ([]byte, error) {
	folder, err := os.OpenRoot(filepath.Dir(log))
	if err != nil {
		return nil, err
	}
	defer func() { _ = folder.Close() }()
	info, err := folder.Stat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%.80q is not a file", name)
	}
	file, err := folder.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return readWhole(file)
}
