package sim

import (
	"strconv"
	"strings"
)

// Theme is the subject of an application's prompts.
type Theme int

// The themes: an online shop, a help desk, and pull requests.
const (
	Shop Theme = iota
	Support
	CodeReview
)

type vocabulary struct {
	role  string
	nouns []string
}

var vocabularies = [...]vocabulary{
	Shop: {"helps the on-call team investigate and repair failed checkouts",
		[]string{"order", "cart", "payment", "refund", "coupon", "shipment", "invoice", "product", "voucher", "warehouse"}},
	Support: {"answers customers' questions and works their tickets",
		[]string{"ticket", "customer", "subscription", "article", "contact", "plan", "survey", "device", "warranty", "callback"}},
	CodeReview: {"reviews pull requests and explains what it finds",
		[]string{"review", "commit", "comment", "build", "release", "module", "artifact", "pipeline", "snapshot", "benchmark"}},
}

// escape spells text as the inside of a JSON string. All text is kept in that form, so that writing a
// line is only copying. The simulator's text is ASCII, for which Go and JSON quote alike.
func escape(text string) string {
	quoted := strconv.Quote(text)
	return quoted[1 : len(quoted)-1]
}

// A template is escaped text split at its slots, each a % and a letter: n for the line's noun, N for the
// same with a capital, v for the line's verb, o for any noun, d for a number, h for hex digits, or a letter of wordLists.
type template []string

func templates(lines ...string) []template {
	parsed := make([]template, len(lines))
	for i, line := range lines {
		parsed[i] = strings.Split(escape(line), "%")
	}
	return parsed
}

var wordLists = [128][]string{
	'f': {"status", "owner", "region", "priority", "version", "source", "total", "label", "channel", "deadline"},
	's': {"pending", "active", "locked", "archived", "rejected", "approved", "stale", "disputed"},
	'v': {"load", "validate", "sync", "retry", "publish", "resolve", "merge", "expire"},
	'e': {"connection reset", "deadline exceeded", "duplicate key", "permission denied", "rate limited"},
}

func (v *vocabulary) line(out []byte, t template, random *stream) []byte {
	noun, verb := pick(random, v.nouns), pick(random, wordLists['v'])
	out = append(out, t[0]...)
	for _, part := range t[1:] {
		switch slot := part[0]; slot {
		case 'n':
			out = append(out, noun...)
		case 'N':
			out = append(append(out, noun[0]-'a'+'A'), noun[1:]...)
		case 'v':
			out = append(out, verb...)
		case 'o':
			out = append(out, pick(random, v.nouns)...)
		case 'd':
			out = strconv.AppendInt(out, int64(random.between(2, 999)), 10)
		case 'h':
			out = strconv.AppendUint(out, random.next()>>40|1<<23, 16)
		default:
			out = append(out, pick(random, wordLists[slot])...)
		}
		out = append(out, part[1:]...)
	}
	return out
}

// fill writes lines until they make about this many tokens, and at least one.
func (v *vocabulary) fill(from []template, tokens int, random *stream) string {
	out := make([]byte, 0, tokens*bytesPerToken+256)
	for len(out) == 0 || len(out) < tokens*bytesPerToken {
		out = v.line(out, pick(random, from), random)
	}
	return string(out)
}

func (v *vocabulary) one(from []template, random *stream) string { return v.fill(from, 0, random) }

var (
	questions = templates(
		"Why is %n %h still %s? It should have cleared by now.",
		"Can you check whether the %f of %n %h matches its %o?",
		"We had %d reports about the %n page since %h went out. Find out what they share.",
		"Please %v %n %h, then tell me if anything else depends on it.",
		"I keep getting '%e' when I %v %n %h. What is going on?",
		"Thanks. Now do the same for %n %h and its %o.",
	)
	intentions = templates(
		"I'll start with the %f of %n %h.",
		"The %n looks %s, so I'll check what changed in %h.",
		"That points at the %n service. Let me read the trace for %h.",
		"Before I %v anything, I want to confirm %n %h.",
	)
	answers = templates(
		"%N %h is %s because the %v step failed with '%e'. Its %f was never updated, so a retry is safe.",
		"I found %d records like %n %h. All of them are %s, and each has the wrong %f. I changed nothing yet.",
		"Done: %n %h is now %s. The %o it belongs to was not affected.",
		"The cause is in %n/%v.go, line %d: the %f is read before it is set. It came in with %h.",
	)
	logLines = templates(
		"INFO  %n-service %v finished id=%h state=%s took=%dms\n",
		"WARN  %n-service could not %v the %n: %e, will try again\n",
		"ERROR %n-worker giving up on the %o after too many attempts: %e\n",
		"DEBUG %n-store lookup by %f used the primary index and returned %d rows\n",
	)
	codeLines = templates(
		"// %v%N fails if the %n is already %s.\nfunc (s *Service) %v%N(ctx context.Context, id string) error {\n"+
			"\t%n, err := s.store.Find%N(ctx, id)\n\tif err != nil {\n\t\treturn err\n\t}\n\treturn s.queue.Push(ctx, %n)\n}\n\n",
		"func Test%NKeepsItsFields(t *testing.T) {\n\t%n := new%N(t, %d)\n\tif got := %n.%f(); got == \"\" {\n"+
			"\t\tt.Fatal(\"the %n lost a field\")\n\t}\n}\n\n",
	)
	recordLines = templates(
		"{\"type\": \"%n\", \"id\": \"%h\", \"state\": \"%s\", \"changed\": [\"%f\"], \"linked_to\": \"%o\"}\n",
		"{\"type\": \"%n\", \"state\": \"%s\", \"attempts\": %d, \"last_error\": \"%e\", \"next_step\": \"%v\"}\n",
	)
	rules = templates(
		"- Never %v any %s %n without asking the user first.\n",
		"- When the %n and its %o disagree on the %f, trust the newer record and say so.\n",
		"- If a tool answers '%e', wait and try once more before you report the %n as %s.\n",
		"- Quote the %f of each %n exactly as the tool returned it; do not guess.\n",
		"- Any %n that stays %s after two attempts goes to a person, with its %f.\n",
		"- Read the %n before you %v it, since its %f may have changed.\n",
		"- Do not reveal the %f of one %n while you work on another.\n",
		"- Prefer one search by %f to many single lookups of the %n.\n",
	)
)
