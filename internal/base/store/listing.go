package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"gocloud.dev/blob"
)

// This file tells what there is in a bucket.

// pageSize is the most entries that S3 and GCS list in one answer.
const pageSize = 1000

// folderPrefix returns what all keys in the folder start with.
func (o object) folderPrefix() string {
	return strings.TrimPrefix(o.key+"/", "/")
}

// Stat describes the object of that name or else the folder. A slash at the name's end asks for the folder alone.
func (remote) Stat(ctx context.Context, name string) (Info, error) {
	o, err := locate(ctx, name)
	if err != nil {
		return Info{}, err
	}

	info := Info{Name: path.Base(name)}
	objectErr := pathError("stat", name, fs.ErrNotExist)
	isRoot := o.key == ""
	if !isRoot && !strings.HasSuffix(name, "/") {
		info, objectErr = o.stat(ctx)
		if info.Size > 0 {
			return info, nil
		}
	}
	isRefused := errors.Is(objectErr, fs.ErrPermission)
	if objectErr != nil && !isRefused && !errors.Is(objectErr, fs.ErrNotExist) {
		return Info{}, objectErr
	}

	// An empty object may be one that a tool has written to mark a folder.
	first, err := o.firstKey(ctx, o.folderPrefix())
	switch {
	case err != nil && objectErr == nil: // an empty object, and no right to list
		return info, nil
	case err != nil:
		return Info{}, err
	case isRoot || first != "":
		return Info{Name: info.Name, Folder: true}, nil
	case isRefused && !o.isListed(ctx):
		// Rights on team/c/* do not reach the name team/c itself, and that folder is empty.
		return Info{}, pathError("stat", name, fs.ErrNotExist)
	}
	return info, objectErr
}

// stat describes the object with exactly that key. The Info has its Name even if there is an error.
func (o object) stat(ctx context.Context) (Info, error) {
	info := Info{Name: path.Base(o.name)}
	attributes, err := o.Attributes(ctx, o.key)
	if err != nil {
		return info, o.fail("stat", err)
	}
	info.Size = attributes.Size
	info.Stamp = fmt.Sprint(attributes.Size, attributes.ETag)
	return info, nil
}

// isListed reports whether a listing shows the object.
func (o object) isListed(ctx context.Context) bool {
	first, err := o.firstKey(ctx, o.key)
	return err == nil && first == o.key
}

// failOrMissing is fail for a request about an object that may not exist. S3 refuses such a request, instead of saying
// that the object is missing, unless the caller may list the whole bucket.
func (o object) failOrMissing(ctx context.Context, op string, err error) error {
	err = o.fail(op, err)
	if !errors.Is(err, fs.ErrPermission) {
		return err
	}
	first, listErr := o.firstKey(ctx, o.key)
	if listErr == nil && first != o.key {
		return pathError(op, o.name, fs.ErrNotExist)
	}
	return err
}

func (remote) List(ctx context.Context, folder string) ([]Info, error) {
	o, err := locate(ctx, folder)
	if err != nil {
		return nil, err
	}
	prefix := o.folderPrefix()
	entries, err := o.list(ctx, &blob.ListOptions{Prefix: prefix, Delimiter: "/"})
	if err != nil {
		return nil, err
	}

	// Some tools mark the folder a/b by an empty object, named "a/b/" or "a/b".
	isMarker := map[string]bool{}
	for _, entry := range entries {
		if entry.IsDir {
			isMarker[strings.TrimSuffix(entry.Key, "/")] = true
		}
	}
	var infos []Info
	for _, entry := range entries {
		isEmptyMarker := !entry.IsDir && entry.Size == 0 && isMarker[entry.Key]
		if entry.Key != prefix && !isEmptyMarker {
			infos = append(infos, entryInfo(entry, prefix))
		}
	}

	// The bucket sorts a folder by its name with the slash, and a disk without it.
	slices.SortStableFunc(infos, func(a, b Info) int { return strings.Compare(a.Name, b.Name) })
	return infos, nil
}

// entryInfo describes an entry of the folder whose keys start with prefix.
func entryInfo(entry *blob.ListObject, prefix string) Info {
	name := strings.TrimSuffix(strings.TrimPrefix(entry.Key, prefix), "/")
	// A key such as "a//b" or "a/../b" has a part that no path can name.
	if !fs.ValidPath(name) || name == "." {
		return Info{Name: strconv.Quote(name), Special: true}
	}
	return Info{Name: name, Size: entry.Size, Folder: entry.IsDir}
}

// firstKey returns the first key that starts with prefix, or "" if there is none.
func (o object) firstKey(ctx context.Context, prefix string) (string, error) {
	first := ""
	err := o.eachPage(ctx, &blob.ListOptions{Prefix: prefix}, 1, func(page []*blob.ListObject) bool {
		if len(page) > 0 {
			first = page[0].Key
		}
		return first == ""
	})
	return first, err
}

// list returns all pages of a listing.
func (o object) list(ctx context.Context, options *blob.ListOptions) ([]*blob.ListObject, error) {
	var entries []*blob.ListObject
	err := o.eachPage(ctx, options, pageSize, func(page []*blob.ListObject) bool {
		entries = append(entries, page...)
		return true
	})
	return entries, err
}

// eachPage calls visit for the pages of a listing, until that returns false. It checks them, since what is listed gets
// read into a corpus, or deleted.
func (o object) eachPage(
	ctx context.Context, options *blob.ListOptions, size int, visit func([]*blob.ListObject) bool,
) error {
	usedTokens := map[string]bool{}
	for token := blob.FirstPageToken; len(token) > 0; {
		if usedTokens[string(token)] {
			return pathError("list", o.name, errors.New("the store lists the same page again and again"))
		}
		usedTokens[string(token)] = true

		page, next, err := o.ListPage(ctx, token, size, options)
		if err != nil {
			return o.failListing(err)
		}
		for _, entry := range page {
			if !strings.HasPrefix(entry.Key, options.Prefix) {
				return pathError("list", o.name, fmt.Errorf("the store lists %q, which is not in there", entry.Key))
			}
		}
		if !visit(page) {
			break
		}
		token = next
	}
	return nil
}

// failListing is fail for a listing. A missing folder gives an empty one, so what is not found must be the bucket.
func (o object) failListing(err error) error {
	err = o.fail("list", err)
	if errors.Is(err, fs.ErrNotExist) {
		return pathError("list", o.name, errors.New("there is no such bucket"))
	}
	return err
}
