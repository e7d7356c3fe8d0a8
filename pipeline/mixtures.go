package pipeline

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/data/mixed"
	"github.com/babizoo/babizoo/mixture"
	"github.com/babizoo/babizoo/unified"
)

// What Validate does with a mixture, which has rows of examples and no records.

func mixtureShards(c *corpus.Corpus) (shards []corpus.File) {
	for _, f := range c.Manifest.Files {
		if f.Kind == corpus.KindSequences {
			shards = append(shards, f)
		}
	}
	return shards
}

// checkMixture checks every row, and that each source has as many as the plan says.
func (v *validation) checkMixture(ctx context.Context, c *corpus.Corpus, folder string) (summary Summary, _ error) {
	type result struct {
		rows  map[string]int64
		fault *unified.Finding
	}
	results, err := parallel.Map(ctx, v.Workers, mixtureShards(c), func(ctx context.Context, f corpus.File) (r result, _ error) {
		r.rows = map[string]int64{}
		err := mixed.Each(ctx, c, folder, f, func(row *mixed.Seq) error {
			r.rows[row.Source]++
			return nil
		})
		if r.fault, _ = errors.AsType[*unified.Finding](err); r.fault != nil {
			return r, nil
		}
		return r, err
	})
	if err != nil {
		return summary, err
	}
	rows := map[string]int64{}
	for _, r := range results {
		if r.fault != nil {
			summary.Findings = append(summary.Findings, Reported{Finding: *r.fault})
		}
		for source, count := range r.rows {
			rows[source] += count
			summary.Examples += count
		}
	}
	if summary.Findings != nil {
		return summary, nil
	}
	fail := func(rule, format string, args ...any) {
		finding := unified.Errorf(0, rule, format, args...)
		finding.File = store.Join(folder, "manifest.json")
		summary.Findings = append(summary.Findings, Reported{Finding: *finding})
	}
	var plan mixture.Plan
	if json.Unmarshal(c.Manifest.Plan, &plan) != nil {
		fail("manifest", "the plan is missing or damaged")
	} else if plan.Rows != summary.Examples {
		fail("row-count", "the mixture has %d rows, but its plan says %d", summary.Examples, plan.Rows)
	}
	for _, source := range plan.Sources {
		if rows[source.Name] != source.Taken {
			fail("row-count", "the source %q has %d rows, but the plan says %d", source.Name, rows[source.Name], source.Taken)
		}
	}
	return summary, nil
}
