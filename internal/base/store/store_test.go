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

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/base/store"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
)

func TestLocal(t *testing.T) { conform(t, t.TempDir()) }
func TestS3(t *testing.T)    { conform(t, ct.Bucket(t)) }

// conform checks what the Store interface promises.
func conform(t *testing.T, root string) {
	s, ctx := store.Any(), t.Context()
	at := func(name string) string { return store.Join(root, name) }
	names := func(folder string) (all []string) {
		infos, err := s.List(ctx, at(folder))
		ct.Must(t, err)
		for _, info := range infos {
			all = append(all, fmt.Sprint(info.Name, " ", info.Folder))
		}
		return all
	}
	large := make([]byte, 20<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(large)
	files := map[string][]byte{"a/b/large": large, "a/empty": {}, "a/b.txt": []byte("x"), "a/é +%41?#": []byte("y")}
	for name, content := range files {
		ct.Must(t, store.WriteFile(ctx, s, at("moved"), content))
		ct.Must(t, s.Move(ctx, at("moved"), at(name)))
		got, err := store.ReadFile(ctx, s, at(name))
		if info, statErr := s.Stat(ctx, at(name)); err != nil || statErr != nil || !bytes.Equal(got, content) || info.Folder || info.Size != int64(len(got)) {
			t.Errorf("%s: %+v, %v, %v", name, info, err, statErr)
		}
	}
	w, err := s.Create(ctx, at("a/aborted"), false)
	ct.Must(t, err)
	_, err = w.Write(large)
	w.Abort()
	ct.Must(t, errors.Join(err, s.Delete(ctx, at("a/b")), s.Delete(ctx, at("a/none")), s.DeleteAll(ctx, at("a/none"))))
	ct.Equal(t, names("a"), `["b true", "b.txt false", "empty false", "é +%41?# false"]`)
	if info, err := s.Stat(ctx, at("a/b")); err != nil || !info.Folder {
		t.Errorf("a folder: %+v, %v", info, err)
	}

	in, err := s.Open(ctx, at("a/b/large"))
	ct.Must(t, err)
	defer in.Close()
	for _, span := range [][2]int{{len(large) - 8, 8}, {5, 9 << 20}, {9<<20 + 5, 1}, {3, 0}, {len(large) - 3, 9}, {len(large), 1}} {
		got, want := make([]byte, span[1]), large[span[0]:min(span[0]+span[1], len(large))]
		if n, err := in.ReadAt(got, int64(span[0])); !bytes.Equal(got[:n], want) || errors.Is(err, io.EOF) != (n < span[1]) {
			t.Errorf("the range %v: %d bytes, %v", span, n, err)
		}
	}

	_, statErr := s.Stat(ctx, at("a/b.t"))
	_, openErr := s.Open(ctx, at("moved"))
	for _, err := range []error{statErr, openErr, s.Move(ctx, at("moved"), at("a/b.txt"))} {
		if !errors.Is(err, fs.ErrNotExist) || !fault.IsIO(err) {
			t.Errorf("for a missing file: %v", err)
		}
	}

	many := rand.New(rand.NewPCG(1, 1)).Perm(1100)
	ct.Must(t, parallel.Each(ctx, store.Requests, many, func(ctx context.Context, i int) error {
		return store.Put(ctx, s, at(fmt.Sprintf("a/b/%04d", i)), false, func(io.Writer) error { return nil })
	}))
	if listed := names("a/b"); len(listed) != 1101 || listed[1099] != "1099 false" {
		t.Errorf("listed %d", len(listed))
	}
	ct.Must(t, s.DeleteAll(ctx, at("a/b")))
	left, _ := s.List(ctx, at("a/b")) // SeaweedFS lists an emptied folder for some seconds more
	if _, err := s.Stat(ctx, at("a/b.txt")); err != nil || len(left) > 0 {
		t.Errorf("DeleteAll left %d files, or took a neighbour: %v", len(left), err)
	}
}

func TestJoin(t *testing.T) {
	ct.Equal(t, []string{store.Join("s3://b/", "x"), store.Join("s3://b/k/"), store.Join("gs://b/r.yaml", "..", "../c"), store.Join("s3://b/")},
		`["s3://b/x", "s3://b/k", "gs://b/c", "s3://b"]`)
}
