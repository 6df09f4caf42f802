package diffprefix

import (
	"bytes"
	"flag"
	"os"
	"strings"
	"testing"
	"text/template"
)

var update = flag.Bool("update", false, "rewrite docs/causes.md")

func TestCausesPageIsCurrent(t *testing.T) {
	const path = "../docs/causes.md"
	page := template.Must(template.New("causes.md.tmpl").Funcs(template.FuncMap{"lines": func(text string) []string {
		return strings.Split(text, "\n")
	}}).ParseFiles("testdata/causes.md.tmpl"))
	var want bytes.Buffer
	if err := page.Execute(&want, Causes()); err != nil {
		t.Fatal(err)
	}
	if *update {
		if err := os.WriteFile(path, want.Bytes(), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || !bytes.Equal(got, want.Bytes()) {
		t.Errorf("docs/causes.md is stale (%v); run: go test ./diffprefix -update", err)
	}
}
