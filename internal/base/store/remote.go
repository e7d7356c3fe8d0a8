package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"gocloud.dev/blob"

	"github.com/babizoo/babizoo/internal/base/parallel"
)

// Requests is how many small operations, such as deletions, a caller should run at once. In a bucket each of them
// spends its time waiting for the network, so the number does not depend on the CPUs.
const Requests = 16

const (
	// maxCopyBytes is the most that S3 copies in one request.
	maxCopyBytes = 5 << 30

	// uploadConcurrency is how many chunks of one file are sent at once. Each is held in memory meanwhile.
	uploadConcurrency = 2
)

// remote is the Store of buckets. A bucket has no real folders: the folder a/b exists if a key starts with "a/b/".
type remote struct{}

// folderPrefix returns what all keys in a folder start with.
func folderPrefix(key string) string {
	return strings.TrimPrefix(key+"/", "/")
}

func (remote) Stat(ctx context.Context, name string) (Info, error) {
	bucket, key, err := bucketOf(ctx, name)
	if err != nil {
		return Info{}, err
	}

	info := Info{Name: path.Base(name)}
	var objectErr error
	isRoot := key == ""
	if !isRoot {
		info, objectErr = statObject(ctx, bucket, key, name)
		failed := objectErr != nil && !errors.Is(objectErr, fs.ErrNotExist)
		if failed || info.Size > 0 {
			return info, objectErr
		}
	}

	// There is no such object, or an empty one, which some tools write to mark a folder.
	firstPage, _, err := bucket.ListPage(ctx, blob.FirstPageToken, 1, &blob.ListOptions{Prefix: folderPrefix(key)})
	if err != nil {
		return Info{}, pathError("list", name, err)
	}
	if isRoot || len(firstPage) > 0 {
		info.Folder = true
		return info, nil
	}
	return info, objectErr
}

// statObject describes the object with exactly that key. The Info has its Name even if there is an error.
func statObject(ctx context.Context, bucket *blob.Bucket, key, name string) (Info, error) {
	info := Info{Name: path.Base(name)}
	attributes, err := bucket.Attributes(ctx, key)
	if err != nil {
		return info, pathError("stat", name, err)
	}
	info.Size = attributes.Size
	info.Stamp = fmt.Sprint(attributes.Size, attributes.ETag)
	return info, nil
}

func (remote) List(ctx context.Context, folder string) ([]Info, error) {
	bucket, key, err := bucketOf(ctx, folder)
	if err != nil {
		return nil, err
	}
	prefix := folderPrefix(key)
	objects, err := listObjects(ctx, bucket, &blob.ListOptions{Prefix: prefix, Delimiter: "/"})
	if err != nil {
		return nil, pathError("list", folder, err)
	}

	var infos []Info
	for _, object := range objects {
		isFolderMarker := object.Key == prefix // a web console writes one for a new folder
		if !isFolderMarker {
			infos = append(infos, entryInfo(object, prefix))
		}
	}

	// The bucket sorts a folder by its name with the slash, and a disk without it. If an object and a folder have the
	// same name, only the first of them is kept.
	slices.SortStableFunc(infos, func(a, b Info) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(infos, func(a, b Info) bool { return a.Name == b.Name }), nil
}

// entryInfo describes an entry of the folder whose keys start with prefix.
func entryInfo(object *blob.ListObject, prefix string) Info {
	name := strings.TrimSuffix(strings.TrimPrefix(object.Key, prefix), "/")
	// A key such as "a//b" or "a/../b" has a part that no path can name.
	if !fs.ValidPath(name) || name == "." {
		return Info{Name: strconv.Quote(name), Special: true}
	}
	return Info{Name: name, Size: object.Size, Folder: object.IsDir}
}

// listObjects returns all pages of a listing.
func listObjects(ctx context.Context, bucket *blob.Bucket, options *blob.ListOptions) ([]*blob.ListObject, error) {
	var objects []*blob.ListObject
	listing := bucket.List(options)
	for {
		object, err := listing.Next(ctx)
		if err == io.EOF { //nolint:errorlint // errors.Is would also match a dropped connection, which wraps io.EOF
			return objects, nil
		}
		if err != nil {
			return nil, err
		}
		objects = append(objects, object)
	}
}

// Create ignores durable, since an object is durable as soon as it exists.
func (remote) Create(ctx context.Context, name string, _ bool) (Writer, error) {
	bucket, key, err := bucketOf(ctx, name)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	options := &blob.WriterOptions{ContentType: "application/octet-stream", MaxConcurrency: uploadConcurrency}
	writer, err := bucket.NewWriter(ctx, key, options)
	if err != nil {
		cancel()
		return nil, pathError("write", name, err)
	}
	return &upload{writer: writer, name: name, cancel: cancel}, nil
}

// upload is the Writer of an object.
type upload struct {
	writer *blob.Writer
	name   string
	cancel context.CancelFunc // of the writer's context
	closed bool
}

func (u *upload) Write(p []byte) (int, error) {
	n, err := u.writer.Write(p)
	return n, pathError("write", u.name, err)
}

func (u *upload) Commit() error {
	defer u.cancel()
	u.closed = true
	return pathError("write", u.name, u.writer.Close())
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
	if err := r.copyObject(ctx, from, to); err != nil {
		return err
	}
	return r.Delete(ctx, from)
}

func (r remote) copyObject(ctx context.Context, from, to string) error {
	bucket, fromKey, err := bucketOf(ctx, from)
	if err != nil {
		return err
	}
	attributes, err := bucket.Attributes(ctx, fromKey)
	if err != nil {
		return pathError("move", from, err)
	}

	if attributes.Size < maxCopyBytes {
		_, toKey := splitURL(to)
		return pathError("write", to, bucket.Copy(ctx, toKey, fromKey, nil))
	}
	return Put(ctx, r, to, true, func(out io.Writer) error {
		return pathError("read", from, bucket.Download(ctx, fromKey, out, nil))
	})
}

func (remote) Delete(ctx context.Context, name string) error {
	bucket, key, err := bucketOf(ctx, name)
	if err != nil {
		return err
	}
	if key == "" { // the bucket itself
		return nil
	}
	return deleteObject(ctx, bucket, key, name)
}

// deleteObject deletes an object if it exists. name is for the error's message.
func deleteObject(ctx context.Context, bucket *blob.Bucket, key, name string) error {
	err := pathError("delete", name, bucket.Delete(ctx, key))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (r remote) DeleteAll(ctx context.Context, folder string) error {
	bucket, key, err := bucketOf(ctx, folder)
	if err != nil {
		return err
	}
	objects, err := listObjects(ctx, bucket, &blob.ListOptions{Prefix: folderPrefix(key)})
	if err != nil {
		return pathError("list", folder, err)
	}
	err = parallel.Each(ctx, Requests, objects, func(ctx context.Context, object *blob.ListObject) error {
		return deleteObject(ctx, bucket, object.Key, folder)
	})
	if err != nil {
		return err
	}
	return r.Delete(ctx, folder)
}

func (remote) Sync(context.Context, string) error {
	return nil
}

// Lock keeps nobody out. A bucket has no lock that ends with a process, and one that outlived a crash would block the
// next run. Lock still writes the file, so that a job without the right to write fails before it does any work.
func (r remote) Lock(ctx context.Context, name string) (io.Closer, error) {
	return io.NopCloser(nil), WriteFile(ctx, r, name, []byte("\n"))
}

// Resolve returns /bucket/key as the absolute form, so that callers can take it apart like a local path.
func (remote) Resolve(name string) (absolute, target string) {
	target = Join(name)
	_, absolute, _ = strings.Cut(target, ":/")
	return absolute, target
}
