package ingest

import (
	"io/fs"
	"os"
	"path/filepath"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// input is a file to read, or the reason why it cannot be.
type input struct {
	path  string
	named bool // by the user, not found in a folder
	info  fs.FileInfo
	err   error
}

// find lists the files at and under paths, each once, in a fixed order.
func find(paths []string) []input {
	var inputs []input
	listed := map[string]bool{}
	add := func(in input) {
		if key := absolute(in.path); !listed[key] {
			listed[key] = true
			inputs = append(inputs, in)
		}
	}
	for _, root := range paths {
		if root == Stdin {
			add(input{path: root, named: true})
			continue
		}
		info, err := os.Stat(root)
		if err != nil || !info.IsDir() {
			add(input{root, true, info, err})
			continue
		}
		// The separator makes the walk enter a root that is a link. The callback never fails.
		_ = filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				add(input{path: path, err: err})
			case entry.IsDir() && entry.Name() == ".git":
				return fs.SkipDir
			case !entry.IsDir() && !isIndexedBody(path):
				if info, err := os.Stat(path); err != nil || info.Mode().IsRegular() {
					add(input{path, false, info, err})
				}
			}
			return nil
		})
	}
	return inputs
}

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		path = full
	}
	return validText([]byte(path))
}
