package store

import (
	"context"
	"errors"
	"io"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"gocloud.dev/blob"

	"github.com/babizoo/babizoo/internal/base/store/guard"
)

const (
	// A request is slow to start, so it asks for at least minWindow bytes. While a file is read in order, each window
	// is windowGrowth times as large as the last, up to maxWindow.
	minWindow    = 128 << 10
	maxWindow    = 8 << 20
	windowGrowth = 4

	// bodyTimeout is how long an answer's body may take before the rest is asked for again. Google's SDK would reopen
	// a broken one without end.
	bodyTimeout = 2 * time.Minute
)

// rangeReader reads an object by range requests. It keeps the bytes of the last request, which are called the window.
type rangeReader struct {
	ctx    context.Context
	object object
	// version comes from the first response, and each later one must agree.
	version *version

	readOffset int64 // where Read goes on
	end        int64 // no byte from here on is requested

	mutex       sync.Mutex // guards the window, since ReadAt may be called concurrently
	window      []byte
	windowStart int64
}

// version tells one content of an object from the next.
type version struct {
	size     int64
	modified int64 // in Unix seconds
	etag     string
}

func versionOf(body *blob.Reader) version {
	v := version{size: body.Size(), modified: body.ModTime().Unix()}
	var fromS3 s3.GetObjectOutput
	if body.As(&fromS3) {
		v.etag = aws.ToString(fromS3.ETag)
		v.size = sizeInS3Answer(fromS3)
	}
	return v
}

// sizeInS3Answer returns the object's size, or -1 if the answer does not tell. gocloud would then take the length of
// the answer, or 0, and the rest of the object would go unread.
func sizeInS3Answer(answer s3.GetObjectOutput) int64 {
	if answer.ContentRange == nil && answer.ContentLength != nil {
		return *answer.ContentLength
	}
	_, total, _ := strings.Cut(aws.ToString(answer.ContentRange), "/")
	size, err := strconv.ParseInt(total, 10, 64)
	if err != nil {
		return -1
	}
	return size
}

func (remote) Open(ctx context.Context, name string) (Reader, error) {
	return openObject(ctx, name, 0, minWindow, math.MaxInt64)
}

func (remote) OpenRange(ctx context.Context, name string, offset, length int64) (io.ReadCloser, error) {
	r, err := openObject(ctx, name, offset, min(length, maxWindow), offset+length)
	if err != nil {
		return nil, err
	}
	return newSection(r, offset, length), nil
}

// openObject makes the first request, for the window at start.
func openObject(ctx context.Context, name string, start, window, end int64) (Reader, error) {
	o, err := locate(ctx, name)
	if err != nil {
		return nil, err
	}
	r := &rangeReader{ctx: ctx, object: o, end: end}
	if err := r.fillWindow(start, window); err != nil {
		return nil, err
	}
	return r, nil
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
		if position < 0 || position >= r.version.size {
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
	return min(max(size, minWindow), maxWindow, r.end-position)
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
			return r.object.failOrMissing(r.ctx, "read", err)
		}
		if len(r.window) > held {
			continue
		}

		emptyAttempts++
		if emptyAttempts >= r.object.attempts {
			return pathError("read", r.object.name, errors.New("the connection drops again and again: "+err.Error()))
		}
		if err := guard.Pause(r.ctx, emptyAttempts); err != nil {
			return err
		}
	}
}

// appendRange makes one request, and appends to the window all that arrives. If it fails, dropped tells whether the
// connection was lost, so that another request may succeed.
func (r *rangeReader) appendRange(start, length int64) (dropped bool, err error) {
	ctx, cancel := context.WithCancel(r.ctx)
	defer cancel()
	body, err := r.object.NewRangeReader(ctx, r.object.key, start, length, nil)
	if r.version == nil && answerIn(err).status == http.StatusRequestedRangeNotSatisfiable {
		r.version = new(version) // The object ends before the range starts, so all reads are at its end.
		return false, nil
	}
	if err != nil {
		return false, err
	}
	defer func() { _ = body.Close() }() // it was only read
	defer time.AfterFunc(bodyTimeout, cancel).Stop()

	if err := r.checkVersion(versionOf(body)); err != nil {
		return false, err
	}
	held := len(r.window)
	wanted := int(max(0, min(length, r.version.size-start)))
	r.window = slices.Grow(r.window, wanted)
	n, err := io.ReadFull(body, r.window[held:held+wanted])
	r.window = r.window[:held+n]
	return err != nil, err
}

func (r *rangeReader) checkVersion(got version) error {
	switch {
	case got.size < 0:
		return errors.New("the store does not say how large it is; it must support range requests")
	case r.version == nil:
		r.version = &got
	case got != *r.version:
		return errors.New("it changed while it was being read; run the command again")
	}
	return nil
}
