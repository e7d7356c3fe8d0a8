package store_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/testkit/storetest"
)

func TestLocal(t *testing.T) {
	testStore(t, t.TempDir())
}

func TestBucket(t *testing.T) {
	storetest.EachBucket(t, testStore)
}

// testStore checks what the Store interface promises, in the folder root. Each step uses the files of those before.
func testStore(t *testing.T, root string) {
	// It is larger than two of the largest windows, and is uploaded in several chunks.
	large := make([]byte, 20<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(large)
	s := suite{Store: store.Any(), root: root, large: large}

	t.Run("write, move and read", s.testRoundTrip)
	t.Run("abort", s.testAbort)
	t.Run("each delete spares the other kinds", s.testDeleteSpares)
	t.Run("list", s.testList)
	t.Run("stat of a folder", s.testStatFolder)
	t.Run("ranges", s.testRanges)
	t.Run("lock", s.testLock)
	t.Run("missing files", s.testMissing)
	t.Run("list of several pages", s.testLongList)
	t.Run("delete all", s.testDeleteAll)
}

type suite struct {
	store.Store
	root  string
	large []byte // the content of a/b/large
}

func (s suite) path(name string) string {
	return store.Join(s.root, name)
}

// list returns the names in a folder, with a slash after those of folders.
func (s suite) list(t *testing.T, folder string) []string {
	t.Helper()
	infos, err := s.List(t.Context(), s.path(folder))
	must(t, err)

	var names []string
	for _, info := range infos {
		if info.Folder {
			info.Name += "/"
		}
		names = append(names, info.Name)
	}
	return names
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (s suite) testRoundTrip(t *testing.T) {
	files := map[string][]byte{
		"a/b/large":  s.large,
		"a/empty":    {},
		"a/b.txt":    []byte("x"),
		"a/é +%41?#": []byte("y"),
	}
	for name, content := range files {
		t.Run(name, func(t *testing.T) {
			ctx := t.Context()
			must(t, store.WriteFile(ctx, s, s.path("moved"), content))
			must(t, s.Move(ctx, s.path("moved"), s.path(name)))

			got, err := store.ReadFile(ctx, s, s.path(name))
			must(t, err)
			if !bytes.Equal(got, content) {
				t.Errorf("read %d bytes that differ from the %d written", len(got), len(content))
			}

			info, err := s.Stat(ctx, s.path(name))
			must(t, err)
			if info.Folder {
				t.Error("Stat says that it is a folder")
			}
			if info.Size != int64(len(content)) {
				t.Errorf("Stat gives the size %d, want %d", info.Size, len(content))
			}
		})
	}
}

func (s suite) testAbort(t *testing.T) {
	before := s.list(t, "a")
	w, err := s.Create(t.Context(), s.path("a/aborted"), false)
	must(t, err)
	_, err = w.Write(s.large)
	w.Abort()
	must(t, err)

	if diff := cmp.Diff(before, s.list(t, "a")); diff != "" {
		t.Errorf("the folder changed (-before +after):\n%s", diff)
	}
}

func (s suite) testDeleteSpares(t *testing.T) {
	ctx := t.Context()
	must(t, s.Delete(ctx, s.path("a/b")))
	must(t, s.Delete(ctx, s.path("a/none")))
	must(t, s.DeleteAll(ctx, s.path("a/none")))

	must(t, s.DeleteIfEmpty(ctx, s.path("a/b")))
	must(t, s.DeleteIfEmpty(ctx, s.path("a/b/large")))

	if diff := cmp.Diff([]string{"large"}, s.list(t, "a/b")); diff != "" {
		t.Errorf("a/b (-want +got):\n%s", diff)
	}
}

func (s suite) testList(t *testing.T) {
	want := []string{"b/", "b.txt", "empty", "é +%41?#"}
	if diff := cmp.Diff(want, s.list(t, "a")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func (s suite) testStatFolder(t *testing.T) {
	info, err := s.Stat(t.Context(), s.path("a/b"))
	must(t, err)
	if !info.Folder {
		t.Errorf("got %+v, want a folder", info)
	}
}

func (s suite) testRanges(t *testing.T) {
	reader, err := s.Open(t.Context(), s.path("a/b/large"))
	must(t, err)
	defer reader.Close()

	size := len(s.large)
	tests := []struct {
		name   string
		offset int
		length int
	}{
		{"the last bytes", size - 8, 8},
		{"more than a window", 5, 9 << 20},
		{"straight after that", 9<<20 + 5, 1},
		{"nothing", 3, 0},
		{"across the end", size - 3, 9},
		{"after the end", size, 1},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			want := s.large[test.offset:min(test.offset+test.length, size)]
			var wantErr error
			if len(want) < test.length {
				wantErr = io.EOF
			}

			got := make([]byte, test.length)
			n, err := reader.ReadAt(got, int64(test.offset))
			if !bytes.Equal(got[:n], want) {
				t.Errorf("read %d bytes that differ from the %d there", n, len(want))
			}
			if !errors.Is(err, wantErr) {
				t.Errorf("got the error %v, want %v", err, wantErr)
			}

			if len(want) == 0 {
				return
			}
			got, err = store.ReadRange(t.Context(), s, s.path("a/b/large"), int64(test.offset), int64(test.length))
			must(t, err)
			if !bytes.Equal(got, want) {
				t.Errorf("ReadRange gave %d bytes that differ from the %d there", len(got), len(want))
			}
		})
	}
}

func (s suite) testMissing(t *testing.T) {
	ctx := t.Context()
	_, statErr := s.Stat(ctx, s.path("a/b.t")) // the start of a name that exists
	_, openErr := s.Open(ctx, s.path("moved"))
	_, rangeErr := s.OpenRange(ctx, s.path("moved"), 0, 1)
	moveErr := s.Move(ctx, s.path("moved"), s.path("a/b.txt"))

	errs := map[string]error{"Stat": statErr, "Open": openErr, "OpenRange": rangeErr, "Move": moveErr}
	for operation, err := range errs {
		if !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: got the error %v, want %v", operation, err, fs.ErrNotExist)
		}
		if !fault.IsIO(err) {
			t.Errorf("%s: fault.IsIO(%v) is false", operation, err)
		}
	}
}

func (s suite) testLongList(t *testing.T) {
	const files = 1100 // a page of S3 has 1,000
	var want []string
	for i := range files {
		want = append(want, fmt.Sprintf("%04d", i))
	}

	shuffled := rand.New(rand.NewPCG(1, 1)).Perm(files)
	writeNothing := func(io.Writer) error { return nil }
	must(t, parallel.Each(t.Context(), store.Requests, shuffled, func(ctx context.Context, i int) error {
		return store.Put(ctx, s, s.path("a/b/"+want[i]), false, writeNothing)
	}))

	want = append(want, "large")
	if diff := cmp.Diff(want, s.list(t, "a/b")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func (s suite) testDeleteAll(t *testing.T) {
	ctx := t.Context()
	must(t, s.DeleteAll(ctx, s.path("a/b")))

	// The folder may be missing or empty: SeaweedFS still lists an emptied folder for some seconds.
	left, _ := s.List(ctx, s.path("a/b"))
	if len(left) > 0 {
		t.Errorf("%d files are left", len(left))
	}
	if _, err := s.Stat(ctx, s.path("a/b.txt")); err != nil {
		t.Errorf("a file whose name starts like the folder's is gone: %v", err)
	}
}

func TestJoin(t *testing.T) {
	tests := []struct {
		name     string
		folder   string
		elements []string
		want     string
	}{
		{"a path", "a/b/", []string{"..", "c"}, "a/c"},
		{"a key in a bucket", "s3://b/", []string{"x"}, "s3://b/x"},
		{"a slash after a key", "s3://b/k/", nil, "s3://b/k"},
		{"a slash after a bucket", "s3://b/", nil, "s3://b"},
		{"no way out of the bucket", "gs://b/r.yaml", []string{"..", "../c"}, "gs://b/c"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := store.Join(test.folder, test.elements...); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func (s suite) testLock(t *testing.T) {
	name := s.path("work/lock")
	first, err := s.Lock(t.Context(), name)
	must(t, err)
	must(t, first.Check(t.Context()))
	if weakness := first.Weakness(); weakness != "" {
		t.Errorf("the lock is weak: %s", weakness)
	}

	if _, err := s.Lock(t.Context(), name); !errors.Is(err, store.ErrLocked) {
		t.Errorf("while it is held: got the error %v, want %v", err, store.ErrLocked)
	}

	must(t, first.Close())
	second, err := s.Lock(t.Context(), name)
	must(t, err)
	must(t, second.Close())
	if left := s.list(t, "work"); len(left) > 0 {
		t.Errorf("the lock has left %v", left)
	}
}
