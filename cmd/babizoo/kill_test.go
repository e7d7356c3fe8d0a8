package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/internal/app/command"
	"github.com/babizoo/babizoo/internal/data/layout"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
)

// TestKills kills builds at random moments. The builds alternate between two inputs and share one output folder, so
// that each meets the other's corpus, or what the last kill left.
//
// No outcome depends on the timing, which only spreads the kills over a build.
func TestKills(t *testing.T) {
	kills := 50
	if testing.Short() {
		kills = 3
	}
	builds := [2]referenceBuild{newReferenceBuild(t, 0), newReferenceBuild(t, 1)}
	// The latest kills come a little after the end of a build.
	latestKill := 1.2 * float64(max(builds[0].duration, builds[1].duration))

	random := rand.New(rand.NewPCG(5, 5))
	out := t.TempDir()
	outcomes := map[string]int{}
	for n := range kills {
		current := builds[n%2]
		previous := builds[1-n%2]
		killBuild(t, current.input, out, time.Duration(random.Float64()*latestKill))

		got := publishedFiles(t, out)
		switch {
		case maps.Equal(got, current.corpus):
			outcomes["the new corpus"]++
		case maps.Equal(got, previous.corpus):
			outcomes["the old corpus"]++
		case got[layout.Manifest] != "":
			t.Fatalf("kill %d left a manifest over files of neither corpus: %q differ from the new, %q from the old",
				n, differingFiles(got, current.corpus), differingFiles(got, previous.corpus))
		case len(got) > 0 && !statsSaysIncomplete(t, out):
			t.Fatalf("kill %d left files without a manifest, and stats does not call them incomplete", n)
		default:
			outcomes["no manifest"]++
		}

		// Every third kill is left as it is, for the next build to meet.
		if n%3 == 0 {
			continue
		}
		if status, output := run(t.Context(), "build", current.input, "-o", out); status != command.ExitOK {
			t.Fatalf("after kill %d, the same command ends with the exit status %d:\n%s", n, status, output)
		}
		if diff := cmp.Diff(current.corpus, ct.Load(t, os.DirFS(out))); diff != "" {
			t.Fatalf("after kill %d, the same command gives other bytes (-undisturbed +got):\n%s", n, diff)
		}
	}
	t.Log(outcomes)
}

// referenceBuild is an input, and what an undisturbed build makes of it.
type referenceBuild struct {
	input    string
	corpus   ct.Files
	duration time.Duration
}

// newReferenceBuild builds eight bAbI tasks. The variants 0 and 1 differ in all their text, and share five of their
// tasks. So a build of one over the other replaces, adds and deletes files.
func newReferenceBuild(t *testing.T, variant int) referenceBuild {
	t.Helper()
	story := fmt.Sprintf("1 Ilse is in room%d.\n2 Where?\troom%[1]d\t1\n", variant)
	firstTask := 1 + 3*variant
	files := ct.Files{}
	for i := range 8 {
		files[fmt.Sprintf("qa%d_train.txt", firstTask+i)] = strings.Repeat(story, 100)
	}
	input := files.Write(t)

	out := t.TempDir()
	start := time.Now()
	ct.Must(t, buildProcess(t, input, out).Run())
	duration := time.Since(start)
	return referenceBuild{input: input, corpus: ct.Load(t, os.DirFS(out)), duration: duration}
}

func buildProcess(t *testing.T, input, out string) *exec.Cmd {
	return exec.CommandContext(t.Context(), "babizoo", "build", input, "-o", out)
}

// killBuild starts a build, and kills it after a delay.
func killBuild(t *testing.T, input, out string, delay time.Duration) {
	t.Helper()
	build := buildProcess(t, input, out)
	ct.Must(t, build.Start())
	time.Sleep(delay)
	_ = build.Process.Kill() // it may have ended
	_ = build.Wait()
}

// publishedFiles returns the files of an output folder, without its work area, and without the empty probe that a
// commit puts in each folder for a moment. No reader looks at either, and the next build must remove both.
func publishedFiles(t *testing.T, out string) ct.Files {
	t.Helper()
	files := ct.Load(t, os.DirFS(out))
	maps.DeleteFunc(files, func(name, content string) bool {
		isProbe := path.Base(name) == ".babizoo-probe" && content == ""
		return isProbe || strings.HasPrefix(name, layout.WorkArea+"/")
	})
	return files
}

// differingFiles lists the files that are not the same in both folders.
func differingFiles(a, b ct.Files) []string {
	all := maps.Clone(a)
	maps.Copy(all, b)
	maps.DeleteFunc(all, func(name, _ string) bool {
		textA, isInA := a[name]
		textB, isInB := b[name]
		return isInA == isInB && textA == textB
	})
	return slices.Sorted(maps.Keys(all))
}

func statsSaysIncomplete(t *testing.T, out string) bool {
	_, output := run(t.Context(), "stats", out)
	return strings.Contains(output, "incomplete")
}
