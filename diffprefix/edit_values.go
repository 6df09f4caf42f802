package diffprefix

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/cachewatch/cachewatch/internal/textkind"
)

const (
	valueWindow = 56 // bytes read on each side of a change: more than the longest date in words
	mostValues  = 64 // on one line; a line that has this many changed and nothing else is taken to go on so
)

// changedValue is a value in the new line, with the first differing byte on each side.
type changedValue struct {
	textkind.Span
	firstA, firstB int
}

// valuesChanged passes a line that differs only in its dates, paths, ids and numbers.
// Values in the sentences before some other change of the line are recorded too, and the line is not passed.
func (w *walk) valuesChanged() bool {
	if w.i > len(w.a) || w.j > len(w.b) {
		return false
	}
	old, next := lineAt(w.a, w.firstA), lineAt(w.b, w.firstB)
	if len(w.edits) > 0 && isRenumbered(old.String(), next.String()) {
		w.i, w.j = old.end, next.end
		return true
	}
	values, restA, restB := changedValues(old.String(), next.String())
	whole := restB < 0
	if !whole {
		sentence := sentenceStart(next.String(), restB)
		if slices.ContainsFunc(values, func(v changedValue) bool { return v.End > sentence }) || len(next.String())-restB > 2*nearby && len(values) > 2 {
			return false
		}
	}
	if len(values) == 0 || isListChange(old, next) {
		return false
	}
	for n, v := range values {
		// In "Tuesday (2026-03-31)" one thing changed.
		if n > 0 && v.Kind == values[n-1].Kind && !strings.ContainsFunc(next.String()[min(values[n-1].End, v.Start):v.Start], unicode.IsLetter) {
			continue
		}
		w.firstA, w.firstB = w.i+v.firstA, w.j+v.firstB
		w.emit(edit{value: textkind.Span{Kind: v.Kind, Start: w.j + v.Start, End: w.j + v.End}}, old.end, next.end)
	}
	if whole {
		w.i, w.j = old.end, next.end
	} else {
		w.firstA, w.firstB = w.i+restA, w.j+restB
	}
	return whole
}

// isRenumbered reports whether two lines are one entry of a list under two numbers.
func isRenumbered(a, b string) bool {
	before, shape := textkind.Entry(strings.TrimLeft(a, "# "))
	after, other := textkind.Entry(strings.TrimLeft(b, "# "))
	return shape == textkind.Bulleted && other == shape && before == after
}

// laterValues records the values that changed in the sentences after a rewording, where a line is a whole paragraph.
func (w *walk) laterValues(old, next region) {
	a, b := old.String(), next.String()
	if strings.Contains(a, "\n") || strings.Contains(b, "\n") {
		return
	}
	for range mostEdits {
		same := commonSuffix(a, b)
		i, j := sentenceStart(a, len(a)-same), sentenceStart(b, len(b)-same)
		values, rest, _ := changedValues(a[i:], b[j:])
		if rest >= 0 || len(values) == 0 || next.start+j <= w.firstB {
			return
		}
		v := values[0]
		old.first, next.first = old.start+i+v.firstA, next.start+j+v.firstB
		value := textkind.Span{Kind: v.Kind, Start: next.start + j + v.Start, End: next.start + j + v.End}
		w.add(&edit{field: w.field, offset: next.first, old: old, new: next, value: value})
		a, b = a[:i], b[:j]
	}
}

func differInValues(a, b string) bool {
	_, rest, _ := changedValues(a, b)
	return rest < 0
}

// changedValues lists the values in which two lines differ, up to the first difference of another kind.
// It returns where that is, or -1 if there is none.
func changedValues(a, b string) (values []changedValue, restA, restB int) {
	for i, j := 0, 0; len(values) < mostValues; {
		same := commonPrefix(a[i:], b[j:])
		if i, j = i+same, j+same; i == len(a) && j == len(b) {
			break
		}
		old, next, ok := valuesAround(a, i, b, j)
		if !ok {
			return values, i, j
		}
		values = append(values, changedValue{next, i, j})
		i, j = old.End, next.End
		if next.Kind == textkind.Number {
			i, j = pastPlural(a, i, b, j)
		}
	}
	return values, -1, -1
}

// valuesAround returns the values that a[i] and b[j], the first bytes to differ, are in, if they are two of a kind.
func valuesAround(a string, i int, b string, j int) (old, next textkind.Span, ok bool) {
	old, next = valueAround(a, i), valueAround(b, j)
	// An id may by chance look like a word, but it keeps its length.
	if old.Kind == "" && next.Kind == textkind.ID {
		old = idLike(next, a, i-j)
	} else if next.Kind == "" && old.Kind == textkind.ID {
		next = idLike(old, b, j-i)
	}
	// "/code" could be a command, but not in the place of "/app".
	if old.Kind == "" && next.Kind == textkind.Path {
		old = pathLike(next.Start+i-j, a)
	} else if next.Kind == "" && old.Kind == textkind.Path {
		next = pathLike(old.Start+j-i, b)
	}
	if old.Kind == "" || next.Kind == "" || i-old.Start != j-next.Start || old.End == i && next.End == j {
		return old, next, false
	}
	if old.Kind != next.Kind {
		if old.Kind == textkind.Path || next.Kind == textkind.Path {
			return old, next, false
		}
		next.Kind = textkind.ID
	}
	return old, next, true
}

func valueAround(line string, at int) (found textkind.Span) {
	start, end := wordStart(line, max(0, at-valueWindow)), wordEnd(line, min(len(line), at+valueWindow))
	for _, span := range textkind.Values(line[start:end]) {
		span.Start, span.End = span.Start+start, span.End+start
		if span.Kind == textkind.Number && strings.HasSuffix(line[:span.Start], " -") {
			span.Start--
		}
		if span.Start <= at && at <= span.End {
			found = span
		}
	}
	// An id may be longer than the window.
	for found.Kind == textkind.ID && found.End >= end && found.End < len(line) && isWordByte(line[found.End]) {
		found.End++
	}
	return found
}

func idLike(id textkind.Span, line string, shift int) textkind.Span {
	const shortest = 5
	start, end := id.Start+shift, id.End+shift
	if end-start < shortest || start < 0 || end > len(line) || end < len(line) && isWordByte(line[end]) {
		return textkind.Span{}
	}
	for i := start; i < end; i++ {
		if !isWordByte(line[i]) {
			return textkind.Span{}
		}
	}
	return textkind.Span{Kind: textkind.ID, Start: start, End: end}
}

func pathLike(start int, line string) textkind.Span {
	if start < 0 || start >= len(line) || line[start] != '/' {
		return textkind.Span{}
	}
	end := start + 1
	for end < len(line) && isWordByte(line[end]) {
		end++
	}
	return textkind.Span{Kind: textkind.Path, Start: start, End: end}
}

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_' || c == '-'
}

// pastPlural steps over the noun in "1 file" and "2 files".
func pastPlural(a string, i int, b string, j int) (int, int) {
	same := commonPrefix(a[i:min(len(a), i+24)], b[j:])
	if same < 3 || strings.LastIndexByte(a[i:i+same], ' ') != 0 {
		return i, j
	}
	ending := func(line string, at int) int {
		if at < len(line) && line[at] == 's' {
			return at + 1
		}
		return at
	}
	return ending(a, i+same), ending(b, j+same)
}

// isListChange reports whether two lines that differ only in values are better read as different entries of a list.
func isListChange(old, next region) bool {
	before, shape := textkind.Entry(old.String())
	after, _ := textkind.Entry(next.String())
	if recursBelow(before, next) || recursBelow(after, old) {
		return true
	}
	if list, ok := inlineListOf(old, next); ok && list.added+list.removed == 0 {
		return true
	}
	if textkind.IsGitStatus(before) || shape == textkind.Commit {
		return true
	}
	if isRenamedEntry(before, after, next) {
		return true
	}
	if !textkind.IsPath(before) || !textkind.IsPath(after) || samePlaceElsewhere(before, after) {
		return false
	}
	above, _ := next.lineAbove()
	below, _ := next.lineBelow()
	return slices.ContainsFunc([]string{above, below}, func(line string) bool {
		entry, _ := textkind.Entry(line)
		return textkind.IsPath(entry)
	})
}

// isRenamedEntry reports whether one numbered name gave way to another among names like it: skill-2 under skill-1.
func isRenamedEntry(before, after string, at region) bool {
	nameOf := func(entry string) string { return cmp.Or(textkind.Key(entry), entry) }
	stemOf := func(entry string) string { return strings.TrimRight(nameOf(entry), "0123456789") }
	stem := stemOf(after)
	if nameOf(before) == nameOf(after) || stem == "" || stem != stemOf(before) || strings.ContainsAny(stem, ` /\`) {
		return false
	}
	above, _ := at.lineAbove()
	below, _ := at.lineBelow()
	return slices.ContainsFunc([]string{above, below}, func(line string) bool {
		entry, _ := textkind.Entry(line)
		return stemOf(entry) == stem
	})
}

// recursBelow reports whether an entry ends one of the lines shortly after a region.
func recursBelow(entry string, r region) bool {
	if r.end > len(r.text) || len(entry) < 3 {
		return false
	}
	window := r.text[r.end : min(len(r.text), r.end+nearby)]
	at := strings.Index(window, entry)
	if at < 0 {
		return false
	}
	found, _ := textkind.Entry(lineAt(r.text, r.end+at).String())
	return found == entry
}

// samePlaceElsewhere tells one file under another directory, or a directory with another number, from another file.
func samePlaceElsewhere(a, b string) bool {
	a, b = strings.ReplaceAll(a, `\`, "/"), strings.ReplaceAll(b, `\`, "/")
	return path.Base(a) == path.Base(b) || path.Ext(a) == "" && textkind.Blank(path.Base(a)) == textkind.Blank(path.Base(b))
}
