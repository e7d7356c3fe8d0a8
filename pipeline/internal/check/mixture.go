package check

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/data/findings"
	"github.com/babizoo/babizoo/internal/data/layout"
	"github.com/babizoo/babizoo/internal/data/mixed"
	"github.com/babizoo/babizoo/unified"
)

// mixturePlan is as much of a mixture.Plan as the rows can be compared with. Package mixture is of this package's
// own layer, and so is not imported.
type mixturePlan struct {
	Rows       int64 `json:"rows"`
	Validation int64 `json:"validation"`
	Sources    []struct {
		Name       string `json:"name"`
		Taken      int64  `json:"taken"`
		Validation int64  `json:"validation"`
	} `json:"sources"`
}

// mixtureShard is what was read from one shard of a mixture, or from all of a split.
type mixtureShard struct {
	rows         int64
	rowsBySource map[string]int64
	// fault is what stopped the reading, or nil.
	fault *unified.Finding
}

func (s *mixtureShard) add(other mixtureShard) {
	s.rows += other.rows
	for source, count := range other.rowsBySource {
		s.rowsBySource[source] += count
	}
}

// checkMixture checks every row of a mixture, and that each source has as many as its plan says.
func (c *checker) checkMixture(ctx context.Context, folder outputFolder) (rowsRead, error) {
	files := mixed.Shards(folder.Corpus)
	shards, err := parallel.Map(ctx, c.options.Plan.Workers, files, folder.readMixtureShard)
	if err != nil {
		return nil, err
	}

	read := rowsRead{}
	train := mixtureShard{rowsBySource: map[string]int64{}}
	validation := mixtureShard{rowsBySource: map[string]int64{}}
	for i, shard := range shards {
		if files[i].Split == "validation" {
			validation.add(shard)
		} else {
			train.add(shard)
		}
		if shard.fault != nil {
			c.report(shard.fault)
			continue
		}
		read[files[i].Path] = shard.rows
	}
	c.result.Examples += train.rows + validation.rows

	if len(read) == len(files) { // otherwise the counts are bound to be off
		c.compareWithPlan(folder, train, validation)
	}
	return read, nil
}

func (o outputFolder) readMixtureShard(ctx context.Context, file corpus.File) (mixtureShard, error) {
	shard := mixtureShard{rowsBySource: map[string]int64{}}
	for row, err := range mixed.Rows(ctx, o.Corpus, file) {
		if finding := findings.As(err); finding != nil {
			shard.fault = finding
			break
		}
		if err != nil {
			return shard, err
		}
		shard.rows++
		shard.rowsBySource[row.Source]++
	}
	return shard, nil
}

func (c *checker) compareWithPlan(folder outputFolder, train, validation mixtureShard) {
	manifest := folder.locate(layout.Manifest)
	var planned mixturePlan
	if json.Unmarshal(folder.Manifest.Plan, &planned) != nil {
		c.report(findings.InFile(manifest, "manifest", "the plan is missing or damaged"))
		return
	}

	compare := func(what string, rows, plannedRows int64) {
		if rows != plannedRows {
			c.report(findings.InFile(manifest, "row-count",
				"%s has %d rows, but the plan says %d", what, rows, plannedRows))
		}
	}
	compare("the mixture", train.rows, planned.Rows)
	compare("the validation split", validation.rows, planned.Validation)
	for _, source := range planned.Sources {
		name := fmt.Sprintf("the source %q", source.Name)
		compare(name, train.rowsBySource[source.Name], source.Taken)
		compare("in the validation split, "+name, validation.rowsBySource[source.Name], source.Validation)
	}
}
