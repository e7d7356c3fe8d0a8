// Package download fetches a dataset's archives. It tries the mirrors in order, resumes and retries
// broken transfers, and keeps only what has the right checksum.
package download

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/data/input"
	"github.com/babizoo/babizoo/internal/data/publish"
	"github.com/babizoo/babizoo/unified"
)

// Client downloads into one folder.
type Client struct {
	Folder string
	// Mirrors are base URLs to use in place of the public links.
	Mirrors []string
	// Retries is how often a link is tried again after a failure that brought no new bytes.
	Retries int
	// Pause is the wait before the first retry. It doubles with each.
	Pause time.Duration
	// Stall is how long a server may send nothing.
	Stall    time.Duration
	Progress func(done, total int64) // total is 0 if the server does not tell
	Warn     func(message string)
}

// link is a URL with the checksums that are right for it.
type link struct {
	url  string
	sums []string
}

func (c *Client) links(archive adapters.Archive) (links []link, sums []string, err error) {
	names := []string{archive.File}
	for _, mirror := range archive.Mirrors {
		links, sums = append(links, link{mirror.URL, []string{mirror.SHA256}}), append(sums, mirror.SHA256)
		if parsed, err := url.Parse(mirror.URL); err == nil && !slices.Contains(names, path.Base(parsed.Path)) {
			names = append(names, path.Base(parsed.Path))
		}
	}
	if len(c.Mirrors) > 0 {
		links = nil
	}
	for _, mirror := range c.Mirrors {
		base, err := url.Parse(mirror)
		if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
			return nil, nil, fault.Usagef("--mirror %q is not an http or https URL", mirror)
		}
		for _, name := range names { // someone's mirror may hold any of the packings, under its own name
			links = append(links, link{base.JoinPath(name).String(), sums})
		}
	}
	return links, sums, nil
}

// Fetch makes sure that the folder holds the archive, and returns its path.
func (c *Client) Fetch(ctx context.Context, archive adapters.Archive) (string, error) {
	links, sums, err := c.links(archive)
	if err != nil {
		return "", err
	}
	name := filepath.Join(c.Folder, archive.File)
	switch sum, _, err := checksum(name); {
	case err == nil && slices.Contains(sums, sum):
		return name, nil
	case err == nil:
		return "", fault.Usagef("%s is there already, and has none of the dataset's checksums; move it away, or choose another folder", name)
	case !errors.Is(err, fs.ErrNotExist):
		return "", err
	}
	if err := os.MkdirAll(c.Folder, 0o777); err != nil {
		return "", err
	}
	var wrongBytes error
	for _, l := range links {
		err := c.fetchFrom(ctx, l, name+".part")
		if err == nil {
			return name, os.Rename(name+".part", name)
		}
		if _, ofDisk := errors.AsType[*fs.PathError](err); ofDisk || ctx.Err() != nil {
			return "", cmp.Or(ctx.Err(), err)
		}
		if finding, ok := errors.AsType[*unified.Finding](err); ok {
			finding.File, wrongBytes = redacted(l.url), finding
			err = errors.New(finding.Message)
		}
		c.Warn(fmt.Sprintf("%s: %v", redacted(l.url), err))
	}
	return "", errors.Join(wrongBytes, fmt.Errorf("no mirror gave %s; --mirror URL names another", archive.File))
}

func redacted(link string) string {
	if parsed, err := url.Parse(link); err == nil {
		return parsed.Redacted()
	}
	return link
}

// checksum also returns the file's first bytes.
func checksum(name string) (sum string, head []byte, err error) {
	file, err := os.Open(name)
	if err != nil {
		return "", nil, err
	}
	defer file.Close()
	hash := publish.NewChecksum()
	if head, err = io.ReadAll(io.TeeReader(io.LimitReader(file, 1024), hash)); err == nil {
		_, err = io.Copy(hash, file)
	}
	return hash.Hex(), head, err
}

func sizeOf(name string) int64 {
	if info, err := os.Stat(name); err == nil {
		return info.Size()
	}
	return 0
}

// fetchFrom completes the partial file from one link, and checks it.
func (c *Client) fetchFrom(ctx context.Context, l link, partial string) error {
	inherited := sizeOf(partial) > 0
	if err := c.complete(ctx, l.url, partial); err != nil {
		return err
	}
	sum, head, err := checksum(partial)
	if err != nil || slices.Contains(l.sums, sum) {
		return err
	}
	if err := os.Remove(partial); err != nil {
		return err
	}
	if inherited { // its start may have been of another mirror's packing
		return c.fetchFrom(ctx, l, partial)
	}
	if what, failedDownload := input.Impostor(head); failedDownload {
		return unified.Errorf(0, "checksum", "the server sent %s", what)
	}
	return unified.Errorf(0, "checksum", "the download's SHA-256 is %s, but must be %s", sum, strings.Join(slices.Compact(slices.Clone(l.sums)), " or "))
}

// refusal is an answer that asking again will not change.
type refusal struct{ error }

func (c *Client) complete(ctx context.Context, link, partial string) error {
	for failures, most := 0, sizeOf(partial); ; {
		err := c.transfer(ctx, link, partial)
		_, refused := errors.AsType[refusal](err)
		_, ofDisk := errors.AsType[*fs.PathError](err)
		if size := sizeOf(partial); size > most {
			failures, most = 0, size
		}
		if err == nil || refused || ofDisk || failures == c.Retries || ctx.Err() != nil {
			return err
		}
		c.Warn(fmt.Sprintf("%s: %v; trying again", redacted(link), err))
		select {
		case <-time.After(c.Pause << min(failures, 6)):
			failures++
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// transfer asks once for what the partial file lacks.
func (c *Client) transfer(ctx context.Context, link, partial string) (err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(c.Stall, func() { cancel(fmt.Errorf("the server sent nothing for %v", c.Stall)) })
	defer watchdog.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, link, nil)
	if err != nil {
		return refusal{err}
	}
	// Left to itself, the client would unpack a .tar.gz that is served with Content-Encoding: gzip.
	request.Header.Set("Accept-Encoding", "identity")
	have := sizeOf(partial)
	if have > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", have))
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return cmp.Or(context.Cause(ctx), errors.Unwrap(err))
	}
	defer response.Body.Close()
	mode := os.O_APPEND
	switch status := response.StatusCode; {
	case status == http.StatusOK:
		mode, have = os.O_TRUNC, 0
	case status == http.StatusPartialContent:
	case status == http.StatusRequestedRangeNotSatisfiable && have > 0: // nothing is missing
		return nil
	case status >= http.StatusInternalServerError || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout:
		return errors.New(response.Status)
	default:
		return refusal{errors.New(response.Status)}
	}
	file, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE|mode, 0o666)
	if err != nil {
		return err
	}
	total := int64(0)
	if response.ContentLength >= 0 {
		total = have + response.ContentLength
	}
	_, err = io.Copy(io.MultiWriter(file, watcher(func(n int) {
		watchdog.Reset(c.Stall)
		have += int64(n)
		c.Progress(have, total)
	})), response.Body)
	if err != nil {
		err = cmp.Or(context.Cause(ctx), err)
	}
	return cmp.Or(err, file.Sync(), file.Close())
}

// watcher is a writer that only tells how much it was given.
type watcher func(n int)

func (w watcher) Write(p []byte) (int, error) {
	w(len(p))
	return len(p), nil
}
