package store

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"
	"sync"
	"time"

	"gocloud.dev/blob"
)

const (
	// A request is slow to start, so it asks for at least minWindow bytes. While a file is read in order, each window
	// is windowGrowth times as large as the last, up to maxWindow.
	minWindow    = 128 << 10
	maxWindow    = 8 << 20
	windowGrowth = 4

	// requestTimeout is how long a request may take before its connection counts as dropped.
	requestTimeout = 2 * time.Minute

	// retryPause is the wait before a dropped request is continued, for each attempt so far that brought no bytes.
	retryPause = 200 * time.Millisecond

	// unknownSize is an object's size before the first response.
	unknownSize = -1
)

// rangeReader reads an object by range requests. It keeps the bytes of the last request, which are called the window.
type rangeReader struct {
	ctx    context.Context
	bucket *blob.Bucket
	name   string
	key    string

	// These come from the first response, and each later one must agree.
	size     int64
	modified time.Time

	readOffset int64 // where Read goes on

	mutex       sync.Mutex // guards the window, since ReadAt may be called concurrently
	window      []byte
	windowStart int64
}

func (remote) Open(ctx context.Context, name string) (Reader, error) {
	bucket, key, err := bucketOf(ctx, name)
	if err != nil {
		return nil, err
	}
	r := &rangeReader{ctx: ctx, bucket: bucket, name: name, key: key, size: unknownSize}
	err = r.fillWindow(0, minWindow)
	if err == nil {
		return r, nil
	}

	// A server refuses every range of an empty object.
	if !errors.Is(err, fs.ErrNotExist) && isEmptyObject(ctx, bucket, key) {
		r.size = 0
		return r, nil
	}
	return nil, err
}

func isEmptyObject(ctx context.Context, bucket *blob.Bucket, key string) bool {
	attributes, err := bucket.Attributes(ctx, key)
	return err == nil && attributes.Size == 0
}

func (r *rangeReader) Read(p []byte) (int, error) {
	n, err := r.ReadAt(p, r.readOffset)
	r.readOffset += int64(n)
	return n, err
}

func (r *rangeReader) ReadAt(p []byte, offset int64) (int, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()

	n := 0
	for n < len(p) {
		position := offset + int64(n)
		if position < 0 || position >= r.size {
			return n, io.EOF
		}
		if r.windowStart <= position && position < r.windowEnd() {
			n += copy(p[n:], r.window[position-r.windowStart:])
			continue
		}
		if err := r.fillWindow(position, r.nextWindowSize(position, len(p)-n)); err != nil {
			return n, err
		}
	}
	return n, nil
}

func (r *rangeReader) Close() error {
	return nil
}

func (r *rangeReader) windowEnd() int64 {
	return r.windowStart + int64(len(r.window))
}

// nextWindowSize returns how many bytes to request for a read that wants some at position.
func (r *rangeReader) nextWindowSize(position int64, wanted int) int64 {
	size := int64(wanted)
	if position == r.windowEnd() {
		size = windowGrowth * int64(len(r.window))
	}
	return min(max(size, minWindow), maxWindow)
}

// fillWindow replaces the window with a range of the object. The SDK repeats a request that gets no response, but not
// one whose body breaks off. So fillWindow asks again for the rest.
func (r *rangeReader) fillWindow(start, length int64) error {
	r.windowStart = start
	r.window = r.window[:0]

	emptyAttempts := 0
	for {
		held := len(r.window)
		dropped, err := r.appendRange(r.windowEnd(), length-int64(held))
		if !dropped || r.ctx.Err() != nil {
			return pathError("read", r.name, err)
		}

		if len(r.window) == held {
			emptyAttempts++
		}
		if emptyAttempts == maxAttempts {
			// The cause is not wrapped, or pathError would replace the message with one for that cause.
			return pathError("read", r.name, errors.New("the connection drops again and again: "+err.Error()))
		}
		time.Sleep(time.Duration(emptyAttempts) * retryPause)
	}
}

// appendRange makes one request, and appends to the window all that arrives. If it fails, dropped tells whether the
// connection was lost, so that another request may succeed.
func (r *rangeReader) appendRange(start, length int64) (dropped bool, err error) {
	ctx, cancel := context.WithTimeout(r.ctx, requestTimeout)
	defer cancel()
	body, err := r.bucket.NewRangeReader(ctx, r.key, start, length, nil)
	if err != nil {
		return ctx.Err() != nil, err
	}
	defer func() { _ = body.Close() }() // it was only read

	if r.size == unknownSize {
		r.size = body.Size()
		r.modified = body.ModTime()
	}
	if body.Size() != r.size || !body.ModTime().Equal(r.modified) {
		return false, errors.New("it changed while it was being read; run the command again")
	}

	held := len(r.window)
	wanted := int(min(length, r.size-start))
	r.window = slices.Grow(r.window, wanted)
	n, err := io.ReadFull(body, r.window[held:held+wanted])
	r.window = r.window[:held+n]
	return err != nil, err
}
