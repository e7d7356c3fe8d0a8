package cli_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/cli"
	"github.com/babizoo/babizoo/internal/app/command"
	"github.com/babizoo/babizoo/unified"
)

// TestMain puts the test binary on the PATH under these names. Each is a program that calls cli.Main.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"stock":        func() { cli.Main() },
		"extended":     func() { cli.Main(atlas{}) },
		"twice":        func() { cli.Main(capitals{}, atlas{}) },
		"like-builtin": func() { cli.Main(renamed{name: "babi"}) },
		"nameless":     func() { cli.Main(renamed{}) },
		"nil-adapter":  func() { cli.Main(nil) },
	})
}

// download is the content of the one file that atlas offers for download.
const download = "Utopia\tAmaurot\n"

// atlas is the adapter of the example, with a file to download and a way to write its files again.
type atlas struct{ capitals }

func (a atlas) Describe() adapters.Descriptor {
	descriptor := a.capitals.Describe()
	mirror := adapters.Mirror{SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(download)))}
	descriptor.Archives = []adapters.Archive{{File: "capitals_test.txt", Mirrors: []adapters.Mirror{mirror}}}
	return descriptor
}

func (atlas) WriteSource(out io.Writer, records iter.Seq[*unified.Record]) error {
	for record := range records {
		question := record.Dialog[0].Utterance
		country := strings.TrimSuffix(strings.TrimPrefix(question, "What is the capital of "), "?")
		if _, err := fmt.Fprintf(out, "%s\t%s\n", country, record.Dialog[1].Utterance); err != nil {
			return err
		}
	}
	return nil
}

// renamed is the adapter of the example under another name.
type renamed struct {
	capitals
	name string
}

func (r renamed) Describe() adapters.Descriptor {
	return adapters.Descriptor{Name: r.name}
}

func TestExtraAdapters(t *testing.T) {
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, download)
	}))
	t.Cleanup(mirror.Close)

	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("MIRROR", mirror.URL)
			return nil
		},
	})
}

func TestBadAdapters(t *testing.T) {
	tests := []struct {
		program string
		want    string
	}{
		{"twice", `two adapters are named "capitals"; give cli_test.atlas another name`},
		{"like-builtin", `the adapter cli_test.renamed is named "babi", as a built-in one is; give it another name`},
		{"nameless", "the adapter cli_test.renamed has no name; return one from its Describe method"},
		{"nil-adapter", "an adapter that was given to cli.Main is nil"},
	}
	for _, test := range tests {
		t.Run(test.program, func(t *testing.T) {
			output, err := exec.CommandContext(t.Context(), test.program, "datasets").CombinedOutput()
			exit, ok := errors.AsType[*exec.ExitError](err)
			if !ok || exit.ExitCode() != command.ExitUsage {
				t.Errorf("got %v, want the exit status %d", err, command.ExitUsage)
			}
			if want := "babizoo: " + test.want + "\n"; string(output) != want {
				t.Errorf("got %q, want %q", output, want)
			}
		})
	}
}
