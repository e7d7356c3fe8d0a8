package zoo_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/adapters/internal/zoo"
	"github.com/babizoo/babizoo/corpus"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/stats"
	"github.com/babizoo/babizoo/unified"
)

// realZoo is the build of the archives in the folder "zoo", which docs/development.md describes.
type realZoo struct {
	archives string
	folder   string
	summary  pipeline.Summary
	// wantRows are those of expected/zoo.tsv.
	wantRows []string
}

func TestRealDataOfTheZoo(t *testing.T) {
	data := os.Getenv("BABIZOO_DATA")
	if data == "" {
		t.Skip("BABIZOO_DATA is not set")
	}
	expected, err := os.ReadFile(filepath.Join(data, "..", "expected", "zoo.tsv"))
	ct.Must(t, err)
	z := realZoo{
		archives: filepath.Join(data, "..", "zoo"),
		folder:   t.TempDir(),
		wantRows: strings.Split(strings.TrimSpace(string(expected)), "\n")[1:],
	}
	o := options()
	o.Workers = 8
	z.summary, err = pipeline.Build(t.Context(), []string{z.archives}, z.folder, o)
	ct.Must(t, err)

	t.Run("counts", z.checkCounts)
	t.Run("each archive alone", z.checkEachArchive)
	t.Run("credits", z.checkCredits)
	t.Run("validates", z.checkValidate)
	t.Run("leaks", z.checkLeaks)
	t.Run("same bytes", z.checkSameBytes)
}

// checkRows checks that a summary has the expected rows of the datasets whose names start with a prefix.
func (z realZoo) checkRows(t *testing.T, summary pipeline.Summary, prefix string) {
	t.Helper()
	records := map[string]int64{}
	examples := map[string]int64{}
	for _, split := range summary.Stats.Splits {
		key := split.Dataset + "\t" + split.Split
		records[key] += split.Records
		for family, count := range split.Examples {
			examples[key+"\t"+string(family)] += count
		}
	}

	for _, want := range z.wantRows {
		fields := strings.Split(want, "\t")
		key := fields[0] + "\t" + fields[1]
		got := fmt.Sprintf("%s\t%d\t%s\t%d", key, records[key], fields[3], examples[key+"\t"+fields[3]])
		if strings.HasPrefix(want, prefix) && got != want {
			t.Errorf("got the row %q, want %q", got, want)
		}
	}
}

func (z realZoo) checkCounts(t *testing.T) {
	z.checkRows(t, z.summary, "")

	const dialogZooFamilies = 17
	for _, family := range unified.Tasks()[:dialogZooFamilies] {
		if z.summary.Stats.Tasks[string(family)] == 0 {
			t.Errorf("the column %s is 0", family)
		}
	}

	var intents int64
	for _, split := range z.summary.Stats.Splits {
		name := split.Dataset + "/" + split.Subset + "/" + split.Split
		if slices.Contains([]string{"banking77/default/train", "clinc150/full/train", "hwu64/fold1/train"}, name) {
			intents += split.Examples[unified.TaskID]
		}
	}
	ct.Equal(t, intents, "34963") // as DialogZoo has published
}

func (z realZoo) checkEachArchive(t *testing.T) {
	for _, adapter := range zoo.Adapters() {
		dataset := adapter.Describe().Name
		t.Run(dataset, func(t *testing.T) {
			t.Parallel()
			archives, err := filepath.Glob(filepath.Join(z.archives, dataset+".*"))
			ct.Must(t, err)
			summary, err := pipeline.Build(t.Context(), archives, t.TempDir(), options())
			ct.Must(t, err)
			z.checkRows(t, summary, dataset+"\t")
			checkNothingIsLost(t, archives[0])
		})
	}
}

func (z realZoo) checkCredits(t *testing.T) {
	want := map[string]string{}
	for _, adapter := range zoo.Adapters() {
		want[adapter.Describe().Name] = adapter.Describe().License
	}
	got := map[string]string{}
	for _, dataset := range manifestOf(t, z.folder).Datasets {
		got[dataset.Name] = dataset.License
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("the licences (-want +got):\n%s", diff)
	}

	// An official file keeps its licence even if it is read on request.
	o := options()
	o.Dataset = "banking77"
	built := ct.Build(t, o, filepath.Join(z.archives, "banking77.tar.gz"))
	ct.Equal(t, built.Corpus.Manifest.Datasets[0].License, `"CC BY 4.0"`)
}

func (z realZoo) checkValidate(t *testing.T) {
	flaws := []string{"shard-gap", "empty-utterance", "unmatched-labels", "surrogate-pair"}
	for _, source := range []string{z.archives, z.folder} {
		summary, err := pipeline.Validate(t.Context(), []string{source}, pipeline.ValidateOptions{Options: options()})
		ct.Must(t, err)
		for _, finding := range summary.Findings {
			if finding.Severity != unified.Warning || !slices.Contains(flaws, finding.Rule) {
				t.Errorf("got %v", &finding.Finding)
			}
		}
	}
}

func (z realZoo) checkLeaks(t *testing.T) {
	figures, err := pipeline.Stats(t.Context(), z.folder, pipeline.StatsOptions{Leaks: true})
	ct.Must(t, err)

	nameOf := func(side stats.Side) string { return side.Dataset + "/" + side.Subset + "/" + side.Split }
	leaked := map[string]int64{}
	for _, leak := range figures.Leaks {
		leaked[nameOf(leak.A)+" in "+nameOf(leak.B)] = leak.A.Examples
		leaked[nameOf(leak.B)+" in "+nameOf(leak.A)] = leak.B.Examples
	}
	ct.Equal(t, leaked["aste/15res/test in aste/16res/train"], "258")
	// A dialog of n turns gives 2n - 1 examples, and the 93 leaked ones have 585 turns.
	ct.Equal(t, leaked["dailydialog/default/test in dailydialog/default/train"], "1077")
}

func (z realZoo) checkSameBytes(t *testing.T) {
	o := options()
	o.Workers = 1
	out := t.TempDir()
	_, err := pipeline.Build(t.Context(), []string{z.archives}, out, o)
	ct.Must(t, err)
	if diff := cmp.Diff(manifestOf(t, z.folder), manifestOf(t, out)); diff != "" {
		t.Errorf("the manifests, which have each file's checksum, differ (-8 workers +1 worker):\n%s", diff)
	}
}

func manifestOf(t *testing.T, folder string) corpus.Manifest {
	t.Helper()
	built, err := corpus.Open(t.Context(), folder)
	ct.Must(t, err)
	return built.Manifest
}
