package store

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"strings"
	"time"

	"gocloud.dev/blob"

	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/base/store/guard"
)

// Requests is how many small operations, such as deletions, a caller should run at once. In a bucket each of them
// spends its time waiting for the network, so the number does not depend on the CPUs.
const Requests = 16

const (
	// maxCopyBytes is the most that S3 copies in one request.
	maxCopyBytes = 5 << 30
	// minCopySpeed is the bytes a second that a server is expected to copy, at least.
	minCopySpeed = 10 << 20

	// uploadConcurrency is how many chunks of one file are sent at once. Each is held in memory meanwhile.
	uploadConcurrency = 2

	contentType = "application/octet-stream"
)

// remote is the Store of buckets. A bucket has no real folders: the folder a/b exists if a key starts with "a/b/".
type remote struct{}

// Create ignores durable, since an object is durable as soon as it exists.
func (remote) Create(ctx context.Context, name string, _ bool) (Writer, error) {
	o, err := locate(ctx, name)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	options := &blob.WriterOptions{ContentType: contentType, MaxConcurrency: uploadConcurrency}
	writer, err := o.NewWriter(ctx, o.key, options)
	if err != nil {
		cancel()
		return nil, o.fail("write", err)
	}
	return &upload{writer: writer, object: o, cancel: cancel}, nil
}

// upload is the Writer of an object.
type upload struct {
	writer *blob.Writer
	object object
	cancel context.CancelFunc // of the writer's context
	closed bool
}

func (u *upload) Write(p []byte) (int, error) {
	n, err := u.writer.Write(p)
	return n, u.object.fail("write", err)
}

func (u *upload) Commit() error {
	defer u.cancel()
	u.closed = true
	return u.object.fail("write", u.writer.Close())
}

func (u *upload) Abort() {
	if u.closed {
		return
	}
	u.closed = true
	// A blob.Writer is aborted by closing it with its context cancelled. Close then fails, and leaves no object.
	u.cancel()
	_ = u.writer.Close()
}

// Move copies and then deletes, since a bucket cannot rename. Both names must be in the same bucket.
func (r remote) Move(ctx context.Context, from, to string) error {
	source, err := locate(ctx, from)
	if err != nil {
		return err
	}
	target, err := locate(ctx, to)
	if err != nil {
		return err
	}
	if err := r.copyObject(ctx, source, target); err != nil {
		return err
	}
	return source.delete(ctx)
}

func (r remote) copyObject(ctx context.Context, source, target object) error {
	attributes, err := source.Attributes(ctx, source.key)
	if err != nil {
		return source.failOrMissing(ctx, "move", err)
	}
	if attributes.Size >= maxCopyBytes {
		return Put(ctx, r, target.name, true, func(out io.Writer) error { return CopyTo(ctx, r, out, source.name) })
	}

	copyTime := time.Duration(attributes.Size/minCopySpeed) * time.Second
	return target.fail("write", target.Copy(guard.WithPatience(ctx, copyTime), target.key, source.key, nil))
}

// CheckMove has nothing to find: a bucket is one disk, and its folders need not exist.
func (remote) CheckMove(context.Context, string, string) error {
	return nil
}

func (remote) Delete(ctx context.Context, name string) error {
	o, err := locate(ctx, name)
	if err != nil {
		return err
	}
	return o.delete(ctx)
}

// delete deletes the object if it exists.
func (o object) delete(ctx context.Context) error {
	err := o.failOrMissing(ctx, "delete", o.Delete(ctx, o.key))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// DeleteIfEmpty has nothing to do, since a folder ends with its last object.
func (remote) DeleteIfEmpty(context.Context, string) error {
	return nil
}

func (remote) DeleteAll(ctx context.Context, folder string) error {
	o, err := locate(ctx, folder)
	if err != nil {
		return err
	}
	entries, err := o.list(ctx, &blob.ListOptions{Prefix: o.folderPrefix()})
	if err != nil {
		return err
	}
	return parallel.Each(ctx, Requests, entries, func(ctx context.Context, entry *blob.ListObject) error {
		return o.withKey(entry.Key).delete(ctx)
	})
}

// withKey returns another place in the same bucket.
func (o object) withKey(key string) object {
	bucketURL, _ := splitURL(o.name)
	return object{bucket: o.bucket, key: key, name: bucketURL + "/" + key}
}

func (remote) Sync(context.Context, string) error {
	return nil
}

// Resolve returns /bucket/key as the absolute form, so that callers can take it apart like a local path.
func (remote) Resolve(name string) (absolute, target string) {
	target = Join(name)
	_, absolute, _ = strings.Cut(target, ":/")
	return absolute, target
}
