package pipeline

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/base/version"
	"github.com/babizoo/babizoo/pipeline/internal/census"
	"github.com/babizoo/babizoo/pipeline/internal/plan"
	"github.com/babizoo/babizoo/pipeline/internal/worker"
)

// Reduce does one part's share of the work of Commit, once Work has done all parts. It checks the files of that part.
// Each of the first 32 parts also merges one range of the statistics' hashes, through files under $TMPDIR.
//
// Any part may be left out, done again, or done twice at once. If parts of Work are missing, its error names those that
// it has noticed, and matches ErrUsage.
func Reduce(ctx context.Context, out string, part int, o StepOptions) error {
	out = filepath.ToSlash(out)
	run, saved, err := visitPart(ctx, out, part, o)
	if err != nil {
		return err
	}

	isWhole, err := run.receipts.Check(ctx, saved.Part)
	if err != nil {
		return err
	}
	if !isWhole {
		return missingParts([]int{part}, saved.Parts, "reduce")
	}

	ranges := census.Ranges(saved.Parts)
	if part >= len(ranges) {
		return nil
	}
	return run.reduceRange(ctx, out, ranges[part])
}

// reduceRange merges one range of all count files, and saves the result.
func (r *run) reduceRange(ctx context.Context, out string, hashes census.Range) error {
	parts, err := r.plan.LoadAllParts(ctx, out)
	if err != nil {
		return err
	}
	receipts, err := parallel.Map(ctx, store.Requests, parts, r.receipts.Peek)
	if err != nil {
		return err
	}
	if err := requireAll(receipts, "reduce"); err != nil {
		return err
	}

	files, partOfFile := r.countFiles(parts, receipts)
	result, err := census.Reduce(ctx, files, hashes, census.Options{})
	if damaged, ok := errors.AsType[*census.DamagedError](err); ok {
		return missingParts([]int{partOfFile[damaged.File]}, len(parts), "reduce")
	}
	if err != nil {
		return err
	}
	return r.folder.SaveReceipt(ctx, rangeKey(r.countsKey(receipts), hashes), result)
}

// countFiles returns the count files of all parts, and the number of each one's part.
func (r *run) countFiles(parts []plan.Part, receipts []*worker.Receipt) (files []census.File, partOfFile []int) {
	for number, receipt := range receipts {
		folder := r.receipts.FolderOf(parts[number])
		for _, file := range receipt.Census {
			name := folder.PartStaged(file.Path)
			files = append(files, census.File{Store: store.Any(), Name: name, Index: file.Index})
			partOfFile = append(partOfFile, number)
		}
	}
	return files, partOfFile
}

// loadReduced returns the results that Reduce has saved for the count files of these receipts.
func (r *run) loadReduced(ctx context.Context, receipts []*worker.Receipt) ([]*census.Result, error) {
	counts := r.countsKey(receipts)
	load := func(ctx context.Context, hashes census.Range) (*census.Result, error) {
		result := new(census.Result)
		found, err := r.folder.LoadReceipt(ctx, rangeKey(counts, hashes), result)
		if !found {
			return nil, err
		}
		return result, nil
	}
	results, err := parallel.Map(ctx, store.Requests, census.Ranges(len(receipts)), load)
	return slices.DeleteFunc(results, func(result *census.Result) bool { return result == nil }), err
}

// countsKey is a hash of all that the merge depends on. So the result of an earlier plan is never taken for this one's,
// unless it is the same.
func (r *run) countsKey(receipts []*worker.Receipt) string {
	hash := sha256.New()
	_, _ = fmt.Fprintln(hash, version.Number, r.plan.Program) // a hash takes all
	for _, receipt := range receipts {
		for _, file := range receipt.Census {
			_, _ = fmt.Fprintln(hash, file.SHA256)
		}
	}
	return fmt.Sprintf("%.12x", hash.Sum(nil))
}

func rangeKey(countsKey string, hashes census.Range) string {
	return fmt.Sprintf("%s-%d-%d", countsKey, hashes.First, hashes.End)
}
