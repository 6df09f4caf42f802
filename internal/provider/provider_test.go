package provider

import (
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

func TestNormalize(t *testing.T) {
	for want, ids := range map[string][]string{
		"claude-sonnet-4-5": {
			"claude-sonnet-4-5-20250929", "anthropic/claude-sonnet-4.5", "claude-sonnet-4-5@20250929", "Claude-Sonnet-4-5[1m]",
			"us.anthropic.claude-sonnet-4-5-20250929-v1:0", "claude-4.5-sonnet", "anthropic/claude-4.5-sonnet-20250929",
			"arn:aws:bedrock:us-east-1:1:inference-profile%2Fglobal.anthropic.claude-sonnet-4-5-20250929-v1%3A0",
			"claude-4.5-sonnet-thinking",
		},
		"claude-opus-4":     {"claude-opus-4-0", "claude-opus-4-20250514"},
		"claude-opus-4-6":   {"anthropic.claude-opus-4-6-v1"},
		"claude-3-5-sonnet": {"claude-3-5-sonnet-latest", "claude-3-5-sonnet-v2@20241022"},
		"gpt-4o-mini":       {"gpt-4o-mini-2024-07-18", "openai/gpt-4o-mini", "azure/gpt-4o-mini"},
		"gemini-2.5-pro":    {"models/gemini-2.5-pro", "google/gemini-2.5-pro:online"},
		"nova-pro":          {"us.amazon.nova-pro-v1:0"},
		"deepseek-v3":       {"deepseek/deepseek-v3"},
		"":                  {"", " "},
	} {
		for _, id := range ids {
			if got := Normalize(id); got != want {
				t.Errorf("Normalize(%q) = %q, want %q", id, got, want)
			}
		}
	}
}

func TestSameModel(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"gpt-4o", "gpt-4o-2024-08-06", true},
		{"gpt-4o-2024-05-13", "gpt-4o-2024-08-06", false},
		{"gpt-4o", "gpt-4o-mini", false},
		{"", "gpt-4o", true},
	} {
		if got := SameModel(c.a, c.b); got != c.same {
			t.Errorf("SameModel(%q, %q) = %v", c.a, c.b, got)
		}
	}
}

func TestEmbeddedPricesAreSound(t *testing.T) {
	for name, rows := range embeddedPrices() {
		for _, p := range rows {
			if Normalize(name) != name || p.Input <= 0 || p.Read > p.Input || p.Write < p.Input || p.WriteLong < p.Write {
				t.Errorf("%+v", p)
			}
		}
	}
	catalog := NewCatalog(nil)
	if !catalog.Model("us.anthropic.claude-opus-5").NeedsMarkers || catalog.Model("gpt-5").NeedsMarkers {
		t.Error("only Claude needs markers")
	}
	if _, priced := catalog.Model("home-made").Price(time.Now(), 1, ""); priced {
		t.Error("an unknown model has a price")
	}
}

func TestPriceFollowsDateSizeAndTier(t *testing.T) {
	model := NewCatalog(must(ParsePrices([]byte(
		"model,from,above_tokens,input,output\ngpt-5,,,2,8\ngpt-5,,1000,4,8\ngpt-5,2026-06-01,,1,8\n")))).Model("gpt-5")
	may, july := time.Date(2026, 5, 1, 0, 0, 0, 0, time.UTC), time.Date(2026, 7, 1, 0, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		at     time.Time
		tokens int64
		tier   string
		want   float64
	}{{may, 1000, "", 2}, {may, 1001, "", 4}, {july, 10, "", 1}, {may, 10, "batch", 1}, {may, 10, "fast", 4}} {
		if got, _ := model.Price(c.at, c.tokens, c.tier); got.Input != c.want {
			t.Errorf("%+v: input costs %v", c, got.Input)
		}
	}
}

func TestWaste(t *testing.T) {
	price := Price{Input: 4, Read: 0.4, Write: 5, WriteLong: 8}
	for _, c := range []struct {
		written, long int64
		want          float64
	}{{0, 0, 3.6}, {2e6, 0, 4.6}, {2e6, 2e6, 7.6}, {5e5, 0, 4.1}} {
		if got := price.Waste(1e6, c.written, c.long); math.Abs(got-c.want) > 1e-9 {
			t.Errorf("%+v: wasted %v", c, got)
		}
	}
}

func TestParsePricesInEverySpelling(t *testing.T) {
	want := []Price{
		{Model: "acme-1", Input: 3, Output: 15, Read: 0.3, Write: 3.75, WriteLong: 6},
		{Model: "acme-1", AboveTokens: 200000, Input: 6, Output: 22.5, Read: 0.6, Write: 7.5, WriteLong: 12},
	}
	const clean = "model,above_tokens,input,output,cache_read,cache_write,cache_write_long\n" +
		"acme-1,,3,15,0.3,3.75,6\nacme-1,200000,6,22.5,0.6,7.5,12\n"
	for name, text := range map[string]string{
		"clean":    clean,
		"tabs":     strings.ReplaceAll(clean, ",", "\t"),
		"European": strings.NewReplacer(",", ";", ".", ",", "200000", "200.000").Replace(clean),
		"Excel":    "\ufeffOur prices\r\n\r\n" + strings.NewReplacer("\n", "\r\n,,,,,,\r\n", "cache_read", "Cache Read", ",3,", ",$3.00,").Replace(clean),
		"UTF-16":   must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)),
		"one row": "provider\tmodel\tinput\toutput\tcache_read\tcache_write_5m\tcache_write_1h\tlong_context_threshold\tlong_context_prices\n" +
			"acme\tacme-1\t3\t15\t0.3\t3.75\t6\t200000\tinput=6;output=22.5;cache_read=0.6;cache_write_5m=7.5;cache_write_1h=12\n",
		"LiteLLM": `{"sample_spec": {"input_cost_per_token": 0}, "painter": {"output_cost_per_image": 0.04},
			"reseller/acme-1": {"input_cost_per_token": 9e-6},
			"acme-1-20260101": {"input_cost_per_token": 3e-6, "output_cost_per_token": 1.5e-5, "cache_read_input_token_cost": 3e-7,
				"cache_creation_input_token_cost": 3.75e-6, "cache_creation_input_token_cost_above_1hr": 6e-6,
				"input_cost_per_token_above_200k_tokens": 6e-6, "output_cost_per_token_above_200k_tokens": 2.25e-5,
				"cache_creation_input_token_cost_above_200k_tokens": 7.5e-6}}`,
	} {
		if got, err := ParsePrices([]byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestParsePricesNamesTheFault(t *testing.T) {
	for text, want := range map[string]string{
		"":                                          "no header",
		"model,input,output\n":                      "no prices",
		"model,input,output\na,1,2\nb,-1,2":         "line 3: input",
		"model,input,output\na,NaN,2":               "line 2: input",
		"model,input,output\na,1":                   "line 2: model, input and output are required",
		"model,input,output\na,1,5,2":               "line 2: more cells",
		"model,input,output,from\na,1,2,01/02/2026": "line 2: from",
		`{"a": {"input_cost_per_token": -1}}`:       `"a": input_cost_per_token`,
		`{"a": {`:                                   "ends in the middle",
	} {
		if _, err := ParsePrices([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestPricesAsTheyAreSaved(t *testing.T) {
	for date, clear := range map[string]bool{"13/04/2026": true, "4/13/2026": true, "13.04.2026": true, "13 Apr 2026": true, "3/4/2026": false} {
		prices, err := ParsePrices([]byte("model,input,output,above_tokens,from\nm,3,15,200\u00a0000," + date))
		if clear != (err == nil) || clear && (prices[0].From.Format("2006-01-02") != "2026-04-13" || prices[0].AboveTokens != 200000) {
			t.Errorf("%s: got %v, %v", date, prices, err)
		}
	}
	for _, rate := range []string{"null", "Infinity", "NaN"} {
		if prices, err := ParsePrices([]byte(`{"m":{"input_cost_per_token":` + rate + `,"output_cost_per_token":1e-6}}`)); err == nil {
			t.Errorf("%s: got %v", rate, prices)
		}
	}
}

func FuzzParsePrices(f *testing.F) {
	f.Add([]byte("model;input;output;cache_read;above_tokens;from\nm;3;15;0,3;200.000;13.04.2026"))
	f.Add([]byte(`{"m":{"input_cost_per_token":3e-6,"input_cost_per_token_above_200k_tokens":6e-6,"cache_read_input_token_cost":3e-7}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		prices, _ := ParsePrices(data)
		for _, p := range prices {
			if sum := p.Input + p.Output + p.Read + p.Write + p.WriteLong; math.IsNaN(sum) || math.IsInf(sum, 0) ||
				min(p.Input, p.Output, p.Read, p.Write, p.WriteLong) < 0 || p.Model == "" {
				t.Errorf("unsound price %+v", p)
			}
		}
	})
}
