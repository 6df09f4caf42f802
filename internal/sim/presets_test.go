package sim

import (
	"io"
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"
)

func TestExampleFileIsCurrent(t *testing.T) {
	file, err := os.Open("../../examples/traffic.jsonl.zst")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	decoder, err := zstd.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	defer decoder.Close()
	stored, made := xxh3.New(), xxh3.New()
	if _, err := io.Copy(stored, decoder); err != nil {
		t.Fatal(err)
	}
	if _, err := Run(Example(), made); err != nil {
		t.Fatal(err)
	}
	if stored.Sum64() != made.Sum64() {
		t.Error("examples/traffic.jsonl.zst is stale: run go generate ./internal/sim")
	}
}

func TestExampleTellsItsStory(t *testing.T) {
	truth := truthOf(t, Example())
	byVersion := map[string]map[string]int{}
	for _, c := range truth.Calls {
		if c.Cause == "" || c.Cause == "expired" {
			continue
		}
		if byVersion[c.Version] == nil {
			byVersion[c.Version] = map[string]int{}
		}
		byVersion[c.Version][c.Cause]++
	}
	for version, want := range map[string][]string{
		"412": {"date", "flag-section", "path", "tool-order"},
		"413": {"date", "flag-section", "path"},
	} {
		if got := slices.Sorted(maps.Keys(byVersion[version])); !slices.Equal(got, want) {
			t.Errorf("release %s has %v, want %v", version, got, want)
		}
	}
	if last := truth.Calls[len(truth.Calls)-1].Time; len(byVersion) != 2 || last.Day() != 18 {
		t.Errorf("faults %v, last call at %v", byVersion, last)
	}
}

func TestFourFaultsHasNoOther(t *testing.T) {
	for seed := range uint64(3) {
		found := causes(truthOf(t, FourFaults(seed)))
		if !slices.Equal(slices.Sorted(maps.Keys(found)), []string{"date", "flag-section", "path", "tool-order"}) {
			t.Errorf("seed %d: %v", seed, found)
		}
	}
}

func TestWorkloadsReachTheirSize(t *testing.T) {
	for _, name := range Workloads() {
		for _, size := range []Size{{MB: 8}, {Calls: 300}} {
			config, err := Workload(name, 1, size)
			if err != nil {
				t.Fatal(err)
			}
			if truth := truthOf(t, config); !config.reached(truth.Totals) || len(truth.Calls) > 0 {
				t.Errorf("%s at %+v: %+v", name, size, truth.Totals)
			}
		}
	}
}

func BenchmarkWorkloads(b *testing.B) {
	for _, name := range Workloads() {
		b.Run(name, func(b *testing.B) {
			config, err := Workload(name, 1, Size{MB: 100})
			if err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				truth, err := Run(config, io.Discard)
				if err != nil {
					b.Fatal(err)
				}
				b.SetBytes(truth.Bytes)
			}
		})
	}
}
