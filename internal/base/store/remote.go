package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"gocloud.dev/blob"

	"github.com/babizoo/babizoo/internal/base/parallel"
)

// Requests is how many small operations are worth having under way at once, where each waits for a network.
const Requests = 16

// largestCopy is the most that S3 copies in one request.
const largestCopy = 5 << 30

// remote is the Store of buckets. A folder there is only the start that some keys have in common.
type remote struct{}

func prefixOf(key string) string { return strings.TrimPrefix(key+"/", "/") }

func (remote) Stat(ctx context.Context, name string) (Info, error) {
	bucket, key, err := openBucket(ctx, name)
	if err != nil {
		return Info{}, err
	}
	info, missing := Info{Name: path.Base(name)}, error(nil)
	if key != "" {
		a, err := bucket.Attributes(ctx, key)
		if missing = failure("stat", name, err); err == nil {
			info.Size, info.Stamp = a.Size, fmt.Sprint(a.Size, a.ETag)
		}
		if info.Size > 0 || err != nil && !errors.Is(missing, fs.ErrNotExist) { // an empty object may stand for a folder
			return info, missing
		}
	}
	below, _, err := bucket.ListPage(ctx, blob.FirstPageToken, 1, &blob.ListOptions{Prefix: prefixOf(key)})
	if err != nil {
		return Info{}, failure("list", name, err)
	}
	if info.Folder = key == "" || len(below) > 0; info.Folder {
		return info, nil
	}
	return info, missing
}

// list returns what is below a folder, through all the pages that it takes.
func list(ctx context.Context, folder, delimiter string) (bucket *blob.Bucket, objects []*blob.ListObject, err error) {
	bucket, key, err := openBucket(ctx, folder)
	if err != nil {
		return nil, nil, err
	}
	for pages := bucket.List(&blob.ListOptions{Prefix: prefixOf(key), Delimiter: delimiter}); ; {
		object, err := pages.Next(ctx)
		if err == io.EOF { //nolint:errorlint // a dropped connection wraps it too
			return bucket, objects, nil
		} else if err != nil {
			return nil, nil, failure("list", folder, err)
		}
		objects = append(objects, object)
	}
}

func (remote) List(ctx context.Context, folder string) (infos []Info, _ error) {
	_, objects, err := list(ctx, folder, "/")
	_, key := cutBucket(folder)
	for _, object := range objects {
		if object.Key == prefixOf(key) { // a console's mark for an empty folder
			continue
		}
		name := strings.TrimSuffix(strings.TrimPrefix(object.Key, prefixOf(key)), "/")
		if !fs.ValidPath(name) || name == "." { // no path leads there
			infos = append(infos, Info{Name: fmt.Sprintf("%q", name), Special: true})
		} else {
			infos = append(infos, Info{Name: name, Size: object.Size, Folder: object.IsDir})
		}
	}
	// A folder sorts by its name without the slash, and hides an empty object of that name.
	slices.SortStableFunc(infos, func(a, b Info) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(infos, func(a, b Info) bool { return a.Name == b.Name }), err
}

func (remote) Create(ctx context.Context, name string, _ bool) (Writer, error) {
	bucket, key, err := openBucket(ctx, name)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	w, err := bucket.NewWriter(ctx, key, &blob.WriterOptions{ContentType: "application/octet-stream", MaxConcurrency: 2})
	if err != nil {
		cancel()
		return nil, failure("write", name, err)
	}
	return &upload{to: w, name: name, cancel: cancel}, nil
}

type upload struct {
	to     *blob.Writer
	name   string
	cancel context.CancelFunc
	closed bool
}

func (u *upload) Write(p []byte) (int, error) {
	n, err := u.to.Write(p)
	return n, failure("write", u.name, err)
}

func (u *upload) Commit() error {
	defer u.cancel()
	u.closed = true
	return failure("write", u.name, u.to.Close())
}

func (u *upload) Abort() {
	if u.cancel(); !u.closed {
		_ = u.Commit() // which fails now, and leaves no object
	}
}

func (r remote) Move(ctx context.Context, from, to string) error {
	bucket, fromKey, err := openBucket(ctx, from)
	if err != nil {
		return err
	}
	a, err := bucket.Attributes(ctx, fromKey)
	if err != nil {
		return failure("move", from, err)
	}
	if _, toKey := cutBucket(to); a.Size < largestCopy {
		err = failure("write", to, bucket.Copy(ctx, toKey, fromKey, nil))
	} else {
		err = Put(ctx, r, to, true, func(out io.Writer) error { return failure("read", from, bucket.Download(ctx, fromKey, out, nil)) })
	}
	if err != nil {
		return err
	}
	return r.Delete(ctx, from)
}

func (remote) Delete(ctx context.Context, name string) error {
	bucket, key, err := openBucket(ctx, name)
	if err != nil || key == "" {
		return err
	}
	return remove(ctx, bucket, key, name)
}

func remove(ctx context.Context, bucket *blob.Bucket, key, name string) error {
	if err := failure("delete", name, bucket.Delete(ctx, key)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (r remote) DeleteAll(ctx context.Context, folder string) error {
	bucket, objects, err := list(ctx, folder, "")
	if err == nil {
		err = parallel.Each(ctx, Requests, objects, func(ctx context.Context, object *blob.ListObject) error {
			return remove(ctx, bucket, object.Key, folder)
		})
	}
	if err != nil {
		return err
	}
	return r.Delete(ctx, folder)
}

func (remote) Sync(context.Context, string) error { return nil }

// Lock keeps nobody out: a bucket has no lock that ends with a process, and one that did not would stop
// the run after a crash. It does find out early whether writing is allowed.
func (r remote) Lock(ctx context.Context, name string) (io.Closer, error) {
	return io.NopCloser(nil), WriteFile(ctx, r, name, []byte("\n"))
}

func (remote) Resolve(name string) (absolute, target string) {
	target = Join(name)
	return target[strings.Index(target, ":/")+2:], target
}
