package unified

import (
	"fmt"
	"slices"
	"strings"
)

// Audit checks the rules that a JSON Schema cannot state:
//   - the id agrees with the dataset, subset and split;
//   - line IDs are consecutive;
//   - supporting turns are earlier statements;
//   - an answer is among its own candidates;
//   - the text of a span equals its value.
//
// The findings are errors, without a file or a line. Audit does not repeat what Check finds.
func (r *Record) Audit() []Finding {
	a := auditor{record: r}
	a.checkID()
	for i := range r.Dialog {
		a.turnIndex = i
		turn := &r.Dialog[i]
		a.checkLineID(turn)
		a.checkSupportingTurns(turn)
		a.checkCandidates(turn)
		a.checkAnswerSpan(turn)
		a.checkAnnotationSpans(turn)
	}
	return a.findings
}

// auditor is one call of Audit.
type auditor struct {
	record    *Record
	turnIndex int // of the turn that is being checked
	findings  []Finding
}

// report adds a finding about a field of the current turn.
func (a *auditor) report(rule, field, format string, args ...any) {
	a.findings = append(a.findings, Finding{
		Path:     fmt.Sprintf("dialog[%d].%s", a.turnIndex, field),
		Severity: Error,
		Rule:     rule,
		Message:  fmt.Sprintf(format, args...),
	})
}

func (a *auditor) checkID() {
	r := a.record
	if r.ID == "" || r.Dataset == "" {
		return
	}
	if startsWithSteps(r.ID, r.Dataset, r.Subset, r.Split) {
		return
	}

	prefix := r.Dataset + "/" + r.Subset + "/" + r.Split + "/"
	const format = "is %q, but the record's dataset, subset and split make it start with %q"
	a.findings = append(a.findings, Finding{
		Path:     "id",
		Severity: Error,
		Rule:     "id",
		Message:  fmt.Sprintf(format, r.ID, prefix),
	})
}

// startsWithSteps reports whether a path starts with the steps, each followed by a slash. It allocates nothing.
func startsWithSteps(path string, steps ...string) bool {
	for _, step := range steps {
		rest, found := strings.CutPrefix(path, step)
		if !found || !strings.HasPrefix(rest, "/") {
			return false
		}
		path = rest[1:]
	}
	return true
}

func (a *auditor) checkLineID(turn *Turn) {
	if a.turnIndex == 0 || turn.LineID == 0 {
		return
	}
	previous := &a.record.Dialog[a.turnIndex-1]
	if previous.LineID == 0 || canFollow(previous, turn.LineID) || a.continuesPastWrongID(turn) {
		return
	}
	a.report("line-id", "line_id", "is %d, after %d: a line is missing or out of order", turn.LineID, previous.LineID)
}

// continuesPastWrongID reports whether the previous turn's line ID is wrong, and this turn's fits the one before
// that. In 1, 7, 3, only the 7 is a finding.
func (a *auditor) continuesPastWrongID(turn *Turn) bool {
	if a.turnIndex < 2 {
		return false
	}
	previous := &a.record.Dialog[a.turnIndex-1]
	beforePrevious := &a.record.Dialog[a.turnIndex-2]
	if canFollow(beforePrevious, previous.LineID) {
		return false
	}
	// The previous turn may or may not have had a line of its own.
	return canFollow(beforePrevious, turn.LineID) || canFollow(beforePrevious, turn.LineID-1)
}

// canFollow reports whether the turn after earlier may have that line ID. Two turns can share a source line, as a
// question and its answer do. A KB turn shares none, and takes a source line for each line of its text.
func canFollow(earlier *Turn, lineID int) bool {
	if earlier.Has(KB) {
		lines := 1 + strings.Count(earlier.Utterance, "\n")
		return lineID == earlier.LineID+lines
	}
	return lineID == earlier.LineID || lineID == earlier.LineID+1
}

func (a *auditor) checkSupportingTurns(turn *Turn) {
	const (
		rule  = "supporting-fact"
		field = "supporting_turns"
	)
	for _, i := range turn.SupportingTurns {
		switch {
		case i < 0:
			// Check reports this.
		case i >= a.turnIndex:
			a.report(rule, field, "turn %d does not come before this one", i)
		case !isStatement(&a.record.Dialog[i]):
			a.report(rule, field, "turn %d is a question, an answer or feedback, not a statement", i)
		}
	}
}

func isStatement(turn *Turn) bool {
	return !turn.Has(User) && !turn.Has(System) && !turn.Has(Teacher)
}

func (a *auditor) checkCandidates(turn *Turn) {
	if len(turn.Candidates) == 0 {
		return
	}
	for _, answer := range answersToFind(turn) {
		if !isCandidate(answer, turn.Candidates) {
			a.report("answer-not-candidate", "candidates", "the answer %.60q is not among them", answer)
		}
	}
}

// answersToFind returns the texts that must be among a turn's candidates.
func answersToFind(turn *Turn) []string {
	if turn.Answers == nil && slices.Contains(turn.Tasks, TaskMCQA) {
		return []string{turn.Utterance}
	}
	if len(turn.Answers) > 1 && slices.Contains(turn.Candidates, turn.Utterance) {
		return nil // the whole answer is a candidate, so its parts need not be
	}
	return turn.Answers
}

func isCandidate(answer string, candidates []string) bool {
	if slices.Contains(candidates, answer) {
		return true
	}
	// Source files join candidates with "|", so a candidate that holds a "|" has been cut in two.
	joined := "|" + strings.Join(candidates, "|") + "|"
	return strings.Contains(joined, "|"+answer+"|")
}
