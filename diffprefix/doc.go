// Package diffprefix says why one request to a language model cannot reuse the cached prefix of another.
//
// [Check] is for tests: it fails when a request does not keep the prefix of the one before. [Compare] lists every such
// change. [Explain] names the cause of a loss that token counts have shown, and also weighs what lies outside the
// bodies: time, routes, markers and the provider's own diagnosis.
//
// All three work in the same steps:
//
//  1. The blocks of the two prompts are aligned by hash, section by section.
//  2. Blocks that changed are compared field by field and line by line, which gives a list of differences.
//  3. Each difference is offered to the causes in the order of [Causes], and the first that recognises it names it.
//
// The package is pure Go and safe for concurrent use.
package diffprefix
