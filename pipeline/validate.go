package pipeline

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/data/input"
	"github.com/babizoo/babizoo/internal/teamschema"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/pipeline/internal/census"
	"github.com/babizoo/babizoo/stats"
	"github.com/babizoo/babizoo/unified"
)

// ValidateOptions are the choices for Validate.
type ValidateOptions struct {
	Options
	// Schema is the file of a JSON Schema that every record must fit too.
	Schema string
	// Ignore lists rules whose findings are left out.
	Ignore []string
	// Published makes it an error for a split to have another size than the published one.
	Published bool
	// CrossCheck reads a corpus's Parquet files again with a second library.
	CrossCheck bool
}

// validation is what a job has in place of an output.
type validation struct {
	ValidateOptions
	schema *teamschema.Schema
}

// Validate reads source files as Build does, and checks output folders against their manifests. It keeps
// nothing. What is wrong with the data is in the summary's findings, not in the error.
func Validate(ctx context.Context, paths []string, o ValidateOptions) (all Summary, err error) {
	v := &validation{ValidateOptions: o}
	if o.Schema != "" {
		if v.schema, err = teamschema.Load(o.Schema); err != nil {
			return Summary{}, err
		}
	}
	// Each output folder is checked alone: two corpora may well hold the same split.
	var loose []string
	var counts []stats.Split
	add := func(s Summary, err error) error {
		if s.Stats != nil {
			counts = append(counts, s.Stats.Splits...)
		}
		all.Findings, all.Ignored = append(all.Findings, s.Findings...), append(all.Ignored, s.Ignored...)
		all.Resources += s.Resources
		all.Rejected += s.Rejected
		all.Files += s.Files
		all.Examples += s.Examples
		if finding, ok := errors.AsType[*unified.Finding](err); ok {
			all.Findings, err = append(all.Findings, Reported{Finding: *finding}), nil
		}
		return err
	}
	for _, name := range paths {
		name = filepath.ToSlash(name)
		entries, err := store.Any().List(ctx, name)
		if err != nil && store.IsURL(name) { // a path that is no folder is for the plan to look at
			return Summary{}, err
		}
		isOutput, err := input.IsOutput(ctx, store.Any(), name, entries)
		if isOutput {
			err = add(v.checkOutput(ctx, name))
		} else {
			loose = append(loose, name)
		}
		if err != nil {
			return Summary{}, err
		}
	}
	if loose != nil || len(paths) == 0 {
		if err := add(v.checkRecords(ctx, loose)); err != nil {
			return Summary{}, err
		}
	}
	seen := map[unified.Finding]bool{} // a damaged shard fails its own check, and the reading of its records
	all.Findings = slices.DeleteFunc(all.Findings, func(f Reported) bool {
		repeated := seen[f.Finding]
		seen[f.Finding] = true
		return repeated || slices.Contains(o.Ignore, f.Rule)
	})
	slices.SortStableFunc(all.Findings, func(a, b Reported) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
	all.Stats = census.Sum(counts)
	return all, nil
}

func (v *validation) checkRecords(ctx context.Context, sources []string) (Summary, error) {
	scratch, err := os.MkdirTemp("", "babizoo-")
	if err != nil {
		return Summary{}, err
	}
	defer os.RemoveAll(scratch)
	j := &job{Options: v.Options, validating: true, validation: v, spool: filepath.ToSlash(scratch)}
	if j.linearizer, err = linearize.New(linearize.Options{}); err != nil {
		return Summary{}, err
	}
	if err := j.prepare(sources); err != nil {
		return Summary{}, err
	}
	p, receipts, err := j.planAndWork(ctx, sources)
	if err != nil {
		return Summary{}, err
	}
	summary := j.summarize(p, receipts)
	summary.Findings = append(summary.Findings, repeatedIDs(p.parts, receipts)...)
	return summary, nil
}
