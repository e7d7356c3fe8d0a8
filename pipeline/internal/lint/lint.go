// Package lint finds the likely mistakes in records that break no rule of their format: what a colleague mistypes,
// pastes twice or forgets. Each finding is a warning. docs/rules.md describes the rules.
package lint

import (
	"context"
	"fmt"
	"sync"

	"github.com/babizoo/babizoo/internal/base/spill"
	"github.com/babizoo/babizoo/internal/data/fingerprint"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

// Linter looks at the records of some parts. The rules that compare records report at the end, in Finish. The caller
// must close it.
type Linter struct {
	linearizer *linearize.Linearizer
	// repeats sorts the records and the questions by their hash, so that equal ones meet.
	repeats spill.Sorter

	lock  sync.Mutex
	files map[int]string // the name of each part's file, by the part's index
	names vocabularies
}

// New returns a Linter. The linearizer must have the default options.
func New(linearizer *linearize.Linearizer) *Linter {
	return &Linter{linearizer: linearizer, files: map[int]string{}, names: vocabularies{}}
}

// Close frees the temporary file.
func (l *Linter) Close() {
	l.repeats.Close()
}

// Finish reports the findings of the rules that compare records. Call it after all parts are finished.
func (l *Linter) Finish(ctx context.Context, report func(unified.Finding)) error {
	l.reportRareNames(report)
	return l.reportRepeats(ctx, report)
}

// Place is where a field stands in its file.
type Place struct {
	Line int    `json:"line"`
	Path string `json:"path"`
	// Note ends a message, and says which record is meant if the line has several.
	Note string `json:"note"`
}

// WholeRecord is the turn of a field that belongs to no turn.
const WholeRecord = -1

// Locator returns the place of a field of the current record. Within a turn, field is like "utterance".
type Locator func(turn int, field string) Place

func (p Place) warning(rule, format string, args ...any) unified.Finding {
	finding := unified.Warningf(p.Line, rule, "%s%s", fmt.Sprintf(format, args...), p.Note)
	finding.Path = p.Path
	return finding
}

// Part is a Linter at work on one part. It is not safe for concurrent use, but several may work at once.
type Part struct {
	linter *Linter
	index  int
	file   string
	names  vocabularies
	// entries counts what the part has added to Linter.repeats.
	entries int

	// These are of the current record.
	record   *unified.Record
	locate   Locator
	findings []unified.Finding

	hasher fingerprint.Hasher
	packed []byte
}

// Part starts on a part of the named file. Of two equal records, that of the higher index is the copy.
func (l *Linter) Part(index int, file string) *Part {
	return &Part{linter: l, index: index, file: file, names: vocabularies{}}
}

// Record returns the findings that a record shows by itself, without their file.
func (p *Part) Record(r *unified.Record, locate Locator) ([]unified.Finding, error) {
	p.record = r
	p.locate = locate
	p.findings = nil

	p.checkLocale()
	p.checkTurnKind()
	p.checkReplies()
	p.checkTexts()
	p.countNames()
	return p.findings, p.addRepeats()
}

// Finish hands what the part has counted to the Linter.
func (p *Part) Finish() {
	p.linter.lock.Lock()
	defer p.linter.lock.Unlock()
	p.linter.files[p.index] = p.file
	p.linter.names.merge(p.names)
}

func (p *Part) warn(turn int, field, rule, format string, args ...any) {
	p.findings = append(p.findings, p.locate(turn, field).warning(rule, format, args...))
}
