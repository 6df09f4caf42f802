package provider

import "testing"

func TestContextWindow(t *testing.T) {
	catalog := NewCatalog(nil)
	for id, want := range map[string]int64{
		"us.anthropic.claude-sonnet-4-5-20250929-v1:0": 200_000, "claude-sonnet-4-6": 1_000_000, "claude-haiku-4-5": 200_000,
		"gpt-5.4": 1_050_000, "gpt-5.4-mini": 400_000, "gpt-5-codex": 400_000, "gpt-5.6-sol": 1_050_000, "our-own-model": 0,
	} {
		if got := catalog.Model(id).ContextWindow(); got != want {
			t.Errorf("%s: got %d, want %d", id, got, want)
		}
	}
}
