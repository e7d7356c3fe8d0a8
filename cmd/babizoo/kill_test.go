package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
)

// The builds alternate between two corpora, so that each kill meets an earlier one, or what the last
// kill left. No outcome depends on the timing: it only spreads the kills over a build.
func TestKills(t *testing.T) {
	var sources [2]string
	var wanted [2]ct.Files
	var longest time.Duration
	for i := range sources {
		files := ct.Files{}
		for task := range 8 {
			files[fmt.Sprintf("qa%d_train.txt", task+i*3+1)] = strings.Repeat(fmt.Sprintf("1 Ilse is in room%d.\n2 Where?\troom%[1]d\t1\n", i), 100)
		}
		sources[i] = files.Write(t)
		out, start := t.TempDir(), time.Now()
		ct.Must(t, exec.CommandContext(t.Context(), "babizoo", "build", sources[i], "-o", out).Run())
		wanted[i], longest = ct.Load(t, os.DirFS(out)), max(longest, time.Since(start))
	}
	kills := 50
	if testing.Short() {
		kills = 3
	}
	random, out, outcomes := rand.New(rand.NewPCG(5, 5)), t.TempDir(), map[string]int{}
	for n := range kills {
		build := exec.CommandContext(t.Context(), "babizoo", "build", sources[n%2], "-o", out)
		ct.Must(t, build.Start())
		time.Sleep(time.Duration(random.Float64() * 1.2 * float64(longest)))
		_ = build.Process.Kill() // it may have ended
		_ = build.Wait()

		got := ct.Load(t, os.DirFS(out))
		maps.DeleteFunc(got, func(name, _ string) bool { return strings.HasPrefix(name, ".babizoo/") })
		switch _, output := run(t.Context(), "stats", out); {
		case maps.Equal(got, wanted[n%2]):
			outcomes["the new corpus"]++
		case maps.Equal(got, wanted[1-n%2]):
			outcomes["the old corpus"]++
		case got["manifest.json"] == "" && (len(got) == 0 || strings.Contains(output, "incomplete")):
			outcomes["no manifest"]++
		default:
			t.Fatalf("kill %d left a manifest over other files, or files that do not say that they are incomplete", n)
		}
		if n%3 > 0 {
			if status, output := run(t.Context(), "build", sources[n%2], "-o", out); status != 0 || !maps.Equal(ct.Load(t, os.DirFS(out)), wanted[n%2]) {
				t.Fatalf("after kill %d, the same command does not give the bytes of an undisturbed run: %s", n, output)
			}
		}
	}
	t.Log(outcomes)
}
