package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
)

// This file runs the Slurm and Kubernetes examples of docs/scaling.md against stand-ins.

// babizooStandIn plans $PARTS parts, and notes every other command line in the file "calls".
const babizooStandIn = `#!/bin/sh
if [ "$1" = plan ]; then
	echo "$PARTS"
else
	echo "$*" >> calls
fi
`

// sbatchStandIn runs a job at once. Like Slurm with its default MaxArraySize, it refuses a task index over 1,000.
const sbatchStandIn = `#!/bin/sh -e
last=0
for argument; do
	case $argument in
	--array=0-*) last=${argument#--array=0-} ;;
	esac
	script=$argument
done
[ "$last" -le 1000 ]
for task in $(seq 0 "$last"); do
	SLURM_ARRAY_TASK_ID=$task sh -c "$script"
done
echo 1
`

func TestTheSlurmExampleRunsEachPartOnce(t *testing.T) {
	script := strings.ReplaceAll("\n"+codeBlock(t, "sbatch"), "\n$ ", "\n")
	for _, parts := range []int{3, 1002} {
		t.Run(fmt.Sprint(parts, " parts"), func(t *testing.T) {
			want := []string{"commit /shared/corpus"}
			for part := range parts {
				want = append(want, fmt.Sprint("work /shared/corpus --part ", part))
				want = append(want, fmt.Sprint("reduce /shared/corpus --part ", part))
			}
			slices.Sort(want)

			got := runWithStandIns(t, script, fmt.Sprint("PARTS=", parts))
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestTheKubernetesExampleRetriesEachPart(t *testing.T) {
	var job struct {
		Spec struct {
			BackoffLimitPerIndex int `yaml:"backoffLimitPerIndex"`
			Template             struct {
				Spec struct {
					Containers []struct{ Command []string }
				}
			}
		}
	}
	ct.Must(t, yaml.Unmarshal([]byte(codeBlock(t, "kind: Job")), &job))
	if job.Spec.BackoffLimitPerIndex == 0 {
		t.Error("the job has no backoffLimitPerIndex, so all its parts share six retries")
	}

	shell := job.Spec.Template.Spec.Containers[0].Command
	got := runWithStandIns(t, shell[len(shell)-1], "JOB_COMPLETION_INDEX=7")
	if diff := cmp.Diff([]string{"work s3://my-bucket/corpus --part 7"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// codeBlock returns the first block of code in docs/scaling.md that holds the given text.
func codeBlock(t *testing.T, text string) string {
	t.Helper()
	page, err := os.ReadFile("../../docs/scaling.md")
	ct.Must(t, err)
	for _, block := range regexp.MustCompile("(?s)```\\w+\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		if strings.Contains(block[1], text) {
			return block[1]
		}
	}
	t.Fatalf("no block of code holds %q", text)
	return ""
}

// runWithStandIns runs a shell script with one further variable, and returns its calls of babizoo, sorted.
func runWithStandIns(t *testing.T, script, variable string) []string {
	t.Helper()
	folder := t.TempDir()
	ct.Must(t, os.WriteFile(filepath.Join(folder, "babizoo"), []byte(babizooStandIn), 0o700))
	ct.Must(t, os.WriteFile(filepath.Join(folder, "sbatch"), []byte(sbatchStandIn), 0o700))

	shell := exec.CommandContext(t.Context(), "sh", "-ec", script)
	shell.Dir = folder
	shell.Env = append(os.Environ(), "PATH="+folder+":"+os.Getenv("PATH"), variable)
	if output, err := shell.CombinedOutput(); err != nil {
		t.Fatalf("%v:\n%s", err, output)
	}

	calls, err := os.ReadFile(filepath.Join(folder, "calls"))
	ct.Must(t, err)
	return slices.Sorted(strings.SplitSeq(strings.TrimSpace(string(calls)), "\n"))
}
