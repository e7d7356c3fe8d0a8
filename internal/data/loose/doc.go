// Package loose finds data in disguise. Where package fingerprint asks whether two examples are equal, this one
// compares only their letters and digits, whatever the family, roles, case, punctuation or spacing.
//
// An [Index] holds items: the questions of some records, each with its passage and its answer, and their dialogs. A
// [Finder] gives the items that another record matches, by one of these rules:
//
//   - [Equal]: it has the same letters.
//   - [Holds]: it holds the item's question and passage among other text (holds.go).
//   - [Reordered]: it has the item's sentences in another order, and the same answer (reordered.go).
//   - [SharesTurns]: most of its turns are those of the item's dialog (dialogs.go).
//
// No rule counts shared phrases, because all stories of bAbI, and all its dialogs, are made of the same few.
//
// The index keeps hashes and no text, so its size depends on the number of items, and hardly on their length.
package loose

// Rule names the way in which a record matches an item.
type Rule string

// The rules, as dropped.jsonl names them.
const (
	Equal       Rule = "same-words"
	Holds       Rule = "holds-question"
	Reordered   Rule = "reordered"
	SharesTurns Rule = "shares-turns"
)
