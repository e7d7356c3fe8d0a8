package pipeline

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/base/version"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/stats"
)

// savedReceipt is a receipt as it lies in the work area.
type savedReceipt struct {
	Shard, Sequences, Rejects corpus.File
	Census                    []corpus.File
	Counts                    stats.Split
	Coverage                  Coverage
	Budget                    linearize.Tally
	Findings                  []Reported
	Rejected                  int
}

// receiptName returns where a part's receipt lies: under a hash of all that its work depends on, so that
// a changed input, option or program finds no receipt.
func (j *job) receiptName(p part) string {
	hash := sha256.New()
	note := func(values ...any) { _, _ = fmt.Fprintf(hash, "%#v\n", values) } // a hash takes all
	note(version.Number, j.program, j.kind, j.writesRecords, j.linearizer != nil, j.shapingOptions())
	note(p.shard, p.from, p.to, p.firstIndex, p.stored, p.uses())
	note(fmt.Sprintf("%T", p.adapter), p.Match, p.file.Name, p.file.Shown, p.sha256)
	for _, role := range slices.Sorted(maps.Keys(p.needs)) {
		for _, needed := range p.needs[role] {
			note(role, needed.name, needed.Match, needed.sha256)
		}
	}
	return j.folder.Work(fmt.Sprintf("receipts/%x.json", hash.Sum(nil)))
}

// programStamp tells builds of a program apart that have one version number but, say, another adapter.
func programStamp(ctx context.Context) string {
	name, _ := os.Executable()               // without it, the version number has to do
	info, _ := store.Local().Stat(ctx, name) // likewise
	return info.Stamp
}

// recall returns the receipt of an earlier run, or nil unless that finished the part and its files are whole.
func (j *job) recall(ctx context.Context, p part) (r *receipt, _ error) {
	var saved savedReceipt
	text, err := store.ReadFile(ctx, j.store, j.receiptName(p))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	} else if json.Unmarshal(text, &saved) != nil {
		return r, nil
	}
	for _, f := range append([]corpus.File{saved.Shard, saved.Sequences, saved.Rejects}, saved.Census...) {
		if f.Rows == 0 {
			continue
		}
		if whole, err := j.folder.Holds(ctx, f); !whole {
			return nil, err
		}
	}
	return &receipt{
		shard: saved.Shard, sequences: saved.Sequences, rejects: saved.Rejects, census: saved.Census, counts: saved.Counts, coverage: saved.Coverage,
		budget: saved.Budget, findings: tally{listed: saved.Findings}, rejected: saved.Rejected, reused: true,
	}, nil
}

// remember needs no sync: a receipt that is lost only costs its part's work.
func (j *job) remember(ctx context.Context, p part, r *receipt) error {
	return store.Put(ctx, j.store, j.receiptName(p), false, func(out io.Writer) error {
		return json.NewEncoder(out).Encode(savedReceipt{
			Shard: r.shard, Sequences: r.sequences, Rejects: r.rejects, Census: r.census, Counts: r.counts, Coverage: r.coverage,
			Budget: r.budget, Findings: r.findings.listed, Rejected: r.rejected,
		})
	})
}

// checkUnchanged makes sure that what was read is what the plan took the checksum of.
func (j *job) checkUnchanged(ctx context.Context, s *source) error {
	sources := []*source{s}
	for _, needed := range s.needs {
		sources = append(sources, needed...)
	}
	for _, s := range sources {
		if s.stamp == "" {
			continue
		}
		info, err := j.store.Stat(ctx, s.file.Location)
		if err != nil {
			return err
		}
		if info.Stamp != s.stamp {
			return fmt.Errorf("%s changed while it was being read; run the command again (for work, from plan on)", s.file.Shown)
		}
	}
	return nil
}
