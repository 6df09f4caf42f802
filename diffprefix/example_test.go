package diffprefix_test

import (
	"errors"
	"fmt"

	"github.com/cachewatch/cachewatch/diffprefix"
)

// buildRequest stands for the code of an agent that makes the body of its next request.
func buildRequest(now, messages string) []byte {
	return fmt.Appendf(nil, `{"model": "claude-opus-5", "system": "You fix builds.\nThe time is %s.", "messages": [%s]}`, now, messages)
}

// An agent's own test asserts that each request keeps the prefix of the one before. Here the third does not.
func ExampleCheck() {
	const (
		opening = `{"role": "user", "content": "Fix the build."}`
		turn    = `, {"role": "assistant", "content": "Done."}, {"role": "user", "content": "Go on."}`
	)
	requests := [][]byte{
		buildRequest("09:10", opening),
		buildRequest("09:10", opening+turn),
		buildRequest("09:11", opening+turn+turn),
	}
	for n := 1; n < len(requests); n++ {
		if err := diffprefix.Check(requests[n-1], requests[n]); err != nil {
			fmt.Printf("request %d: %v\n", n+1, err) // in a test: t.Errorf
		}
	}
	// Output:
	// request 3: cache prefix broken: date in system[0], byte 32: a date or time changed in the system prompt
	//   before: "You fix builds.\nThe time is 09:10."
	//   after:  "You fix builds.\nThe time is 09:11."
	//   fix: Freeze the date when the session starts, give only the month, or send it in the newest message.
}

func ExamplePrefixError() {
	previous := []byte(`{"tools": [{"name": "read"}, {"name": "write"}], "system": "Work in /tmp/job-1.", "messages": []}`)
	next := []byte(`{"tools": [{"name": "write"}, {"name": "read"}], "system": "Work in /tmp/job-2.", "messages": []}`)

	if broken, ok := errors.AsType[*diffprefix.PrefixError](diffprefix.Check(previous, next)); ok {
		for _, change := range broken.Changes {
			fmt.Printf("%s in %s: %s\n", change.Cause, change.Block, change.Summary)
		}
	}
	// Output:
	// tool-order in tools[0]: read and write swapped; the same 2 tools
	// path in system[0]: a file path changed in the system prompt
}
