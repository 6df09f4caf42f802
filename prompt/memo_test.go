package prompt

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// checkWarm compares a Parser that has read other bodies with a new one.
func checkWarm(t *testing.T, warm *Parser, body []byte) *Prompt {
	t.Helper()
	want, wantErr := Parse(body)
	scratch := bytes.Clone(body)
	got, err := warm.Parse(scratch)
	clear(scratch) // a result must not alias its input
	if (err == nil) != (wantErr == nil) || !reflect.DeepEqual(got, want) {
		t.Fatalf("%q:\nwarm  %+v, %v\nfresh %+v, %v", body, got, err, want, wantErr)
	}
	return got
}

// respellings change a valid body's bytes and not its meaning.
var respellings = []func(body []byte) []byte{
	func(body []byte) []byte {
		var indented bytes.Buffer
		_ = json.Indent(&indented, body, "", "\t")
		return indented.Bytes()
	},
	func(body []byte) []byte { return bytes.ReplaceAll(body, []byte("s"), []byte(`\u0073`)) },
	func(body []byte) []byte { return bytes.ReplaceAll(body, []byte("/"), []byte(`\/`)) },
}

func TestWarmParserAgreesWithFresh(t *testing.T) {
	r, warm := rand.New(rand.NewPCG(5, 6)), new(Parser)
	for _, dialect := range slices.Sorted(maps.Keys(conversations)) {
		body := conversations[dialect]
		for range 200 {
			switch edited := fmt.Sprintf("a/b %d", r.IntN(3)); r.IntN(5) {
			case 0:
				body = conversations[dialect]
			case 1:
				body = strings.Replace(body, "Be brief.", "Be brief."+edited, 1)
			case 2:
				body = strings.Replace(body, "x.go", "x.go"+edited, 1)
			default:
				body = fmt.Sprintf(`%s,{"role":"user","content":%q}]}`, strings.TrimSuffix(body, "]}"), edited)
			}
			plain := checkWarm(t, warm, []byte(body))
			if other := checkWarm(t, warm, respellings[r.IntN(len(respellings))]([]byte(body))); plain == nil || !reflect.DeepEqual(plain, other) {
				t.Fatalf("respelling changed %s:\n%+v\n%+v", body, plain, other)
			}
			checkWarm(t, warm, []byte(body[:r.IntN(len(body))]))
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, body := range conversations {
		f.Add([]byte(body), []byte(conversations[Anthropic]))
	}
	f.Fuzz(func(t *testing.T, body, earlier []byte) {
		warm := new(Parser)
		_, _ = warm.Parse(earlier)
		checkWarm(t, warm, body)
		p := checkWarm(t, warm, body)
		if p == nil {
			return
		}
		for _, marker := range p.Markers {
			p.Label(marker.Position) // panics if it is out of range
		}
		if json.Valid(body) {
			if indented := checkWarm(t, warm, respellings[0](body)); !reflect.DeepEqual(p, indented) {
				t.Fatalf("indenting changed %q", body)
			}
		}
	})
}
