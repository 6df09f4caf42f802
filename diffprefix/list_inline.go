package diffprefix

import (
	"regexp"
	"slices"
	"strings"
)

var (
	itemSeparator = regexp.MustCompile(`\s*(?:[,;] (?:and |or )?|[,|、，]| and | or )\s*`)
	aside         = regexp.MustCompile(` \([^()]*\)`)
	listEnd       = regexp.MustCompile(`[.!?](?:\s|$)|[。)\]<]`)
)

// inlineListOf recognises a change to a list that is set out on one line, with commas or the like.
func inlineListOf(old, next region) (listChange, bool) {
	a, b := old.String(), next.String()
	first := next.first - next.start
	if first < 0 || first > min(len(a), len(b)) || strings.Contains(a, "\n") || strings.Contains(b, "\n") {
		return listChange{}, false
	}
	if !hasSeparator(a) && !hasSeparator(b) {
		return listChange{}, false
	}
	sentence := sentenceStart(b, first)
	start := sentence + afterLast(withoutAsides(b[sentence:first]), ": ", "：", "[", "(", ">", "=")
	labelled := start > sentence
	if start > len(a) {
		return listChange{}, false
	}
	before, restA := inlineItems(a[start:])
	after, restB := inlineItems(b[start:])
	if before == nil || after == nil || restA != restB && !differInValues(restA, restB) {
		return listChange{}, false
	}
	lead := b[sentence:start]
	if !labelled {
		// The first item carries the words that lead up to the list.
		lead = before[0][:strings.LastIndexByte(before[0], ' ')+1]
		if !strings.HasPrefix(after[0], lead) {
			return listChange{}, false
		}
		before[0], after[0] = before[0][len(lead):], after[0][len(lead):]
	}
	gone, came := without(before, after), without(after, before)
	longest, fewest := 1, 3 // words in an item, and items: prose has commas too
	if labelled {
		longest, fewest = 3, 2
	}
	if max(len(before), len(after)) < fewest || slices.Equal(before, after) || len(gone) == len(before) && len(before) < 3 ||
		len(gone) > 0 && len(gone) == len(came) && (!labelled || slices.EqualFunc(gone, came, isReworded)) {
		return listChange{}, false
	}
	items := slices.Concat(before[:len(before)-1], after[:len(after)-1], gone, came)
	if !labelled && min(len(before), len(after)) < fewest {
		items = append(items, after[len(after)-1])
	}
	if slices.ContainsFunc(items, func(item string) bool { return strings.Count(item, " ") >= longest }) {
		return listChange{}, false
	}
	return listChange{len(came), len(gone), strings.Join(firstWords(lead), " ")}, true
}

// hasSeparator spares the patterns below most lines that only hold a clock or an id.
func hasSeparator(line string) bool {
	return strings.ContainsAny(line, ",;|、，") || strings.Contains(line, " and ") || strings.Contains(line, " or ")
}

// inlineItems splits the list that opens a text, and returns what follows it.
func inlineItems(text string) (items []string, rest string) {
	head := text[:min(len(text), nearby)]
	if !strings.ContainsAny(head, ",;|、，") && len(head) > valueWindow {
		return nil, text
	}
	head = withoutAsides(head)
	if end := listEnd.FindStringIndex(head); end != nil {
		head = head[:end[0]]
	}
	return itemSeparator.Split(strings.TrimSpace(head), -1), text[len(head):]
}

// withoutAsides blanks what items say in brackets, so that those commas and words do not count.
func withoutAsides(text string) string {
	return aside.ReplaceAllStringFunc(text, func(found string) string { return strings.Repeat("_", len(found)) })
}
