package download

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/unified"
)

var content = strings.Repeat("0123456789", 1000)

// server answers by the first step of the path, and notes each request.
type server struct {
	*httptest.Server
	mutex    sync.Mutex
	requests []string
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	behaviour := strings.Split(r.URL.Path, "/")[1]
	s.mutex.Lock()
	s.requests = append(s.requests, behaviour+strings.TrimPrefix(r.Header.Get("Range"), "bytes"))
	first := len(s.requests) == 1
	s.mutex.Unlock()
	switch {
	case behaviour == "gone":
		http.NotFound(w, r)
	case behaviour == "down", behaviour == "busy" && first:
		http.Error(w, "later", http.StatusServiceUnavailable)
	case behaviour == "page":
		_, _ = io.WriteString(w, "<html>For sale</html>")
	case behaviour == "norange":
		_, _ = io.WriteString(w, content)
	case (behaviour == "drops" || behaviour == "stalls") && first:
		w.Header().Set("Content-Length", fmt.Sprint(len(content)))
		_, _ = io.WriteString(w, content[:4000])
		w.(http.Flusher).Flush()
		if behaviour == "stalls" {
			<-r.Context().Done()
		}
	default:
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(content))
	}
}

func setUp(t *testing.T, mirrors string) (*server, *Client, adapters.Archive) {
	s := new(server)
	s.Server = httptest.NewServer(s)
	t.Cleanup(s.Close)
	archive := adapters.Archive{File: "a.tgz"}
	for name := range strings.FieldsSeq(mirrors) {
		archive.Mirrors = append(archive.Mirrors, adapters.Mirror{URL: s.URL + "/" + name + "/b.tgz", SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(content)))})
	}
	return s, &Client{Folder: t.TempDir(), Retries: 1, Stall: time.Second, Progress: func(int64, int64) {}, Warn: func(string) {}}, archive
}

func TestFetch(t *testing.T) {
	for _, c := range []struct{ mirrors, partial, want string }{
		{"gone page down good unused", "", "gone page down down good"},
		{"busy", "", "busy busy"},
		{"drops", "", "drops drops=4000-"},
		{"stalls", "", "stalls stalls=4000-"},
		{"good", content[:10], "good=10-"},
		{"good", content, "good=10000-"},
		{"good", "another packing", "good=15- good"},
		{"norange", content[:10], "norange=10-"},
	} {
		s, client, archive := setUp(t, c.mirrors)
		if err := os.WriteFile(filepath.Join(client.Folder, "a.tgz.part"), []byte(c.partial), 0o666); err != nil {
			t.Fatal(err)
		}
		for range 2 { // the second time, the file is there
			name, err := client.Fetch(t.Context(), archive)
			got, _ := os.ReadFile(name)
			left, _ := os.ReadDir(client.Folder)
			if requests := strings.Join(s.requests, " "); err != nil || string(got) != content || requests != c.want || len(left) != 1 {
				t.Errorf("%s: %v, %d bytes, %d files, requests %q; want %q", c.mirrors, err, len(got), len(left), requests, c.want)
			}
		}
	}
}

func TestWrongBytesAreNotKept(t *testing.T) {
	_, client, archive := setUp(t, "page gone")
	_, err := client.Fetch(t.Context(), archive)
	finding, ok := errors.AsType[*unified.Finding](err)
	if left, _ := os.ReadDir(client.Folder); !ok || !strings.Contains(finding.Message, "HTML page") || len(left) > 0 {
		t.Errorf("got %v and the files %v", err, left)
	}
}

func TestMirrorsReplaceThePublicLinks(t *testing.T) {
	s, client, archive := setUp(t, "public")
	client.Mirrors = []string{s.URL + "/gone/", s.URL + "/good"}
	if _, err := client.Fetch(t.Context(), archive); err != nil || strings.Join(s.requests, " ") != "gone gone good" {
		t.Errorf("%v, requests %v", err, s.requests)
	}
}
