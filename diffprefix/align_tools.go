package diffprefix

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cachewatch/cachewatch/prompt"
)

// toolLists is what the causes need to know when tools came, went or moved.
type toolLists struct {
	previous, next []prompt.Part
	added, removed []string
	// oldOrder and newOrder name the tools that both have, from the first that differs.
	oldOrder, newOrder []string
}

func (a *aligner) alignTools() {
	first := 0
	for first < len(a.old) && first < len(a.new) && a.old[first].Hash == a.new[first].Hash {
		first++
	}
	if first == len(a.old) && first == len(a.new) {
		return
	}
	source, kept := a.matchTools(first)
	lists := &toolLists{previous: a.old, next: a.new}
	setAt, orderAt := len(a.old)+len(a.new), -1
	var survivors []int
	for i := first; i < len(a.old); i++ {
		if kept[i] {
			survivors, lists.oldOrder = append(survivors, i), append(lists.oldOrder, a.old[i].Name)
		} else {
			lists.removed, setAt = append(lists.removed, a.old[i].Name), min(setAt, i)
		}
	}
	for j := first; j < len(a.new); j++ {
		if source[j] < 0 {
			lists.added, setAt = append(lists.added, a.new[j].Name), min(setAt, j)
			continue
		}
		if orderAt < 0 && source[j] != survivors[len(lists.newOrder)] {
			orderAt = j
		}
		lists.newOrder = append(lists.newOrder, a.new[j].Name)
	}
	if len(lists.added)+len(lists.removed) > 0 {
		a.addToolList(replaced, setAt, lists)
	}
	if orderAt >= 0 {
		a.addToolList(moved, orderAt, lists)
	}
	for j := first; j < len(a.new) && !a.full(); j++ {
		if source[j] >= 0 {
			a.compareBlocks(source[j], j)
		}
	}
	slices.SortStableFunc(a.found, func(x, y *difference) int { return cmp.Compare(x.at, y.at) })
}

func (a *aligner) addToolList(form form, at int, lists *toolLists) {
	i, j := min(at, len(a.old)), min(at, len(a.new))
	if i == len(a.old) && j == len(a.new) {
		i--
	}
	d := a.add(form, gap{i, i, j, j})
	d.tools, d.at = lists, at
}

// matchTools pairs tools by content and then by name. source[j] is the old index of new[j], or -1.
func (a *aligner) matchTools(first int) (source []int, kept []bool) {
	source, kept = slices.Repeat([]int{-1}, len(a.new)), make([]bool, len(a.old))
	type key struct {
		hash uint64
		name string
	}
	for _, keyOf := range []func(prompt.Part) key{
		func(tool prompt.Part) key { return key{hash: tool.Hash} },
		func(tool prompt.Part) key { return key{name: tool.Name} },
	} {
		waiting := map[key][]int{}
		for i := first; i < len(a.old); i++ {
			if k := keyOf(a.old[i]); !kept[i] {
				waiting[k] = append(waiting[k], i)
			}
		}
		for j := first; j < len(a.new); j++ {
			if k := keyOf(a.new[j]); source[j] < 0 && len(waiting[k]) > 0 {
				source[j], waiting[k] = waiting[k][0], waiting[k][1:]
				kept[source[j]] = true
			}
		}
	}
	return source, kept
}

func toolNames(tools []prompt.Part) string {
	names := make([]string, len(tools))
	for i, tool := range tools {
		names[i] = tool.Name
	}
	return strings.Join(names, "\n")
}
