package pipeline

import (
	"bytes"
	"context"
	"errors"
	"io"
	"path"
	"slices"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/base/table"
	"github.com/babizoo/babizoo/internal/base/table/crosscheck"
	"github.com/babizoo/babizoo/internal/data/mixed"
	"github.com/babizoo/babizoo/internal/data/publish"
	"github.com/babizoo/babizoo/unified"
)

// checkOutput checks a folder's files against its manifest, and then its records.
func (v *validation) checkOutput(ctx context.Context, folder string) (summary Summary, err error) {
	c, err := corpus.Open(ctx, folder)
	if err != nil {
		return summary, err
	}
	faults, err := parallel.Map(ctx, v.Workers, c.Manifest.Files, func(ctx context.Context, f corpus.File) (*unified.Finding, error) {
		err := v.checkFile(ctx, c, folder, f)
		if finding, ok := errors.AsType[*unified.Finding](err); ok {
			finding.File = store.Join(folder, f.Path)
			return finding, nil
		}
		return nil, err
	})
	if err != nil {
		return summary, err
	}
	listed := map[string]bool{}
	for _, f := range c.Manifest.Files {
		listed[store.Join(folder, f.Path)] = true
	}
	strays, err := findStrays(ctx, folder, listed, 0)
	if err == nil && c.Manifest.Kind == kindCorpus {
		summary, err = v.checkRecords(ctx, []string{folder})
	} else if err == nil && c.Manifest.Kind == mixed.Kind {
		summary, err = v.checkMixture(ctx, c, folder)
	}
	summary.Files = int64(len(c.Manifest.Files))
	for _, finding := range append(faults, strays...) {
		if finding != nil {
			summary.Findings = append(summary.Findings, Reported{Finding: *finding})
		}
	}
	return summary, err
}

// lineCounter counts the lines written to it.
type lineCounter int64

func (c *lineCounter) Write(p []byte) (int, error) {
	*c += lineCounter(bytes.Count(p, []byte("\n")))
	return len(p), nil
}

func (v *validation) checkFile(ctx context.Context, c *corpus.Corpus, folder string, f corpus.File) error {
	var lines lineCounter
	if err := c.Copy(ctx, &lines, f); err != nil {
		return err
	}
	rows := f.Rows
	switch path.Ext(f.Path) {
	case ".jsonl":
		rows = int64(lines)
	case ".parquet":
		in, err := store.Any().Open(ctx, store.Join(folder, f.Path))
		if err != nil {
			return err
		}
		defer in.Close()
		if rows, err = v.checkParquet(in, f.Bytes); err != nil {
			return err
		}
	}
	if rows != f.Rows && f.Kind != corpus.KindSource {
		return unified.Errorf(0, "row-count", "the file has %d rows, but the manifest says %d", rows, f.Rows)
	}
	return nil
}

func (v *validation) checkParquet(in io.ReaderAt, size int64) (rows int64, err error) {
	rule := "parquet"
	if rows, _, err = table.Describe(in, size); err == nil && v.CrossCheck {
		rule, err = "cross-check", crosscheck.Compare(in, size)
	}
	if err != nil && !fault.IsIO(err) {
		err = unified.Errorf(0, rule, "%v", err)
	}
	return rows, err
}

// findStrays finds the tables that the manifest does not list, where a reader's glob would pick them up.
func findStrays(ctx context.Context, folder string, listed map[string]bool, depth int) (strays []*unified.Finding, err error) {
	const deepest = 8 // below any shard, and an end to a loop of links
	entries, err := store.Any().List(ctx, folder)
	for _, entry := range entries {
		name := store.Join(folder, entry.Name)
		switch {
		case entry.Name == publish.WorkArea || depth == 0 && entry.Folder && !slices.Contains([]string{"records", "sequences", "resources", "memnet", "data"}, entry.Name):
		case entry.Folder && depth < deepest:
			inner, err := findStrays(ctx, name, listed, depth+1)
			if err != nil {
				return nil, err
			}
			strays = append(strays, inner...)
		case !listed[name] && (path.Ext(name) == ".parquet" || path.Ext(name) == ".jsonl" && depth > 0):
			stray := unified.Errorf(0, "stray-shard", "the manifest does not list this file; remove it")
			stray.File = name
			strays = append(strays, stray)
		}
	}
	return strays, err
}
