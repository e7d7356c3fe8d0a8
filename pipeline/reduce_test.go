package pipeline_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/babizoo/babizoo/internal/base/store"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

// cluster is a planned build whose parts are all done.
type cluster struct {
	out   string
	parts int
	steps pipeline.StepOptions
}

func planAndWork(t *testing.T, source, out string, o pipeline.Options) cluster {
	t.Helper()
	parts, err := pipeline.Plan(unsynced(t), []string{source}, out, o)
	ct.Must(t, err)
	c := cluster{out: out, parts: parts, steps: pipeline.StepOptions{Adapters: o.Adapters}}
	for part := range parts {
		ct.Must(t, pipeline.Work(unsynced(t), out, part, c.steps))
	}
	return c
}

// reduce does every nth part.
func (c cluster) reduce(t *testing.T, nth int) {
	t.Helper()
	for part := 0; part < c.parts; part += nth {
		ct.Must(t, pipeline.Reduce(unsynced(t), c.out, part, c.steps))
	}
}

func (c cluster) commit(t *testing.T) ct.Files {
	t.Helper()
	_, err := pipeline.Commit(unsynced(t), c.out, c.steps)
	ct.Must(t, err)
	return readFolder(t, c.out)
}

// damage changes the first byte of each file in the work area that a pattern fits.
func (c cluster) damage(t *testing.T, pattern string) {
	t.Helper()
	names, err := filepath.Glob(filepath.Join(c.out, workArea, pattern))
	if err != nil || len(names) == 0 {
		t.Fatalf("no file fits %s: %v", pattern, err)
	}
	for _, name := range names {
		changeFirstByte(t, name)
	}
}

func changeFirstByte(t *testing.T, name string) {
	t.Helper()
	content, err := os.ReadFile(name)
	ct.Must(t, err)
	content[0]++
	ct.Must(t, os.WriteFile(name, content, 0o666))
	later := time.Now().Add(time.Minute) // A disk's clock may not have moved since the file was written.
	ct.Must(t, os.Chtimes(name, later, later))
}

func twoSplits(t *testing.T) string {
	t.Helper()
	return ct.Files{"qa1_test.txt": story, "qa1_train.txt": story + story}.Write(t)
}

func TestReduceChangesNoByte(t *testing.T) {
	t.Parallel()
	sources := map[string]string{"more parts than ranges": demoFiles(t).Write(t), "two parts": twoSplits(t)}
	for name, source := range sources {
		want := readFolder(t, mustBuild(t, options(), source))
		for _, nth := range []int{1, 3} {
			t.Run(fmt.Sprintf("%s, reducing one in %d", name, nth), func(t *testing.T) {
				t.Parallel()
				c := planAndWork(t, source, t.TempDir(), options())
				c.reduce(t, nth)
				assertSameFiles(t, "output", c.commit(t), want)
			})
		}
	}
}

// openLog is a store that notes which files are opened whole.
type openLog struct {
	store.Store
	mutex sync.Mutex
	names []string
	// rangeBytes counts what is asked for by range, of count files.
	rangeBytes int64
}

func (l *openLog) Open(ctx context.Context, name string) (store.Reader, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.names = append(l.names, name)
	return l.Store.Open(ctx, name)
}

func (l *openLog) OpenRange(ctx context.Context, name string, offset, length int64) (io.ReadCloser, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if strings.Contains(name, "/census/") {
		l.rangeBytes += length
	}
	return l.Store.OpenRange(ctx, name, offset, length)
}

func TestAfterReduceCommitReadsNoShardAndNoEntry(t *testing.T) {
	t.Parallel()
	const stories = 2000
	var text strings.Builder
	for i := range stories {
		fmt.Fprintf(&text, "1 Ilse went to room%d.\n2 Where is Ilse?\troom%d\t1\n", i, i)
	}
	source := ct.Files{"qa1_test.txt": story, "qa1_train.txt": text.String()}.Write(t)
	// The shards of the output that is replaced have to be checked too, for edits.
	c := planAndWork(t, source, mustBuild(t, options(), twoSplits(t)), options())
	c.reduce(t, 1)

	log := &openLog{Store: store.Local()}
	_, err := pipeline.Commit(store.Override(t.Context(), log), c.out, c.steps)
	ct.Must(t, err)

	for _, name := range log.names {
		if strings.Contains(name, ".parquet") || strings.Contains(name, "/census/") {
			t.Errorf("commit has read %s", name)
		}
	}
	if log.rangeBytes == 0 || log.rangeBytes > stories {
		t.Errorf("commit has read %d bytes of count files, want some, but under one for each story", log.rangeBytes)
	}
}

func TestDamageBetweenTheSteps(t *testing.T) {
	t.Parallel()
	const (
		shardOfPart1  = "parts/records/babi/*/train-*"
		countsOfPart1 = "parts/census/babi/*/train-*"
	)
	reduce := func(part int) func(context.Context, cluster) error {
		return func(ctx context.Context, c cluster) error { return pipeline.Reduce(ctx, c.out, part, c.steps) }
	}
	commit := func(ctx context.Context, c cluster) error {
		_, err := pipeline.Commit(ctx, c.out, c.steps)
		return err
	}
	tests := []struct {
		name          string
		isReducedYet  bool
		file          string
		stepThatFails func(context.Context, cluster) error
	}{
		{"a part's own shard", false, shardOfPart1, reduce(1)},
		{"another part's count file", false, countsOfPart1, reduce(0)},
		{"a shard that was checked, for commit", true, shardOfPart1, commit},
		{"a shard that was checked, for reduce", true, shardOfPart1, reduce(1)},
		{"a count file that was checked", true, countsOfPart1, commit},
	}
	source := twoSplits(t)
	want := readFolder(t, mustBuild(t, options(), source))
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			c := planAndWork(t, source, t.TempDir(), options())
			if test.isReducedYet {
				c.reduce(t, 1)
			}
			c.damage(t, test.file)

			err := test.stepThatFails(unsynced(t), c)
			if !errors.Is(err, pipeline.ErrUsage) || !strings.Contains(err.Error(), "or damaged: 1;") {
				t.Fatalf("got %v, want a usage error that names part 1", err)
			}
			ct.Must(t, pipeline.Work(unsynced(t), c.out, 1, c.steps))
			assertSameFiles(t, "output", c.commit(t), want)
		})
	}
}

func TestCommitMergesARangeAgainWhoseResultIsDamaged(t *testing.T) {
	t.Parallel()
	source := twoSplits(t)
	c := planAndWork(t, source, t.TempDir(), options())
	c.reduce(t, 1)
	c.damage(t, "receipts/*-0-16.*")
	assertSameFiles(t, "output", c.commit(t), readFolder(t, mustBuild(t, options(), source)))
}

func TestTheResultsOfAnEarlierPlanAreNotTaken(t *testing.T) {
	t.Parallel()
	out := t.TempDir()
	planAndWork(t, twoSplits(t), out, options()).reduce(t, 1)

	other := ct.Files{"qa1_test.txt": story, "qa1_train.txt": story + story + story}.Write(t)
	got := planAndWork(t, other, out, options()).commit(t)
	assertSameFiles(t, "output", got, readFolder(t, mustBuild(t, options(), other)))
}

func TestAShardEditedAfterReduceIsKept(t *testing.T) {
	t.Parallel()
	source := twoSplits(t)
	c := planAndWork(t, source, mustBuild(t, options(), source), options())
	c.reduce(t, 1)
	shards, err := filepath.Glob(filepath.Join(c.out, "records/babi/*/test-*"))
	ct.Must(t, err)
	changeFirstByte(t, shards[0])

	summary, err := pipeline.Commit(unsynced(t), c.out, c.steps)
	ct.Must(t, err)
	if got := fmt.Sprint(summary.Findings); !strings.Contains(got, "edited-file") {
		t.Errorf("got the findings %s, want edited-file", got)
	}
}

func TestReduceNamesThePartsThatAreNotDone(t *testing.T) {
	t.Parallel()
	out := t.TempDir()
	steps := pipeline.StepOptions{Adapters: options().Adapters}
	_, err := pipeline.Plan(unsynced(t), []string{twoSplits(t)}, out, options())
	ct.Must(t, err)
	ct.Must(t, pipeline.Work(unsynced(t), out, 0, steps))

	for part, want := range []string{"damaged: 1;", "damaged: 1;", "there is no part 2"} {
		err := pipeline.Reduce(unsynced(t), out, part, steps)
		if !errors.Is(err, pipeline.ErrUsage) || !strings.Contains(err.Error(), want) {
			t.Errorf("part %d: got %v, want a usage error with %q", part, err, want)
		}
	}
}
