package pipeline_test

import (
	"fmt"
	"strings"
	"testing"

	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

func TestSmallPartsGiveTheSameRows(t *testing.T) {
	t.Parallel()
	// Records pass between goroutines in batches, whose memory is used again. The stories fill many batches by their
	// number of turns, and the questions by their number of records.
	const storyCount, questionCount = 100, 1500
	source := ct.Files{
		"qa1_train.txt":   stories(storyCount, "hall"),
		"full_qa_dev.txt": strings.Repeat("1 who?\tAnn\n", questionCount),
	}.Write(t)

	whole := ct.Build(t, options(), source)
	cut := ct.Build(t, withBuiltin(pipeline.Options{PartBytes: 4 << 10}), source)

	if len(whole.Records) != storyCount+questionCount {
		t.Fatalf("got %d records, want %d", len(whole.Records), storyCount+questionCount)
	}
	if cut.Files < 10*whole.Files {
		t.Fatalf("small parts gave %d files, want at least ten times the %d of whole files", cut.Files, whole.Files)
	}
	assertEqual(t, "records", cut.Records, whole.Records)
	assertEqual(t, "statistics", cut.Stats, whole.Stats)
	assertEqual(t, "examples", readExamples(t, cut.Folder), readExamples(t, whole.Folder))

	t.Run("no story overwrites another", func(t *testing.T) {
		for i, record := range whole.Records[:storyCount] {
			lastQuestion := record.Dialog[len(record.Dialog)-2]
			assertEqual(t, "id", record.ID, fmt.Sprintf("babi/qa1/train/%d", i))
			assertEqual(t, "last question of "+record.ID, lastQuestion.Utterance, fmt.Sprintf("Where is P%d?", i))
		}
	})
}

func TestTheBytesDependOnNeitherWorkersNorPlace(t *testing.T) {
	t.Parallel()
	files := demoFiles(t)
	files["qa2_train.txt"] = stories(20, "hall")

	// Each build has its input and its output in a new place.
	buildWith := func(t *testing.T, workers int) ct.Files {
		o := withBuiltin(pipeline.Options{Workers: workers, PartBytes: 4 << 10})
		return readFolder(t, mustBuild(t, o, files.Write(t)))
	}

	want := buildWith(t, 1)
	for _, workers := range []int{2, 8} {
		t.Run(fmt.Sprint(workers, " workers"), func(t *testing.T) {
			assertSameFiles(t, "output", buildWith(t, workers), want)
		})
	}
}
