package main

import (
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	_ "gocloud.dev/blob/memblob"

	"github.com/babizoo/babizoo/internal/app/command"
	"github.com/babizoo/babizoo/internal/app/demo"
	"github.com/babizoo/babizoo/internal/base/store"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/internal/testkit/storetest"
)

// The tests in this file run on a bucket in memory, and on the S3 and GCS servers that "make test-cluster" starts.
// Without those, their share is skipped.

// writeFiles writes files below a folder, which may be in a bucket.
func writeFiles(t *testing.T, folder string, files ct.Files) {
	t.Helper()
	for name, content := range files {
		ct.Must(t, store.WriteFile(t.Context(), store.Any(), store.Join(folder, name), []byte(content)))
	}
}

// readFiles reads all files below a folder, which may be in a bucket.
func readFiles(t *testing.T, folder string) ct.Files {
	t.Helper()
	entries, err := store.Any().List(t.Context(), folder)
	ct.Must(t, err)

	files := ct.Files{}
	for _, entry := range entries {
		path := store.Join(folder, entry.Name)
		if entry.Folder {
			for name, content := range readFiles(t, path) {
				files[entry.Name+"/"+name] = content
			}
			continue
		}
		content, err := store.ReadFile(t.Context(), store.Any(), path)
		ct.Must(t, err)
		files[entry.Name] = string(content)
	}
	return files
}

func TestABucketGivesWhatADiskGives(t *testing.T) {
	storetest.EachBucket(t, compareWithDisk)
}

func compareWithDisk(t *testing.T, bucket string) {
	disk := t.TempDir()
	bucketOutput := runEveryCommand(t, bucket)
	diskOutput := runEveryCommand(t, disk)

	if diff := cmp.Diff(diskOutput, bucketOutput); diff != "" {
		t.Errorf("the messages differ (-disk +bucket):\n%s", diff)
	}
	if diff := cmp.Diff(readFiles(t, disk), readFiles(t, bucket)); diff != "" {
		t.Errorf("the files differ (-disk +bucket):\n%s", diff)
	}
}

// runEveryCommand puts the demo's sample in a folder, runs the commands that take URLs, and returns their output.
func runEveryCommand(t *testing.T, folder string) string {
	t.Helper()
	archive, err := demo.Archive()
	ct.Must(t, err)
	packed, err := io.ReadAll(archive)
	ct.Must(t, err)
	writeFiles(t, folder+"/data", ct.Load(t, demo.Files()))
	writeFiles(t, folder, ct.Files{
		"all.tar": string(packed),
		"r.yaml":  "size: 9\nsources: [{corpus: corpus, select: cbt}]",
	})

	steps := []struct {
		line       string
		wantStatus int
	}{
		{"convert $/all.tar -o $/corpus --format jsonl", command.ExitOK},
		{"build $/data/ -o $/corpus/", command.ExitOK}, // over the corpus before
		{"validate $/corpus $/data --cross-check", command.ExitOK},
		{"show $/corpus", command.ExitOK},
		{"stats $/corpus --compare $/corpus/stats/stats.json", command.ExitOK},
		{"linearize $/corpus -o $/text --format parlai", command.ExitOK},
		{"convert $/corpus -o $/again", command.ExitOK},
		{"mix $/r.yaml -o $/mixture", command.ExitOK},
		{"validate $/mixture", command.ExitOK},
		{"plan $/all.tar --select cbt -o $/steps --work-dir $/work", command.ExitOK},
		{"build $/none -o $/steps", command.ExitUsage},
		{"work $/steps --part 0", command.ExitOK},
		{"work $/steps --part 1", command.ExitOK},
		{"commit $/steps", command.ExitOK},

		{"build $/none -o $/new", command.ExitUsage},
		{"build $/data -o $/data/own", command.ExitUsage},
		{"build $/all.tar -o $/data", command.ExitUsage},
		{"stats $/data", command.ExitUsage},
		{"commit $/corpus", command.ExitUsage},
	}
	var output strings.Builder
	for _, step := range steps {
		output.WriteString(runIn(t, folder, step.line, step.wantStatus))
	}
	return output.String()
}

func TestABucketKeepsAnEditedFile(t *testing.T) {
	storetest.EachBucket(t, func(t *testing.T, bucket string) {
		writeFiles(t, bucket, ct.Files{"shop_train.txt": "1 hi\thello\n"})
		runIn(t, bucket, "build $/shop_train.txt -o $/c", command.ExitOK)
		writeFiles(t, bucket, ct.Files{"c/README.md": "mine"})

		output := runIn(t, bucket, "build $/shop_train.txt -o $/c --work-dir "+t.TempDir(), command.ExitOK)
		if !strings.Contains(output, "warning[edited-file]") {
			t.Errorf("got %q, want a warning", output)
		}
		if got := readFiles(t, bucket)["c/README.md.edited"]; got != "mine" {
			t.Errorf("the edited card holds %q", got)
		}
		runIn(t, bucket, "validate --strict $/c", command.ExitOK)
	})
}

func TestABucketsFileAndFolderOfOneNameAreBothRead(t *testing.T) {
	bucket := storetest.Memory()
	writeFiles(t, bucket, ct.Files{"shop/train": "1 hi\thello\n", "shop/train/cafe.txt": "1 tea\tyes\n"})
	for _, source := range []string{"$/shop", "$/shop/train"} {
		output := runIn(t, bucket, "convert "+source+" --as-split train -o "+t.TempDir(), command.ExitOK)
		if !strings.Contains(output, "2 records") {
			t.Errorf("%s: got %q, want 2 records", source, output)
		}
	}
}

// Two builds of different data start at once. One is refused, or comes after the other.
func TestRacesIntoABucketLeaveAValidCorpus(t *testing.T) {
	const races = 20
	sources := ct.Files{}
	for i := range 4 {
		sources[fmt.Sprintf("a/shop%d_train.txt", i)] = "1 hi\thello\n"
		sources[fmt.Sprintf("b/shop%d_train.txt", i+2)] = "1 bye\tsee you\n"
	}
	disk := sources.Write(t)

	storetest.EachBucket(t, func(t *testing.T, bucket string) {
		refused := 0
		for race := range races {
			out := fmt.Sprintf("%s/c%d", bucket, race/2) // every other race is over an earlier corpus
			refused += raceBuilds(t, out, disk+"/a", disk+"/b")
			runIn(t, out, "validate --strict $", command.ExitOK)
		}
		t.Logf("%d of %d races ended in a refusal", refused, races)
	})
}

// raceBuilds builds each source into out at the same time, and returns how many were refused.
func raceBuilds(t *testing.T, out string, sources ...string) int {
	t.Helper()
	var refused atomic.Int64
	var group sync.WaitGroup
	for _, source := range sources {
		group.Go(func() {
			status, output := run(t.Context(), "build", source, "-o", out)
			if status == command.ExitUsage && strings.Contains(output, "another babizoo is writing to "+out) {
				refused.Add(1)
			} else if status != command.ExitOK {
				t.Errorf("got the exit status %d: %s", status, output)
			}
		})
	}
	group.Wait()
	if int(refused.Load()) == len(sources) {
		t.Error("every build was refused")
	}
	return int(refused.Load())
}

// useS3Handler sends the S3 requests of the rest of the test to handler.
func useS3Handler(t *testing.T, handler http.Handler) {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	t.Setenv("AWS_ENDPOINT_URL", server.URL)
}

// maxDownloadBytes is where flakyProxy cuts a download off.
const maxDownloadBytes = 3 << 20

// flakyProxy is a proxy for the S3 server that drops some connections: the first attempt to upload the second shard
// of a split, and every long download.
type flakyProxy struct {
	proxy *httputil.ReverseProxy

	mutex     sync.Mutex
	attempted map[string]bool // the URLs of uploads
	traffic   traffic
}

// traffic is what a flakyProxy has seen.
type traffic struct {
	dropped         int
	downloadedBytes int64
	lastUpload      string
}

func startFlakyProxy(t *testing.T) *flakyProxy {
	t.Helper()
	target, err := url.Parse(os.Getenv("AWS_ENDPOINT_URL"))
	ct.Must(t, err)

	p := &flakyProxy{proxy: httputil.NewSingleHostReverseProxy(target), attempted: map[string]bool{}}
	p.proxy.FlushInterval = -1 // at once, so that the bytes before a cut arrive
	p.proxy.ErrorLog = slog.NewLogLogger(slog.DiscardHandler, slog.LevelError)
	p.proxy.ModifyResponse = p.cutLongDownload
	useS3Handler(t, p)
	return p
}

func (p *flakyProxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodPut && !p.admitUpload(r.URL) {
		panic(http.ErrAbortHandler) // the server closes the connection
	}
	p.proxy.ServeHTTP(w, r)
}

func (p *flakyProxy) admitUpload(u *url.URL) bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	isFirstAttempt := !p.attempted[u.String()]
	p.attempted[u.String()] = true
	if isFirstAttempt && strings.HasSuffix(u.Path, "1.parquet") {
		p.traffic.dropped++
		return false
	}
	p.traffic.lastUpload = u.Path
	return true
}

func (p *flakyProxy) cutLongDownload(response *http.Response) error {
	if response.Request.Method != http.MethodGet {
		return nil
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.traffic.downloadedBytes += min(response.ContentLength, maxDownloadBytes)
	if response.ContentLength > maxDownloadBytes {
		p.traffic.dropped++
		start := io.LimitReader(response.Body, maxDownloadBytes)
		response.Body = io.NopCloser(io.MultiReader(start, iotest.ErrReader(io.ErrClosedPipe)))
	}
	return nil
}

func (p *flakyProxy) seen() traffic {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.traffic
}

func TestS3WithDroppedConnections(t *testing.T) {
	bucket := storetest.S3(t)
	disk := t.TempDir()

	// The file makes two parts, of which the second is short.
	var text strings.Builder
	for i := range 300_000 {
		fmt.Fprintf(&text, "1 Ilse went to the room with the number %d.\n2 Where is Ilse?\troom\t1\n", i)
	}
	input := ct.Files{"qa1_train.txt": text.String()}
	writeFiles(t, bucket, input)
	writeFiles(t, disk, input)
	runIn(t, disk, "build $/qa1_train.txt -o $/corpus", command.ExitOK)

	proxy := startFlakyProxy(t)
	runIn(t, bucket, "plan $/qa1_train.txt -o $/corpus", command.ExitOK)
	runIn(t, bucket, "work $/corpus --part 0", command.ExitOK)

	before := proxy.seen().downloadedBytes
	runIn(t, bucket, "work $/corpus --part 1", command.ExitOK)
	if read := proxy.seen().downloadedBytes - before; read > int64(text.Len())/3 {
		t.Errorf("the short last part read %d of %d bytes, want at most a third", read, text.Len())
	}

	runIn(t, bucket, "commit $/corpus", command.ExitOK)
	seen := proxy.seen()
	if seen.dropped < 5 {
		t.Errorf("%d connections were dropped, want at least 5", seen.dropped)
	}
	if !strings.HasSuffix(seen.lastUpload, "/corpus/manifest.json") {
		t.Errorf("%s was written last, want the manifest", seen.lastUpload)
	}
	want := ct.Load(t, os.DirFS(filepath.Join(disk, "corpus")))
	if diff := cmp.Diff(want, readFiles(t, bucket+"/corpus")); diff != "" {
		t.Errorf("the corpora differ (-disk +bucket):\n%s", diff)
	}
}

func TestS3Refusals(t *testing.T) {
	bucket := storetest.S3(t)
	runIn(t, bucket, "demo -o $/corpus", command.ExitOK)

	// failsWith checks that a command blames the machine, in one line that contains want.
	failsWith := func(t *testing.T, line, want string) {
		t.Helper()
		output := runIn(t, bucket, line, command.ExitMachine)
		if !strings.Contains(output, want) {
			t.Errorf("got %q, want %q in it", output, want)
		}
		if strings.Count(output, "\n") > 1 {
			t.Errorf("got %q, want one line", output)
		}
	}

	t.Run("no such bucket", func(t *testing.T) {
		failsWith(t, "stats s3://babizoo-no-bucket/corpus", "there is no such bucket")
	})
	t.Run("no right to write", func(t *testing.T) {
		before := readFiles(t, bucket)
		t.Setenv("AWS_ACCESS_KEY_ID", "reader")
		failsWith(t, "demo -o $/corpus",
			"write $/corpus/.babizoo/lock.1: permission denied: the store refused it (AccessDenied)")
		if diff := cmp.Diff(before, readFiles(t, bucket)); diff != "" {
			t.Errorf("a refused build changed the corpus (-before +after):\n%s", diff)
		}
	})
	t.Run("a wrong secret", func(t *testing.T) {
		t.Setenv("AWS_SECRET_ACCESS_KEY", "wrong")
		failsWith(t, "stats $/corpus", "check the credentials")
	})
	t.Run("no answer", func(t *testing.T) {
		t.Setenv("AWS_MAX_ATTEMPTS", "1")
		useS3Handler(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
			panic(http.ErrAbortHandler)
		}))
		failsWith(t, "validate $/corpus", "the store does not answer")
	})
}
