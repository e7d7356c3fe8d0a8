package pipeline

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/data/dialog"
	"github.com/babizoo/babizoo/unified"
)

// inspector applies to a part's records the rules beyond the record schema.
type inspector struct {
	*job
	part       part
	receipt    *receipt
	lines      []adapters.Line // of the block in hand
	candidates map[string]bool // the dataset's shared list, if there is one to check against
	auditors   map[string]adapters.Auditor
}

func (j *job) newInspector(ctx context.Context, p part, r *receipt) (*inspector, error) {
	in := &inspector{job: j, part: p, receipt: r, auditors: map[string]adapters.Auditor{}}
	for _, adapter := range j.Adapters {
		if auditor, ok := adapter.(adapters.Auditor); ok {
			in.auditors[adapter.Describe().Name] = auditor
		}
	}
	list := dialog.CandidateList(p.uses())
	if !j.validating || list == "" {
		return in, nil
	}
	in.candidates = map[string]bool{}
	if p.file.Corpus != nil {
		for entry, err := range p.file.Corpus.Entries(ctx, p.Dataset, list) {
			if err != nil { // the check of the folder's files reports it
				in.candidates = nil
				break
			}
			in.candidates[entry.Text] = true
		}
	}
	for _, resource := range j.openNeeds(ctx, p.source)["candidates"] {
		for b, err := range resource.Blocks {
			if err != nil {
				return nil, err
			}
			in.candidates[b.Lines[0].Text] = true
		}
	}
	return in, nil
}

// inspect notes a record's findings. In a build they are warnings: the record can be stored as it is.
// source is its JSON text, if it was read from one; failed is what its parser and the schema found.
func (in *inspector) inspect(r *unified.Record, file string, line int, source string, failed []unified.Finding) {
	findings := r.Audit()
	if auditor := in.auditors[r.Dataset]; auditor != nil && len(r.Dialog) > 0 {
		findings = append(findings, auditor.Audit(r)...)
	}
	if in.validating {
		findings = append(findings, in.validate(r, line, source)...)
	}
	for _, f := range findings {
		turn, _, _ := strings.Cut(f.Path, ".")
		if f.Rule != "team-schema" && slices.ContainsFunc(failed, func(cause unified.Finding) bool {
			lostText := strings.HasSuffix(cause.Path, "utterance") || strings.HasSuffix(cause.Path, "]") || strings.HasPrefix(cause.Path, "knowledge")
			return turn != "" && strings.HasPrefix(cause.Path, turn) || f.Rule == "span" && lostText
		}) {
			continue // it may follow from a value that could not be read
		}
		if f.File, f.Line = file, cmp.Or(f.Line, line); !in.validating {
			f.Severity = unified.Warning
		}
		in.receipt.findings.add(Reported{Finding: f})
	}
}

func (in *inspector) validate(r *unified.Record, line int, source string) (findings []unified.Finding) {
	stored := in.part.file.Corpus != nil
	if (stored || in.part.isJSON()) && r.ID != "" { // other ids are counted off, and cannot repeat
		in.receipt.ids = append(in.receipt.ids, idPlace{xxh3.HashString128(r.ID), line})
	}
	if key := path.Join(r.Dataset, r.Subset, r.Split); stored && key != in.part.key().String() {
		findings = append(findings, *unified.Errorf(0, "id", "the record is of %q, but the manifest has its shard as %s", key, in.part.key()))
	}
	for i := 0; i < len(r.Dialog) && in.candidates != nil; i++ {
		if turn := &r.Dialog[i]; turn.IsReply() && !in.candidates[turn.Utterance] {
			f := unified.Finding{
				Path: fmt.Sprintf("dialog[%d].utterance", i), Severity: unified.Warning, Rule: "not-in-candidate-list",
				Message: fmt.Sprintf("%.60q is not in the dataset's list of candidates", turn.Utterance),
			}
			if !stored && !in.part.isJSON() {
				f.Line = in.lineOf(turn.LineID)
			}
			findings = append(findings, f)
		}
	}
	if schema := in.validation.schema; schema != nil {
		text := []byte(source)
		if source == "" {
			text, _ = json.Marshal(r) // a record that cannot be written has failed its own schema
		}
		if text != nil {
			findings = append(findings, schema.Check(text)...)
		}
	}
	return findings
}

// lineOf returns the number in the file of a line of the block in hand.
func (in *inspector) lineOf(id int) int {
	if id < 1 || id > len(in.lines) {
		return 0
	}
	return in.lines[id-1].Number
}

// idPlace is a record's id, by its hash, and its line.
type idPlace struct {
	hash xxh3.Uint128
	line int
}

func repeatedIDs(parts []part, receipts []*receipt) (findings []Reported) {
	type place struct{ part, line int32 }
	first := map[xxh3.Uint128]place{}
	for i, r := range receipts {
		for _, id := range r.ids {
			earlier, repeated := first[id.hash]
			if !repeated {
				first[id.hash] = place{int32(i), int32(id.line)}
				continue
			}
			finding := unified.Errorf(id.line, "duplicate-id", "the record at %s:%d has the same id", parts[earlier.part].shown(), earlier.line)
			finding.File, finding.Path = parts[i].shown(), "id"
			findings = append(findings, Reported{Finding: *finding})
		}
		r.ids = nil
	}
	return findings
}

// findingsIn returns the findings that an error joins. An error of another sort becomes one too.
func findingsIn(err error) (findings []unified.Finding) {
	for _, each := range fault.Each(err) {
		finding, ok := errors.AsType[*unified.Finding](each)
		if !ok {
			finding = unified.Errorf(0, "parse", "%v", each)
		}
		findings = append(findings, *finding)
	}
	return findings
}
