// Package provider holds what each model's cache does and what it costs, as embedded data that a user can override.
package provider

import (
	"net/url"
	"regexp"
	"strings"
)

var (
	bedrockPrefix = regexp.MustCompile(`^((global|us|us-gov|eu|jp|au|apac|ca)\.)?(anthropic|amazon|openai|deepseek|moonshot|moonshotai|google|xai)\.`)
	variant       = regexp.MustCompile(`(-v\d+:.*|:[a-z]+|\[1m\]|@default|@latest|-latest)$`)
	snapshot      = regexp.MustCompile(`[-@](20\d\d)-?(\d\d)-?(\d\d)$`)
	claudeTail    = regexp.MustCompile(`(-v\d+|-0|-fast|-thinking)$`)
	numberFirst   = regexp.MustCompile(`^claude-([4-9](?:-\d)?)-([a-z]+)$`)
)

// Normalize returns the id under which a model is priced: without the Bedrock, Vertex, OpenRouter or gateway
// spelling, and without the date of its snapshot.
func Normalize(id string) string {
	name, _ := split(id)
	return name
}

// SameModel reports whether two ids may name one model. An alias may; two snapshots of one name do not.
func SameModel(a, b string) bool {
	if a == b || a == "" || b == "" {
		return true
	}
	nameA, dateA := split(a)
	nameB, dateB := split(b)
	return nameA == nameB && (dateA == dateB || dateA == "" || dateB == "")
}

func split(id string) (name, date string) {
	if plain, err := url.PathUnescape(id); err == nil {
		id = plain
	}
	name = strings.ToLower(strings.TrimSpace(id[strings.LastIndexByte(id, '/')+1:]))
	name = variant.ReplaceAllString(bedrockPrefix.ReplaceAllString(name, ""), "")
	if found := snapshot.FindStringSubmatch(name); found != nil {
		name, date = strings.TrimSuffix(name, found[0]), found[1]+found[2]+found[3]
	}
	if strings.HasPrefix(name, "claude") {
		name = claudeTail.ReplaceAllString(strings.ReplaceAll(name, ".", "-"), "")
		name = numberFirst.ReplaceAllString(name, "claude-$2-$1")
	}
	return name, date
}
