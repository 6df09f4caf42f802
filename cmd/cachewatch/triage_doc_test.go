package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	shellquote "github.com/kballard/go-shellquote"
)

// TestTriageDoc runs the console blocks of docs/triage.md in order. Each command must print what the page shows
// under it, where a line of "..." stands for any lines.
func TestTriageDoc(t *testing.T) {
	t.Chdir("../..")
	t.Setenv("CACHEWATCH_DB", filepath.Join(t.TempDir(), "store"))
	page, err := os.ReadFile("docs/triage.md")
	if err != nil {
		t.Fatal(err)
	}
	blocks := regexp.MustCompile("(?s)```console(\n.*?)\n```").FindAllStringSubmatch(string(page), -1)
	if len(blocks) == 0 {
		t.Fatal("the page has no commands")
	}
	for _, block := range blocks {
		for _, step := range strings.Split(block[1], "\n$ cachewatch ")[1:] {
			command, shown, _ := strings.Cut(step, "\n")
			args, err := shellquote.Split(command)
			if err != nil {
				t.Fatal(err)
			}
			var out strings.Builder
			run(t.Context(), args, nil, &out, &out)
			want := strings.ReplaceAll(regexp.QuoteMeta(shown+"\n"), `\.\.\.`+"\n", "(?s:.*)")
			if !regexp.MustCompile("^" + want + "$").MatchString(out.String()) {
				t.Errorf("cachewatch %s printed:\n%s", command, &out)
			}
		}
	}
}
