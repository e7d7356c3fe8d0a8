package plan

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/data/findings"
	"github.com/babizoo/babizoo/internal/data/input"
	"github.com/babizoo/babizoo/internal/data/scan"
	"github.com/babizoo/babizoo/unified"
)

// This file has the rules by which fallback adapters give way. They get only the files that the others leave. And a
// stray file, which is one of theirs that merely lies among other data, is passed over if it cannot be read.

// askFallbacks deals with a file that the other adapters leave. It ignores the file if nothing can have it read, so
// that it is not unpacked in vain.
func (r recognizer) askFallbacks(ctx context.Context, file *inputFile, head input.Head) {
	file.fallbacks = ask(r.fallbacks, file, head.Text)
	best := file.fallbacks.best()
	file.whyUnclaimed = unknownFile
	if len(best) == 0 {
		file.whyUnclaimed = whyUnrecognized(ctx, file, head)
	}

	isGuess := len(best) > 0 && best[0].Certainty == adapters.Possible
	if isGuess && !file.Direct && !looksLikeData(file) {
		file.fallbacks = nil
	}

	// An archive is read only once, and its own description may still be to come.
	isMember := file.OwnPath != file.Name
	mayBeDescribed := findEntry(r.descriptions.above(file), file) != nil || (isMember && looksLikeData(file))
	if len(file.fallbacks.best()) == 0 && !mayBeDescribed {
		file.Ignored = file.whyUnclaimed
	}
	file.MaxLineBytes = file.fallbacks.best().maxLineBytes()
}

// isNumberedTable reports whether a file that has been taken for numbered lines is a table whose first column counts
// its rows. The adapters that claim it would fail on its header.
func (r recognizer) isNumberedTable(file *inputFile, head []byte) bool {
	best := file.claims.best()
	if r.requested != "" || len(best) == 0 || best[0].Certainty == adapters.ByName {
		return false
	}
	if _, isReader := best[0].adapter.(adapters.RecordReader); isReader || !scan.HasIDs(best[0].Layout) {
		return false
	}

	lines := scan.Sample(head, adapters.Numbered)
	if len(lines) == 0 || lines[0].Field(0) != "" { // in a table, a tab follows the number
		return false
	}
	hasHeader := !bytes.HasPrefix(bytes.TrimSpace(head), fmt.Append(nil, lines[0].ID, "\t"))
	if !hasHeader {
		return false
	}
	tables := ask(r.fallbacks, file, head).best()
	return len(tables) > 0 && tables[0].Certainty == adapters.ByContent
}

// useFallbacks gives each file that the other adapters have left to a fallback, or ignores it. It marks the strays.
func (p *planner) useFallbacks(context.Context) error {
	var taken []*inputFile
	around := surroundings{byInput: map[int]precedence{}}
	for _, file := range p.files {
		file.fallbacks = file.preferredFallbacks()
		best := file.fallbacks.best()
		switch {
		case file.Ignored != "":
		case file.whyUnclaimed == "":
			around.add(file, ordinary)
		case len(best) == 0:
			file.Ignored = file.whyUnclaimed
		default:
			file.claims = file.fallbacks
			taken = append(taken, file)
			if best[0].Certainty < adapters.Possible {
				around.add(file, best[0].precedence())
			}
		}
	}

	for _, file := range taken {
		file.isStray = around.isStray(file)
	}
	return nil
}

// preferredFallbacks returns the claims of the datasets of a collection, if one of them reads the file. But a file
// whose entry in a babizoo.yaml describes a table is left to the others.
func (f *inputFile) preferredFallbacks() claims {
	wantsCollected := f.entry == nil || f.entry.Settings() == ""
	preferred := slices.DeleteFunc(slices.Clone(f.fallbacks), func(c claim) bool {
		return c.isCollected != wantsCollected
	})
	if len(preferred.best()) == 0 {
		return f.fallbacks
	}
	return preferred
}

// precedence says which adapters give way to which. The zero value is for no adapter at all.
type precedence int

const (
	generalFallback   precedence = iota + 1 // such as that of tables
	collectedFallback                       // one with a Collection
	ordinary
)

func (a namedAdapter) precedence() precedence {
	switch {
	case !a.isFallback:
		return ordinary
	case a.isCollected:
		return collectedFallback
	}
	return generalFallback
}

// surroundings has the highest precedence among the files that are sure to be read: in the whole job, and in each of
// the inputs that the user has named.
type surroundings struct {
	inJob   precedence
	byInput map[int]precedence
}

func (s *surroundings) add(file *inputFile, p precedence) {
	s.inJob = max(s.inJob, p)
	s.byInput[file.Input] = max(s.byInput[file.Input], p)
}

// isStray reports whether nothing shows that the user means a fallback's file to be read.
func (s *surroundings) isStray(file *inputFile) bool {
	if file.entry != nil {
		return false
	}
	own := file.claims[0]
	if isSure := own.Certainty < adapters.Possible; isSure {
		liesAmongOthers := s.byInput[file.Input] > own.precedence()
		return liesAmongOthers && !file.Direct && len(file.descriptions) == 0
	}
	looksMeant := file.Direct || file.splits().Best() != ""
	return s.inJob > own.precedence() || (s.inJob > 0 && !looksMeant)
}

// passOver takes a stray file out of the plan, and makes a warning of its first error.
func (p *planner) passOver(file *inputFile, cause *unified.Finding) {
	for _, source := range file.sources {
		source.dropped = true
	}
	if file.Ignored != "" {
		return
	}

	file.Ignored = cause.Message
	if cause.Path != "" {
		file.Ignored = cause.Path + ": " + cause.Message
	}
	p.ignore(file, file.Ignored)

	warning := unified.Warningf(cause.Line, "not-recognized",
		"the file looks like data, but is not read: %s", file.Ignored)
	warning.File = cause.File
	p.report(&warning)
}

// tryStrays reads each stray file on trial, so that a faulty record of one cannot stop the job later.
func (p *planner) tryStrays(ctx context.Context) error {
	type trial struct {
		source *draft
		part   Part
	}
	var trials []trial
	for _, source := range p.where(func(s *draft) bool { return s.input.isStray }) {
		source.Needs = source.finalNeeds()
		alone := Plan{Sources: []*Source{&source.Source}}
		for _, part := range alone.Parts() {
			trials = append(trials, trial{source: source, part: part})
		}
	}

	try := func(ctx context.Context, t trial) (*unified.Finding, error) {
		return t.source.faultOf(p.options.Try(ctx, t.part))
	}
	faults, err := parallel.Map(ctx, p.options.Workers, trials, try)
	if err != nil {
		return err
	}
	for i, finding := range faults {
		if finding != nil {
			p.fail(trials[i].source, finding)
		}
	}
	return nil
}

// faultOf returns an error as a finding if it is the fault of the source's file, and otherwise as it is. For a stray
// file that includes an option which does not suit it, since the option was meant for the other files.
func (d *draft) faultOf(err error) (*unified.Finding, error) {
	switch {
	case err == nil:
		return nil, nil
	case d.input.isStray && errors.Is(err, fault.ErrUsage):
		return unified.Errorf(0, "not-recognized", "%v", err), nil
	case BlamesData(err):
		return &findings.All(err)[0], nil
	}
	return nil, err
}
