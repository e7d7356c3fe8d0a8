package pipeline_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/corpus"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/stats"
)

// The tests in this file are of inputs that come in great numbers. Those of their memory are in cmd/babizoo.

func shardRows(t *testing.T, folder string) []int64 {
	t.Helper()
	c, err := corpus.Open(t.Context(), folder)
	ct.Must(t, err)
	shards, err := c.Shards(corpus.Selection{})
	ct.Must(t, err)

	var rows []int64
	for _, shard := range shards {
		rows = append(rows, shard.Rows)
	}
	return rows
}

func TestSmallFilesShareAShard(t *testing.T) {
	t.Parallel()
	files := ct.Files{"shop/test-0.jsonl": dialogZooLine("t")}
	for i := range 7 {
		files[fmt.Sprintf("shop/train-%d.jsonl", i)] = dialogZooLine(fmt.Sprint(i))
	}
	source := files.Write(t)
	threeFiles := int64(3 * len(dialogZooLine("0")))

	apart := ct.Build(t, withBuiltin(pipeline.Options{PartBytes: 1}), source)
	shared := ct.Build(t, withBuiltin(pipeline.Options{PartBytes: threeFiles}), source)

	assertEqual(t, "rows of the shards", shardRows(t, shared.Folder), []int64{1, 3, 3, 1})
	assertEqual(t, "records", shared.Records, apart.Records)
	assertEqual(t, "figures", shared.Stats, apart.Stats)
}

func TestAFaultInASharedPartNamesItsOwnFile(t *testing.T) {
	t.Parallel()
	source := ct.Files{
		"train-0.jsonl": dialogZooLine("a"),
		"train-1.jsonl": dialogZooLine("b") + "{\n",
		"train-2.jsonl": dialogZooLine("c") + "[\n",
	}.Write(t)
	assertErrorContains(t, build(unsynced(t), source, t.TempDir(), options()), "train-1.jsonl:2:")

	built := ct.Build(t, withBuiltin(pipeline.Options{SkipErrors: true}), source)
	rejects := readFolder(t, built.Folder)["rejects.jsonl"]
	places := []string{`/train/2","file":"train-1.jsonl","line":2`, `/train/4","file":"train-2.jsonl","line":2`}
	for _, want := range places {
		if !strings.Contains(rejects, want) {
			t.Errorf("the rejects lack %s:\n%s", want, rejects)
		}
	}
}

func TestTheListOfLeaksHasTheLargestPairs(t *testing.T) {
	t.Parallel()
	const splits = 210 // which make more than twice as many pairs as are listed
	files := ct.Files{}
	for i := range splits {
		files[fmt.Sprintf("s%03dx_train.txt", i)] = chat
	}
	files["s208x_train.txt"] += "1 more\tyes\n"
	files["s209x_train.txt"] += "1 more\tyes\n"
	folder := filepath.Join(t.TempDir(), "out")
	_, err := pipeline.Convert(unsynced(t), []string{files.Write(t)}, folder, options())
	ct.Must(t, err)

	figures, err := pipeline.Stats(unsynced(t), folder, pipeline.StatsOptions{Leaks: true})
	ct.Must(t, err)

	assertEqual(t, "listed pairs", len(figures.Leaks), 10_000)
	assertEqual(t, "further pairs", figures.MoreLeaks, splits*(splits-1)/2-10_000)
	describe := func(leak stats.Leak) string {
		return fmt.Sprint(leak.A.Subset, " ", leak.B.Subset, " ", leak.A.Examples)
	}
	assertEqual(t, "first pair", describe(figures.Leaks[0]), "s208x s209x 3")
	assertEqual(t, "second pair", describe(figures.Leaks[1]), "s000x s001x 2")
	for _, format := range []string{"table", "markdown", "latex", "html"} {
		var text strings.Builder
		ct.Must(t, figures.Write(&text, format))
		if !strings.Contains(text.String(), "21,945 pairs") {
			t.Errorf("the format %s does not say how many pairs there are", format)
		}
	}
}

func TestTheOverlapMapHasAHundredNames(t *testing.T) {
	t.Parallel()
	files := ct.Files{}
	for i := range 110 {
		place := fmt.Sprintf(`{"id": "d%d/a/test/0", "dataset": "d%[1]d", "subset": "a", "split": "test", `, i)
		place += `"tasks": ["DS"], `
		files[fmt.Sprintf("s%dx_test.jsonl", i)] = strings.Replace(dialogZooLine("hi"), "{", place, 1)
	}
	built := ct.Build(t, options(), files.Write(t))
	assertEqual(t, "cells", len(built.Stats.Shared), 100*99)
}

func TestValidateCountsTheFindingsThatItDoesNotList(t *testing.T) {
	t.Parallel()
	const faulty = "1 A.\n2 Where?\tden\t9\n"
	source := ct.Files{
		"qa1_train.txt": strings.Repeat(faulty, 110_000),
		"qa2_train.txt": strings.Repeat(faulty, 7),
	}.Write(t)

	var earlier []pipeline.Reported
	for _, workers := range []int{1, 4} {
		o := withBuiltin(pipeline.Options{Workers: workers, PartBytes: 500_000})
		summary, err := pipeline.Validate(t.Context(), []string{source}, pipeline.ValidateOptions{Options: o})
		ct.Must(t, err)

		total := 0
		for _, finding := range summary.Findings {
			total += 1 + finding.More
		}
		assertEqual(t, "findings", total, 110_007)
		assertEqual(t, "listed findings", len(summary.Findings), 100_000+5+5)
		if earlier != nil && !slices.Equal(summary.Findings, earlier) {
			t.Error("which findings are listed depends on the number of workers")
		}
		earlier = summary.Findings
	}
}
