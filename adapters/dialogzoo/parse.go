package dialogzoo

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/rawjson"
	"github.com/babizoo/babizoo/unified"
)

// parser reads the records of one file.
type parser struct {
	firstGroup string // the identity.group of the file's first record
	settings   adapters.Settings
}

func (p parser) Parse(block adapters.Block, sink adapters.Sink) error {
	line := block.Lines[0]
	raw, err := newRawRecord(line)
	if err != nil {
		return err
	}

	// Decoding overwrites what the pipeline has set.
	record := sink.Record()
	assigned := identity{id: record.ID, dataset: record.Dataset, subset: record.Subset, split: record.Split}
	source := record.Source

	decodeErr := decode(record, raw.text, sink)
	splitErr := p.checkSplit(raw.identity, assigned.split, line.Number, sink)
	if err := errors.Join(decodeErr, splitErr); err != nil {
		return err
	}
	if record.Source == nil {
		record.Source = source
	}

	if raw.isOurs() {
		p.finishOurs(record, raw, assigned)
	} else {
		p.finishForeign(record, raw, assigned, line.Number, sink)
	}
	return nil
}

// decode fills the record from its JSON. It gives the warnings to the sink, and returns the errors.
func decode(record *unified.Record, text []byte, sink adapters.Sink) error {
	var errs []error
	for _, finding := range record.Decode(text) {
		if finding.Severity == unified.Error {
			errs = append(errs, &finding)
		} else {
			sink.Note(finding)
		}
	}
	return errors.Join(errs...)
}

// checkSplit keeps a record from being filed under a split that is not its own.
func (p parser) checkSplit(own identity, fileSplit string, lineNumber int, sink adapters.Sink) error {
	group := own.group()
	if own.isOurs() {
		if stated := own.dataset + "/" + own.subset + "/" + own.split; stated != group {
			message := fmt.Sprintf("is %q, but the record's dataset, subset and split are %q", own.id, stated)
			return &unified.Finding{Path: "id", Severity: unified.Error, Rule: "id", Message: message}
		}
	}

	if group != "" && p.firstGroup != "" && group != p.firstGroup {
		mixed := unified.Errorf(lineNumber, "mixed-splits",
			"the record says that it belongs to %q, but the file's first belongs to %q: "+
				"a build needs each split in a file of its own", group, p.firstGroup)
		if !p.settings.Validating {
			return mixed
		}
		sink.Note(*mixed)
		return nil
	}

	stated := adapterkit.SplitName(own.split)
	if !own.isOurs() && stated != "" && stated != fileSplit {
		sink.Warn(lineNumber, "other-split",
			fmt.Sprintf("the record says that it is of the split %q, but is read as %q", own.split, fileSplit))
	}
	return nil
}

// finishOurs completes a record that babizoo wrote, and that so has its tasks already. If the record gets another id
// here, the old one goes into its extra. That id also tells the old dataset, subset and split.
func (p parser) finishOurs(record *unified.Record, raw rawRecord, assigned identity) {
	if raw.id == assigned.id || p.settings.Validating {
		return
	}
	setIdentity(record, assigned)
	addToExtra(record, adapterkit.Object{{Key: "id", Value: rawjson.Quote(raw.id)}})
}

// finishForeign gives someone else's record an identity and tasks. Its own identity keys go into its extra.
func (p parser) finishForeign(
	record *unified.Record, raw rawRecord, assigned identity, lineNumber int, sink adapters.Sink,
) {
	setIdentity(record, assigned)
	// A validation looks for ids that come twice, so it needs the record's own.
	if id := raw.foreign.Get("id"); id != nil && p.settings.Validating {
		record.ID = record.Dataset + "/" + record.Subset + "/" + record.Split + "/" + string(id)
	}
	addToExtra(record, raw.foreign)

	if !hasTasks(record) {
		inferTasks(record, p.settings.Task)
	}
	if !hasTasks(record) {
		p.warnOfNoTask(record, lineNumber, sink)
	}
}

// warnOfNoTask lets a validation pass a record that merely lacks annotations, unless it is to lint.
func (p parser) warnOfNoTask(record *unified.Record, lineNumber int, sink adapters.Sink) {
	turns := record.Dialog
	hasReply := slices.ContainsFunc(turns, func(turn unified.Turn) bool { return turn.IsReply() })
	switch {
	case len(turns) > 1 && !hasReply:
		const format = "the record gives no example: a reply has the role %s or %s, and its last turn has %.40q; " +
			"rename the roles, or name a family with --as-task"
		sink.Warn(lineNumber, "no-task", fmt.Sprintf(format, unified.System, unified.Role2, turns[len(turns)-1].Roles))
	case !p.settings.Validating || p.settings.Linting:
		sink.Warn(lineNumber, "no-task",
			"nothing in the record makes it an example of a task family; --as-task can name one")
	}
}

func setIdentity(record *unified.Record, to identity) {
	record.ID = to.id
	record.Dataset = to.dataset
	record.Subset = to.subset
	record.Split = to.split
}

// addToExtra adds members to the record's extra. A key that is taken there gets underscores until it is free.
func addToExtra(record *unified.Record, members adapterkit.Object) {
	if len(members) == 0 {
		return
	}

	extra, _ := adapterkit.ParseObject(string(record.Extra), 0) // it is a valid object, or empty
	for _, member := range members {
		extra.Add(member.Key, member.Value)
	}

	object := jsontext.Value(extra.JSON())
	_ = object.Compact() // it is made of valid parts
	record.Extra = json.RawMessage(object)
}
