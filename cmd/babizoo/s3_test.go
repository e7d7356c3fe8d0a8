package main

import (
	"io"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/iotest"

	"github.com/babizoo/babizoo/internal/app/command"
	"github.com/babizoo/babizoo/internal/app/demo"
	"github.com/babizoo/babizoo/internal/base/store"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/internal/testkit/storetest"
)

func upload(t *testing.T, files ct.Files, folder string) {
	for name, content := range files {
		ct.Must(t, store.WriteFile(t.Context(), store.Any(), store.Join(folder, name), []byte(content)))
	}
}

func fetch(t *testing.T, folder string) ct.Files {
	entries, err := store.Any().List(t.Context(), folder)
	ct.Must(t, err)
	files := ct.Files{}
	for _, entry := range entries {
		if entry.Folder {
			for name, content := range fetch(t, store.Join(folder, entry.Name)) {
				files[entry.Name+"/"+name] = content
			}
			continue
		}
		content, err := store.ReadFile(t.Context(), store.Any(), store.Join(folder, entry.Name))
		ct.Must(t, err)
		files[entry.Name] = string(content)
	}
	return files
}

// must runs a command line in which $ stands for a folder.
func must(t *testing.T, status int, folder, line string) string {
	t.Helper()
	got, output := run(t.Context(), strings.Fields(strings.ReplaceAll(line, "$", folder))...)
	if got != status {
		t.Fatalf("%s: status %d: %s", line, got, output)
	}
	return strings.ReplaceAll(output, folder, "$")
}

func TestS3GivesWhatADiskGives(t *testing.T) {
	archive, err := demo.Archive()
	ct.Must(t, err)
	packed, err := io.ReadAll(archive)
	ct.Must(t, err)
	folders, said := []string{storetest.Bucket(t), t.TempDir()}, make([]string, 2)
	for i, folder := range folders {
		upload(t, ct.Load(t, demo.Files()), folder+"/data")
		upload(t, ct.Files{"all.tar": string(packed), "r.yaml": "size: 9\nsources: [{corpus: corpus, select: cbt}]"}, folder)
		for _, line := range []string{
			"convert $/all.tar -o $/corpus --format jsonl", "build $/data/ -o $/corpus/", // over another corpus
			"validate $/corpus $/data --cross-check", "show $/corpus", "stats $/corpus --compare $/corpus/stats/stats.json",
			"linearize $/corpus -o $/text --format parlai", "convert $/corpus -o $/again", "mix $/r.yaml -o $/mixture", "validate $/mixture",
		} {
			said[i] += must(t, 0, folder, line)
		}
		for _, line := range []string{"build $/none -o $/new", "build $/data -o $/data/own", "build $/all.tar -o $/data", "stats $/data", "commit $/corpus"} {
			said[i] += must(t, command.ExitUsage, folder, line)
		}
	}
	if said[0] != said[1] || !maps.Equal(fetch(t, folders[0]), fetch(t, folders[1])) {
		t.Errorf("the files differ, or what was said:\n%s\n%s", said[0], said[1])
	}
}

// interpose puts a proxy before the S3 server, which asks meddle what to do with each request and its answer.
func interpose(t *testing.T, meddle func(*http.Request) func(*http.Response)) {
	target, err := url.Parse(os.Getenv("AWS_ENDPOINT_URL"))
	ct.Must(t, err)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		proxy, change := httputil.NewSingleHostReverseProxy(target), meddle(r) //nolint:bodyclose // the proxy closes it
		proxy.FlushInterval, proxy.ErrorLog = -1, slog.NewLogLogger(slog.DiscardHandler, slog.LevelError)
		proxy.ModifyResponse = func(response *http.Response) error {
			if change != nil {
				change(response)
			}
			return nil
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	t.Setenv("AWS_ENDPOINT_URL", server.URL)
}

func TestS3WithDroppedConnections(t *testing.T) {
	folder, local := storetest.Bucket(t), t.TempDir()
	var text strings.Builder
	for i := range 300_000 { // two parts
		text.WriteString("1 Ilse went to the room with the number " + strconv.Itoa(i) + ".\n2 Where is Ilse?\troom\t1\n")
	}
	for _, to := range []string{folder, local} {
		upload(t, ct.Files{"qa1_train.txt": text.String()}, to)
	}
	must(t, 0, local, "build $/qa1_train.txt -o $/corpus")

	var mutex sync.Mutex
	var written []string
	seen, drops, fetched := map[string]bool{}, 0, int64(0)
	interpose(t, func(r *http.Request) func(*http.Response) {
		mutex.Lock()
		defer mutex.Unlock()
		key := r.Method + r.URL.String()
		first := !seen[key]
		if seen[key] = true; r.Method == http.MethodPut && first && strings.HasSuffix(r.URL.Path, "1.parquet") {
			drops++
			panic(http.ErrAbortHandler)
		} else if r.Method == http.MethodPut {
			written = append(written, r.URL.Path)
		}
		return func(response *http.Response) {
			mutex.Lock()
			defer mutex.Unlock()
			if r.Method == http.MethodGet && response.ContentLength > 3<<20 {
				drops++
				fetched += 3 << 20
				response.Body = io.NopCloser(io.MultiReader(io.LimitReader(response.Body, 3<<20), iotest.ErrReader(io.ErrClosedPipe)))
			} else if r.Method == http.MethodGet {
				fetched += response.ContentLength
			}
		}
	})
	must(t, 0, folder, "plan $/qa1_train.txt -o $/corpus")
	must(t, 0, folder, "work $/corpus --part 0")
	fetched = 0
	if must(t, 0, folder, "work $/corpus --part 1"); fetched > int64(text.Len())/3 {
		t.Errorf("the short last part read %d of %d bytes", fetched, text.Len())
	}
	must(t, 0, folder, "commit $/corpus")
	if last := written[len(written)-1]; drops < 5 || !strings.HasSuffix(last, "/corpus/manifest.json") {
		t.Errorf("%d connections dropped, and %s was written last", drops, last)
	}
	if !maps.Equal(fetch(t, folder+"/corpus"), ct.Load(t, os.DirFS(filepath.Join(local, "corpus")))) {
		t.Error("the corpus differs from the local one")
	}
}

func TestS3Refusals(t *testing.T) {
	folder := storetest.Bucket(t)
	must(t, 0, folder, "demo -o $/corpus")
	before := fetch(t, folder)
	says := func(status int, line, want string) {
		t.Helper()
		if output := must(t, status, folder, line); !strings.Contains(output, want) || strings.Count(output, "\n") > 1 {
			t.Errorf("%s: %s", line, output)
		}
	}
	says(command.ExitMachine, "stats s3://babizoo-no-bucket/corpus", "there is no such bucket")
	t.Setenv("AWS_ACCESS_KEY_ID", "reader")
	says(command.ExitMachine, "demo -o $/corpus", "write $/corpus/.babizoo/lock: permission denied: the store refused it (AccessDenied)")
	if !maps.Equal(fetch(t, folder), before) {
		t.Error("a refused build changed the corpus")
	}
	t.Setenv("AWS_SECRET_ACCESS_KEY", "wrong")
	says(command.ExitMachine, "stats $/corpus", "check the credentials")
	t.Setenv("AWS_MAX_ATTEMPTS", "1")
	interpose(t, func(*http.Request) func(*http.Response) { panic(http.ErrAbortHandler) })
	says(command.ExitMachine, "validate $/corpus", "the store does not answer")
}
