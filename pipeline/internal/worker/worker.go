// Package worker does one part of a plan. It reads the part's records, checks them, and streams them through
// concurrent stages, each of which writes a shard. What the commit needs to know goes into a receipt.
//
// Jobs differ in the values that they give a Worker: its stages, its policy for faulty records, and an Inspector.
package worker

import (
	"context"
	"fmt"

	"github.com/babizoo/babizoo/internal/base/progress"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/data/findings"
	"github.com/babizoo/babizoo/internal/data/publish"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/pipeline/internal/plan"
)

// Policy says what to do about a faulty record.
type Policy int

const (
	// Stop fails with the record's first fault.
	Stop Policy = iota
	// Skip leaves the record out, and writes it to the part's file of rejects.
	Skip
	// Report leaves the record out, and lists every one of its faults.
	Report
)

// Worker does parts. It keeps no state, so it may do several at once.
type Worker struct {
	// Stages each get every record that passes.
	Stages []Stage
	Policy Policy
	// LengthCheck, if set, makes each record's examples on trial, so that a record whose examples are too long falls
	// under the Policy. Otherwise it fails the stage of the sequences, and with that the job.
	LengthCheck *linearize.Linearizer
	// ChecksStored has the tasks of a corpus's records checked, as those of parsed ones always are.
	ChecksStored bool
	// Listing says which findings a receipt lists.
	Listing Listing
	// Folder takes the files. If it is nil, resources are checked and not written.
	Folder *publish.Folder
	// Meter counts the bytes that have been read. It may be nil.
	Meter *progress.Meter
}

// task is a Worker at work on one part.
type task struct {
	*Worker
	part      plan.Part
	inspector Inspector
	receipt   *Receipt
	findings  FindingList
	rejects   rejectFile
}

// Do does a part. Doing it again gives the same files. With an error, the receipt tells of the records before it.
func (w *Worker) Do(ctx context.Context, part plan.Part, inspector Inspector) (*Receipt, error) {
	t := &task{
		Worker:    w,
		part:      part,
		inspector: inspector,
		receipt:   new(Receipt),
		findings:  FindingList{Listing: w.Listing},
		rejects:   rejectFile{folder: w.Folder, part: part},
	}
	defer t.rejects.abort()
	workErr := t.run(ctx)
	t.receipt.Findings = t.findings.Listed

	// A file that was changed under the reader explains any fault that was found in it.
	for _, file := range part.Files() {
		if err := checkUnchanged(ctx, file.Source); err != nil {
			return t.receipt, err
		}
	}
	if workErr != nil {
		return t.receipt, inFile(workErr, part)
	}

	var err error
	t.receipt.Rejects, err = t.rejects.finish()
	return t.receipt, err
}

// inFile gives a finding the part's file, unless it has one.
func inFile(err error, part plan.Part) error {
	if finding := findings.As(err); finding != nil && finding.File == "" {
		finding.File = part.File.Shown
	}
	return err
}

func (t *task) run(ctx context.Context) error {
	switch {
	case t.part.HoldsRecords() && t.part.IsStored():
		return t.runStages(ctx, t.readShard)
	case t.part.HoldsRecords():
		return t.runStages(ctx, t.parseRecords)
	case t.part.IsStored():
		return t.copyResource(ctx)
	}
	return t.parseResource(ctx)
}

// checkUnchanged makes sure that a source and its resources are still the files that the plan took checksums of.
func checkUnchanged(ctx context.Context, source *plan.Source) error {
	if source.IsStored() { // its reader has compared the checksum itself
		return nil
	}
	files := []plan.File{source.File}
	for _, needs := range source.Needs {
		for _, need := range needs {
			files = append(files, need.File)
		}
	}

	for _, file := range files {
		info, err := store.Any().Stat(ctx, file.Location)
		if err != nil {
			return err
		}
		if info.Stamp != file.Stamp {
			return fmt.Errorf("%s changed while it was being read; run the command again (for work, from plan on)",
				file.Shown)
		}
	}
	return nil
}
