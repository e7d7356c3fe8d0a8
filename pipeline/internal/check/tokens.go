package check

import (
	"context"
	"maps"
	"slices"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/data/findings"
	"github.com/babizoo/babizoo/internal/data/layout"
	"github.com/babizoo/babizoo/internal/data/tokenized"
	"github.com/babizoo/babizoo/unified"
)

// tokensShard is what was read from one shard of tokens.
type tokensShard struct {
	tokenized.Totals
	// fault is what stopped the reading, or nil.
	fault *unified.Finding
}

// checkTokens checks every row of an output of tokenize, and that they add up to the manifest's counts.
func (c *checker) checkTokens(ctx context.Context, output outputFolder) (rowsRead, error) {
	folder, err := tokenized.Open(output.Corpus, output.location)
	if err != nil {
		return nil, err
	}
	readShard := func(ctx context.Context, file corpus.File) (shard tokensShard, err error) {
		for row, err := range folder.Rows(ctx, file) {
			if shard.fault = findings.As(err); shard.fault != nil {
				break
			}
			if err != nil {
				return shard, err
			}
			shard.AddRow(row)
		}
		return shard, nil
	}
	files := folder.Shards()
	shards, err := parallel.Map(ctx, c.options.Plan.Workers, files, readShard)
	if err != nil {
		return nil, err
	}

	read := rowsRead{}
	var all tokenized.Totals
	for i, shard := range shards {
		all.Add(shard.Totals)
		if shard.fault != nil {
			c.report(shard.fault)
			continue
		}
		read[files[i].Path] = shard.Rows
	}
	c.result.Examples += all.Rows

	if len(read) == len(files) { // otherwise the counts are bound to be off
		c.compareCounts(output, all.Counts())
	}
	c.checkTokenizerCopy(output)
	return read, nil
}

func (c *checker) compareCounts(folder outputFolder, counts map[string]int64) {
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		if listed := folder.Manifest.Counts[name]; counts[name] != listed {
			c.report(findings.InFile(folder.locate(layout.Manifest), "row-count",
				"the rows have %d %s, but the manifest says %d", counts[name], name, listed))
		}
	}
}

func (c *checker) checkTokenizerCopy(folder outputFolder) {
	isCopy := func(file corpus.File) bool {
		return file.Kind == layout.FileTokenizer && "sha256:"+file.SHA256 == folder.Manifest.Options["tokenizer"]
	}
	if !slices.ContainsFunc(folder.Manifest.Files, isCopy) {
		c.report(findings.InFile(folder.locate(layout.Manifest), "manifest",
			"no file is listed that has the hash of the option tokenizer"))
	}
}
