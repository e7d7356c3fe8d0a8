package check

import (
	"bytes"
	"context"
	"path"
	"slices"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/base/table"
	"github.com/babizoo/babizoo/internal/base/table/crosscheck"
	"github.com/babizoo/babizoo/internal/data/findings"
	"github.com/babizoo/babizoo/internal/data/layout"
	"github.com/babizoo/babizoo/unified"
)

const (
	parquetExtension = "." + table.Parquet
	jsonlExtension   = "." + table.JSONL
)

// outputFolder is a folder that babizoo wrote.
type outputFolder struct {
	*corpus.Corpus
	location string
}

func (o outputFolder) locate(name string) string { return store.Join(o.location, name) }

// checkOutput checks an output folder's rows, and then its files against its manifest.
func (c *checker) checkOutput(ctx context.Context, location string) error {
	opened, err := corpus.Open(ctx, location)
	if err != nil {
		return err
	}
	folder := outputFolder{Corpus: opened, location: location}
	c.result.Files += int64(len(folder.Manifest.Files))

	var read rowsRead
	switch folder.Manifest.Kind {
	case layout.KindCorpus:
		read, err = c.checkRecords(ctx, []string{location})
	case layout.KindMixture:
		read, err = c.checkMixture(ctx, folder)
	}
	if err := c.reportFault(err); err != nil {
		return err
	}
	if err := c.checkFiles(ctx, folder, read); err != nil {
		return err
	}

	listed := map[string]bool{}
	for _, file := range folder.Manifest.Files {
		listed[folder.locate(file.Path)] = true
	}
	return c.reportStrays(ctx, location, listed, 0)
}

func (c *checker) checkFiles(ctx context.Context, folder outputFolder, read rowsRead) error {
	files := folder.Manifest.Files
	checkOne := func(ctx context.Context, file corpus.File) (*unified.Finding, error) {
		err := c.checkFile(ctx, folder, file, read)
		if finding := findings.As(err); finding != nil {
			return finding, nil
		}
		return nil, err
	}
	faults, err := parallel.Map(ctx, c.options.Plan.Workers, files, checkOne)
	if err != nil {
		return err
	}

	for i, finding := range faults {
		if finding != nil {
			finding.File = folder.locate(files[i].Path)
			c.report(finding)
		}
	}
	return nil
}

// checkFile compares a file's checksum and rows with its entry in the manifest.
func (c *checker) checkFile(ctx context.Context, folder outputFolder, file corpus.File, read rowsRead) error {
	rows, wasRead := read[file.Path]
	if !wasRead {
		var err error
		rows, err = countRows(ctx, folder, file)
		if err != nil {
			return err
		}
	}
	if c.options.CrossCheck && path.Ext(file.Path) == parquetExtension {
		if err := crossCheck(ctx, folder, file); err != nil {
			return err
		}
	}

	// The rows of a file that was written back are its records, which need not be its lines.
	if rows != file.Rows && file.Kind != corpus.KindSource {
		return unified.Errorf(0, "row-count", "the file has %d rows, but the manifest says %d", rows, file.Rows)
	}
	return nil
}

// countRows verifies a file's checksum, and returns its rows. For a file that is no table it returns the manifest's.
func countRows(ctx context.Context, folder outputFolder, file corpus.File) (int64, error) {
	var lines lineCounter
	if err := folder.Copy(ctx, &lines, file); err != nil {
		return 0, err
	}
	switch path.Ext(file.Path) {
	case jsonlExtension:
		return int64(lines), nil
	case parquetExtension:
		return rowsInFooter(ctx, folder, file)
	}
	return file.Rows, nil
}

func rowsInFooter(ctx context.Context, folder outputFolder, file corpus.File) (int64, error) {
	in, err := store.Any().Open(ctx, folder.locate(file.Path))
	if err != nil {
		return 0, err
	}
	defer in.Close()

	rows, _, err := table.Describe(in, file.Bytes)
	return rows, findings.BlameParquet(err)
}

func crossCheck(ctx context.Context, folder outputFolder, file corpus.File) error {
	in, err := store.Any().Open(ctx, folder.locate(file.Path))
	if err != nil {
		return err
	}
	defer in.Close()

	err = crosscheck.Compare(in, file.Bytes)
	if err == nil || fault.IsIO(err) {
		return err
	}
	return unified.Errorf(0, "cross-check", "%v", err)
}

// lineCounter counts the lines that are written to it.
type lineCounter int64

func (c *lineCounter) Write(p []byte) (int, error) {
	*c += lineCounter(bytes.Count(p, []byte("\n")))
	return len(p), nil
}

// maxStrayDepth is deeper than any shard lies, and ends a loop of links.
const maxStrayDepth = 8

// reportStrays reports the tables that the manifest does not list, in the places where a reader's glob would pick
// them up. depth is 0 for the output folder itself.
func (c *checker) reportStrays(ctx context.Context, folder string, listed map[string]bool, depth int) error {
	entries, err := store.Any().List(ctx, folder)
	if err != nil {
		return err
	}

	for _, entry := range entries {
		name := store.Join(folder, entry.Name)
		switch {
		case entry.Folder && mayHoldShards(entry.Name, depth):
			if err := c.reportStrays(ctx, name, listed, depth+1); err != nil {
				return err
			}
		case !entry.Folder && looksLikeShard(name, depth) && !listed[name]:
			c.report(findings.InFile(name, "stray-shard", "the manifest does not list this file; remove it"))
		}
	}
	return nil
}

func mayHoldShards(folderName string, depth int) bool {
	if depth == 0 {
		return slices.Contains(layout.TableFolders(), folderName)
	}
	return folderName != layout.WorkArea && depth < maxStrayDepth
}

// looksLikeShard passes over JSONL at the top of the folder, where people keep files such as their predictions.
func looksLikeShard(name string, depth int) bool {
	if path.Ext(name) == jsonlExtension {
		return depth > 0
	}
	return path.Ext(name) == parquetExtension
}
