package store_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	_ "gocloud.dev/blob/memblob"

	_ "github.com/babizoo/babizoo/gcs"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/testkit/storetest"
)

// The tests in this file are of servers that differ from the rule, each a few lines on the loopback interface.

// serve sends all requests for s3:// and gs:// to handler, and keeps the SDKs from looking anywhere else.
func serve(t *testing.T, handler http.HandlerFunc) {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)

	for _, setting := range os.Environ() {
		if name, _, _ := strings.Cut(setting, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	t.Setenv("AWS_ENDPOINT_URL", server.URL)
	t.Setenv("AWS_ACCESS_KEY_ID", "made-up")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "made-up")
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	t.Setenv("AWS_CONFIG_FILE", os.DevNull)
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", os.DevNull)
	t.Setenv("STORAGE_EMULATOR_HOST", server.URL)
}

// listing writes S3's answer to a request for a listing.
func listing(w io.Writer, more string, keys ...string) {
	text := "<ListBucketResult>" + more
	for _, key := range keys {
		text += "<Contents><Key>" + key + "</Key><LastModified>2020-01-01T00:00:00Z</LastModified></Contents>"
	}
	_, _ = io.WriteString(w, text+"</ListBucketResult>")
}

func isListing(r *http.Request) bool { return r.URL.Query().Has("list-type") }

func checkError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want %q in it", err, want)
	}
}

// content takes more than one request to read.
var content = bytes.Repeat([]byte("0123456789"), 30_000)

func serveContent(w http.ResponseWriter, r *http.Request) {
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
}

func TestAnswersToRangesAreChecked(t *testing.T) {
	tests := []struct {
		name    string
		handler http.HandlerFunc
		want    string
	}{
		{"the range is ignored", func(w http.ResponseWriter, r *http.Request) {
			r.Header.Del("Range")
			serveContent(w, r)
		}, "sent the whole object when asked for bytes 131072-"},
		{"another range is sent", func(w http.ResponseWriter, r *http.Request) {
			r.Header.Set("Range", "bytes=0-199999")
			serveContent(w, r)
		}, "sent bytes 0-199999/300000 when asked for bytes 131072-"},
		{"the size is not told", func(w http.ResponseWriter, _ *http.Request) {
			_, _ = w.Write(content)
		}, "does not say how large it is"},
		{"the object changes", func(w http.ResponseWriter, r *http.Request) {
			if strings.HasPrefix(r.Header.Get("Range"), "bytes=0-") {
				w.Header().Set("Last-Modified", "Wed, 01 Jan 2020 00:00:00 GMT")
			}
			serveContent(w, r)
		}, "it changed while it was being read"},
	}
	for _, test := range tests {
		for _, name := range []string{"s3://b/a", "gs://b/a"} {
			t.Run(test.name+" in "+name[:2], func(t *testing.T) {
				serve(t, test.handler)
				_, err := store.ReadFile(t.Context(), store.Any(), name)
				checkError(t, err, test.want)
			})
		}
	}
}

// GCS unpacks such an object and ignores the range, unless the request says that it takes gzip.
func TestAGzipEncodedObjectIsReadAsItIsStored(t *testing.T) {
	serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Goog-Stored-Content-Encoding", "gzip")
		if r.Header.Get("Accept-Encoding") != "gzip" {
			_, _ = io.WriteString(w, "unpacked")
			return
		}
		w.Header().Set("Content-Encoding", "gzip")
		serveContent(w, r)
	})
	got, err := store.ReadFile(t.Context(), store.Any(), "gs://b/a")
	must(t, err)
	if !bytes.Equal(got, content) {
		t.Errorf("read %d bytes that differ from the %d stored", len(got), len(content))
	}
}

func TestListingsAreChecked(t *testing.T) {
	const truncated = "<IsTruncated>true</IsTruncated>"
	tests := []struct {
		name, more, key, want string
	}{
		{"the prefix is ignored", "", "other/a", `lists "other/a", which is not in there`},
		{"no way to the next page", truncated, "c/a", "cut a listing short"},
		{"a circle", truncated + "<NextContinuationToken>1</NextContinuationToken>", "c/a", "again and again"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			serve(t, func(w http.ResponseWriter, r *http.Request) {
				if !isListing(r) {
					t.Errorf("got the request %s %s after a faulty listing", r.Method, r.URL)
				}
				listing(w, test.more, test.key)
			})
			checkError(t, store.Any().DeleteAll(t.Context(), "s3://b/c"), test.want)
		})
	}
}

// As Amazon's does, this server refuses a request for a missing object if the caller may not list the whole bucket.
func TestRightsOnOneFolderAreEnough(t *testing.T) {
	keys := []string{"team/c/full/a", "team/c/secret"}
	serve(t, func(w http.ResponseWriter, r *http.Request) {
		prefix := r.URL.Query().Get("prefix")
		mayList := strings.HasPrefix(prefix, "team/c/") || strings.HasPrefix(prefix, "team/new/")
		if !isListing(r) || !mayList {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		isElsewhere := func(key string) bool { return !strings.HasPrefix(key, prefix) }
		listing(w, "", slices.DeleteFunc(slices.Clone(keys), isElsewhere)...)
	})

	wantErrors := map[string]error{
		"team/c":        nil,
		"team/c/full":   nil,
		"team/new":      fs.ErrNotExist,
		"team/c/none":   fs.ErrNotExist,
		"team/c/secret": fs.ErrPermission,
		"team/other":    fs.ErrPermission,
	}
	for key, want := range wantErrors {
		if _, err := store.Any().Stat(t.Context(), "s3://b/"+key); !errors.Is(err, want) {
			t.Errorf("Stat of %s: got the error %v, want %v", key, err, want)
		}
	}
	if _, err := store.Any().Open(t.Context(), "s3://b/team/c/none"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("Open: got the error %v, want %v", err, fs.ErrNotExist)
	}
	must(t, store.Any().Delete(t.Context(), "s3://b/team/c/none"))
}

func TestAFileDoesNotHideAFolderOfItsName(t *testing.T) {
	ctx := t.Context()
	folder := storetest.Memory()
	for name, text := range map[string]string{"train": "x", "train/a": "x", "marked": "", "marked/a": "x"} {
		must(t, store.WriteFile(ctx, store.Any(), folder+"/"+name, []byte(text)))
	}
	s := suite{Store: store.Any(), root: folder}
	if diff := cmp.Diff([]string{"marked/", "train", "train/"}, s.list(t, "")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}

	for name, wantFolder := range map[string]bool{"train": false, "train/": true, "marked": true} {
		info, err := s.Stat(ctx, folder+"/"+name)
		must(t, err)
		if info.Folder != wantFolder {
			t.Errorf("Stat of %s: got %+v", name, info)
		}
	}
}

func TestAWSMaxAttempts(t *testing.T) {
	var requests atomic.Int64
	serve(t, func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	t.Setenv("AWS_MAX_ATTEMPTS", "2")
	_, err := store.Any().Stat(t.Context(), "s3://b/a")
	checkError(t, err, "503")
	if got := requests.Load(); got != 2 {
		t.Errorf("got %d requests, want 2", got)
	}
}

func TestACancelledUploadIsAborted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var aborted atomic.Bool
	serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.Method {
		case http.MethodPost:
			const result = "InitiateMultipartUploadResult"
			_, _ = io.WriteString(w, "<"+result+"><UploadId>1</UploadId></"+result+">")
		case http.MethodPut:
			cancel()
		case http.MethodDelete:
			aborted.Store(r.URL.Query().Get("uploadId") == "1")
		}
	})

	if err := store.WriteFile(ctx, store.Any(), "s3://b/a", make([]byte, 40<<20)); err == nil {
		t.Error("the upload has succeeded")
	}
	if !aborted.Load() {
		t.Error("the parts were left on the server")
	}
}

func TestOtherServersGetNoChecksumHeaders(t *testing.T) {
	serve(t, func(_ http.ResponseWriter, r *http.Request) {
		for name := range r.Header {
			if strings.Contains(name, "Checksum") || name == "X-Amz-Trailer" {
				t.Errorf("%s has the header %s", r.Method, name)
			}
		}
	})
	must(t, store.WriteFile(t.Context(), store.Any(), "s3://b/a", content))
	_, err := store.ReadFile(t.Context(), store.Any(), "s3://b/a")
	must(t, err)
}

func TestAPublicBucketNeedsNoCredentials(t *testing.T) {
	serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" || !strings.HasPrefix(r.URL.Path, "/public") {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		serveContent(w, r)
	})
	t.Setenv("AWS_ACCESS_KEY_ID", "")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "")

	_, err := store.ReadFile(t.Context(), store.Any(), "s3://public/a")
	must(t, err)
	_, err = store.ReadFile(t.Context(), store.Any(), "s3://private/a")
	checkError(t, err, "found no credentials")
}

func TestARedirectNamesTheRegion(t *testing.T) {
	serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Amz-Bucket-Region", "eu-north-1")
		w.WriteHeader(http.StatusMovedPermanently)
	})
	_, err := store.Any().Stat(t.Context(), "s3://b/a")
	checkError(t, err, "set AWS_REGION=eu-north-1")
}

func TestARefusalByGCSIsNoMissingFile(t *testing.T) {
	serve(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
	ctx := t.Context()
	_, statErr := store.Any().Stat(ctx, "gs://b/a")
	_, openErr := store.Any().Open(ctx, "gs://b/a")
	deleteErr := store.Any().Delete(ctx, "gs://b/a")
	for operation, err := range map[string]error{"Stat": statErr, "Open": openErr, "Delete": deleteErr} {
		if !errors.Is(err, fs.ErrPermission) {
			t.Errorf("%s: got the error %v, want %v", operation, err, fs.ErrPermission)
		}
	}
}

func TestGCSRepeatsWritesCopiesAndDeletes(t *testing.T) {
	var tried sync.Map
	serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, isRepeat := tried.LoadOrStore(r.Method+r.URL.Path+string(body), true)
		if !isRepeat && r.Method != http.MethodGet {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		_, _ = io.WriteString(w, `{"done": true}`)
	})
	must(t, store.WriteFile(t.Context(), store.Any(), "gs://b/a", content))
	must(t, store.Any().Move(t.Context(), "gs://b/a", "gs://b/c"))
}

func TestGCSAsksNoMetadataServer(t *testing.T) {
	metadata := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("the metadata server was asked for %s", r.URL)
	}))
	defer metadata.Close()
	t.Setenv("GCE_METADATA_HOST", metadata.Listener.Addr().String())
	serve(t, serveContent)

	_, err := store.ReadFile(t.Context(), store.Any(), "gs://b/a")
	must(t, err)
}

func TestALeaseOnAServerWithoutConditionalWrites(t *testing.T) {
	for _, status := range []int{http.StatusOK, http.StatusNotImplemented} {
		t.Run(fmt.Sprint("that answers ", status), func(t *testing.T) {
			var lease atomic.Value
			serve(t, func(w http.ResponseWriter, r *http.Request) {
				switch {
				case isListing(r):
					listing(w, "")
				case r.Header.Get("If-None-Match") != "" && status != http.StatusOK:
					w.WriteHeader(status)
				case r.Method == http.MethodPut:
					token, _ := io.ReadAll(r.Body)
					lease.Store(token)
				case r.Method == http.MethodGet:
					_, _ = w.Write(lease.Load().([]byte))
				}
			})
			lock, err := store.Any().Lock(t.Context(), "s3://b/lock")
			must(t, err)
			if got, want := lock.Weakness(), "the server has no conditional writes"; got != want {
				t.Errorf("got %q, want %q", got, want)
			}
			must(t, lock.Close())
		})
	}
}
