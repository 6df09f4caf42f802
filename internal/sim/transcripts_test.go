package sim

import (
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestTranscriptsAgreeWithTruth(t *testing.T) {
	dir := t.TempDir()
	truth, err := WriteTranscripts(ClaudeCode(1, 6), dir)
	if err != nil {
		t.Fatal(err)
	}
	usage, uuids := map[string]gjson.Result{}, map[string]bool{"": true}
	var assistantLines, subagentFiles, compactions int
	files := os.DirFS(dir)
	err = fs.WalkDir(files, "projects", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		subagentFiles += strings.Count(path, "/subagents/agent-")
		text, err := fs.ReadFile(files, path)
		for line := range strings.Lines(string(text)) {
			record := gjson.Parse(line)
			if !gjson.Valid(line) || !uuids[record.Get("parentUuid").Str] || !uuids[record.Get("logicalParentUuid").Str] {
				t.Fatalf("%s: malformed, or its parent is missing: %.200s", path, line)
			}
			uuids[record.Get("uuid").Str] = true
			if record.Get("subtype").Str == "compact_boundary" {
				compactions++
			}
			if record.Get("type").Str == "assistant" {
				assistantLines++
				usage[record.Get("message.id").Str] = record.Get("message.usage")
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range truth.Calls {
		if u := usage[c.ID]; int(u.Get("cache_read_input_tokens").Int()) != c.Read || int(u.Get("output_tokens").Int()) != c.Output {
			t.Fatalf("usage %s for %+v", u.Raw, c)
		}
	}
	found := causes(truth)
	if len(usage) != truth.Requests || assistantLines <= len(usage) || subagentFiles == 0 ||
		found["expired"] == 0 || found["compaction"] == 0 || compactions < found["compaction"] {
		t.Errorf("%d calls in %d lines, %d subagent files, %d compactions, causes %v", len(usage), assistantLines, subagentFiles, compactions, found)
	}
}
