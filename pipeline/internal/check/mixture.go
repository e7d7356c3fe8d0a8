package check

import (
	"context"
	"encoding/json"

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
	Rows    int64 `json:"rows"`
	Sources []struct {
		Name  string `json:"name"`
		Taken int64  `json:"taken"`
	} `json:"sources"`
}

// mixtureShard is what was read from one shard of a mixture.
type mixtureShard struct {
	rows         int64
	rowsBySource map[string]int64
	// fault is what stopped the reading, or nil.
	fault *unified.Finding
}

// checkMixture checks every row of a mixture, and that each source has as many as its plan says.
func (c *checker) checkMixture(ctx context.Context, folder outputFolder) (rowsRead, error) {
	files := mixed.Shards(folder.Corpus)
	shards, err := parallel.Map(ctx, c.options.Plan.Workers, files, folder.readMixtureShard)
	if err != nil {
		return nil, err
	}

	read := rowsRead{}
	rowsBySource := map[string]int64{}
	var rows int64
	for i, shard := range shards {
		rows += shard.rows
		for source, count := range shard.rowsBySource {
			rowsBySource[source] += count
		}
		if shard.fault != nil {
			c.report(shard.fault)
			continue
		}
		read[files[i].Path] = shard.rows
	}
	c.result.Examples += rows

	if len(read) == len(files) { // otherwise the counts are bound to be off
		c.compareWithPlan(folder, rows, rowsBySource)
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

func (c *checker) compareWithPlan(folder outputFolder, rows int64, rowsBySource map[string]int64) {
	manifest := folder.locate(layout.Manifest)
	var planned mixturePlan
	if json.Unmarshal(folder.Manifest.Plan, &planned) != nil {
		c.report(findings.InFile(manifest, "manifest", "the plan is missing or damaged"))
		return
	}

	if rows != planned.Rows {
		c.report(findings.InFile(manifest, "row-count",
			"the mixture has %d rows, but its plan says %d", rows, planned.Rows))
	}
	for _, source := range planned.Sources {
		if rows := rowsBySource[source.Name]; rows != source.Taken {
			c.report(findings.InFile(manifest, "row-count",
				"the source %q has %d rows, but the plan says %d", source.Name, rows, source.Taken))
		}
	}
}
