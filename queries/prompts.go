package queries

import (
	"context"
	"fmt"
	"slices"

	"github.com/cachewatch/cachewatch/detect"
	"github.com/cachewatch/cachewatch/prompt"
)

// loadPrompts returns the prompts of stored calls with their text: nil for a call without a body.
func (s *Store) loadPrompts(ctx context.Context, callIDs ...string) ([]*prompt.Prompt, error) {
	keys := make([]uint64, len(callIDs))
	for i, id := range callIDs {
		keys[i] = detect.KeyOf(id)
	}
	if err := s.want(ctx, keys); err != nil {
		return nil, err
	}
	rows, err := s.loadCalls(ctx, "calls_wanted", nil)
	if err != nil {
		return nil, err
	}
	prompts := make([]*prompt.Prompt, len(keys))
	var blocks []*prompt.Block
	for i, key := range keys {
		at := slices.IndexFunc(rows, func(r *callRow) bool { return r.Key == key })
		if at < 0 {
			return nil, fmt.Errorf("no call %q", callIDs[i])
		}
		if prompts[i] = rows[at].Prompt; prompts[i] != nil {
			prompts[i].Model = rows[at].Model
			for _, part := range slices.Concat(prompts[i].Tools, prompts[i].System, prompts[i].Messages) {
				blocks = append(blocks, part.Block)
			}
		}
	}
	return prompts, s.loadText(ctx, blocks)
}

// PromptOf returns the whole prompt of the call, or of the break's call, whose id starts with prefix.
func (s *Store) PromptOf(ctx context.Context, prefix string) (*prompt.Prompt, error) {
	match, err := s.Find(ctx, prefix, CallSubject, BreakSubject)
	if err != nil {
		return nil, err
	}
	prompts, err := s.loadPrompts(ctx, *match.CallID)
	switch {
	case err != nil:
		return nil, err
	case prompts[0] == nil || !detect.HasText(prompts[0]):
		return nil, fmt.Errorf("the call %s has no request body: it was not logged, or has been pruned", *match.CallID)
	}
	return prompts[0], nil
}
