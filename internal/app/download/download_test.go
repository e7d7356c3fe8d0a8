package download

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/data/findings"
)

// content is that of the archive, 10,000 bytes.
var content = strings.Repeat("0123456789", 1000)

// server is a set of mirrors. The first segment of a request's path says how the mirror behaves.
type server struct {
	url      string
	mutex    sync.Mutex
	requests []string // the behaviour and any range of each, such as "good=10-"
}

func newServer(t *testing.T) *server {
	s := new(server)
	running := httptest.NewServer(s)
	t.Cleanup(running.Close)
	s.url = running.URL
	return s
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	behaviour := strings.Split(r.URL.Path, "/")[1]
	s.mutex.Lock()
	s.requests = append(s.requests, behaviour+strings.TrimPrefix(r.Header.Get("Range"), "bytes"))
	isFirst := len(s.requests) == 1
	s.mutex.Unlock()

	switch {
	case behaviour == "gone":
		http.NotFound(w, r)
	case behaviour == "down", behaviour == "busy" && isFirst:
		http.Error(w, "later", http.StatusServiceUnavailable)
	case behaviour == "page":
		_, _ = io.WriteString(w, "<html>For sale</html>")
	case behaviour == "norange":
		_, _ = io.WriteString(w, content)
	case behaviour == "drops" && isFirst:
		sendFirstBytes(w)
	case behaviour == "stalls" && isFirst:
		sendFirstBytes(w)
		<-r.Context().Done()
	default:
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(content))
	}
}

// sendFirstBytes announces the whole content, and sends only 4,000 bytes of it.
func sendFirstBytes(w http.ResponseWriter) {
	w.Header().Set("Content-Length", strconv.Itoa(len(content)))
	_, _ = io.WriteString(w, content[:4000])
	w.(http.Flusher).Flush()
}

// archive returns an archive whose public mirrors have the given behaviours.
func (s *server) archive(behaviours ...string) adapters.Archive {
	archive := adapters.Archive{File: "a.tgz"}
	for _, behaviour := range behaviours {
		archive.Mirrors = append(archive.Mirrors, adapters.Mirror{
			URL:    s.url + "/" + behaviour + "/b.tgz",
			SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(content))),
		})
	}
	return archive
}

func (s *server) checkRequests(t *testing.T, want ...string) {
	t.Helper()
	s.mutex.Lock()
	got := slices.Clone(s.requests)
	s.mutex.Unlock()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("requests (-want +got):\n%s", diff)
	}
}

func newClient(t *testing.T) *Client {
	return &Client{
		Folder:   t.TempDir(),
		Retries:  1,
		Stall:    time.Second,
		Progress: func(int64, int64) {},
		Warn:     func(string) {},
	}
}

// checkFolder checks that a folder holds exactly the wanted files.
func checkFolder(t *testing.T, folder string, want ...string) {
	t.Helper()
	entries, err := os.ReadDir(folder)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, entry := range entries {
		got = append(got, entry.Name())
	}
	if !slices.Equal(got, want) {
		t.Errorf("got the files %q, want %q", got, want)
	}
}

// checkFetch checks that Fetch succeeds, and leaves only the complete archive.
func checkFetch(t *testing.T, client *Client, archive adapters.Archive) {
	t.Helper()
	name, err := client.Fetch(t.Context(), archive)
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	if string(got) != content {
		t.Errorf("got %d bytes that start with %.20q, want the archive's %d", len(got), got, len(content))
	}
	checkFolder(t, client.Folder, archive.File)
}

func TestFetch(t *testing.T) {
	tests := []struct {
		name         string
		mirrors      []string
		partial      string // what an earlier run left
		wantRequests []string
	}{
		{
			name:         "tries the mirrors in order",
			mirrors:      []string{"gone", "page", "down", "good", "unused"},
			wantRequests: []string{"gone", "page", "down", "down", "good"},
		},
		{
			name:         "retries a busy server",
			mirrors:      []string{"busy"},
			wantRequests: []string{"busy", "busy"},
		},
		{
			name:         "resumes after a dropped connection",
			mirrors:      []string{"drops"},
			wantRequests: []string{"drops", "drops=4000-"},
		},
		{
			name:         "resumes after a stall",
			mirrors:      []string{"stalls"},
			wantRequests: []string{"stalls", "stalls=4000-"},
		},
		{
			name:         "resumes an earlier run",
			mirrors:      []string{"good"},
			partial:      content[:10],
			wantRequests: []string{"good=10-"},
		},
		{
			name:         "keeps a partial file that is complete",
			mirrors:      []string{"good"},
			partial:      content,
			wantRequests: []string{"good=10000-"},
		},
		{
			name:         "starts over if the partial file has other content",
			mirrors:      []string{"good"},
			partial:      "another packing",
			wantRequests: []string{"good=15-", "good"},
		},
		{
			name:         "starts over if the server ignores the range",
			mirrors:      []string{"norange"},
			partial:      content[:10],
			wantRequests: []string{"norange=10-"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			server := newServer(t)
			client := newClient(t)
			archive := server.archive(test.mirrors...)
			partial := filepath.Join(client.Folder, "a.tgz.part")
			if err := os.WriteFile(partial, []byte(test.partial), 0o666); err != nil {
				t.Fatal(err)
			}

			checkFetch(t, client, archive)
			server.checkRequests(t, test.wantRequests...)

			// The file is there now, so a second call makes no request.
			checkFetch(t, client, archive)
			server.checkRequests(t, test.wantRequests...)
		})
	}
}

func TestWrongBytesAreNotKept(t *testing.T) {
	client := newClient(t)
	_, err := client.Fetch(t.Context(), newServer(t).archive("page", "gone"))

	finding := findings.As(err)
	if finding == nil {
		t.Fatalf("got the error %v, want a finding", err)
	}
	if want := "HTML page"; !strings.Contains(finding.Message, want) {
		t.Errorf("got the message %q, want %q in it", finding.Message, want)
	}
	checkFolder(t, client.Folder)
}

func TestMirrorsReplaceThePublicLinks(t *testing.T) {
	server := newServer(t)
	client := newClient(t)
	client.Mirrors = []string{server.url + "/gone/", server.url + "/good"}

	checkFetch(t, client, server.archive("public"))

	// The first mirror is asked for both of the archive's names.
	server.checkRequests(t, "gone", "gone", "good")
}

func TestFetchWithoutAChecksumTakesAllButAnErrorPage(t *testing.T) {
	s := newServer(t)
	archive := s.archive("page", "good")
	for i := range archive.Mirrors {
		archive.Mirrors[i].SHA256 = ""
	}

	client := newClient(t)
	checkFetch(t, client, archive)
	checkFetch(t, client, archive)
	s.checkRequests(t, "page", "good")
}
