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
	// A request asks for more than is wanted, and for four times as much again while the reading goes straight on.
	leastWindow, mostWindow = 128 << 10, 8 << 20
	// patience is how long a window may take before its connection counts as dropped.
	patience = 2 * time.Minute
)

// ranges reads an object through a window that range requests fill.
type ranges struct {
	ctx       context.Context
	bucket    *blob.Bucket
	name, key string
	size      int64
	modified  time.Time

	mutex  sync.Mutex
	window []byte
	from   int64 // of the window
	next   int64 // for Read
}

func (remote) Open(ctx context.Context, name string) (Reader, error) {
	bucket, key, err := openBucket(ctx, name)
	if err != nil {
		return nil, err
	}
	r := &ranges{ctx: ctx, bucket: bucket, name: name, key: key, size: -1}
	if err = r.fetch(0, leastWindow); err == nil {
		return r, nil
	}
	if !errors.Is(err, fs.ErrNotExist) { // an empty object has no range to give
		if a, statErr := bucket.Attributes(ctx, key); statErr == nil && a.Size == 0 {
			r.size = 0
			return r, nil
		}
	}
	return nil, err
}

// fetch fills the window. The SDK repeats a request that gets no answer; this goes on where one broke off.
func (r *ranges) fetch(from, length int64) error {
	r.from, r.window = from, r.window[:0]
	for failures := 0; ; {
		before := len(r.window)
		brokeOff, err := r.request(from+int64(before), length-int64(before))
		if !brokeOff || r.ctx.Err() != nil {
			return failure("read", r.name, err)
		}
		if len(r.window) == before {
			failures++
		}
		if failures == attempts {
			return failure("read", r.name, errors.New("the connection drops again and again: "+err.Error()))
		}
		time.Sleep(time.Duration(failures) * 200 * time.Millisecond)
	}
}

func (r *ranges) request(from, length int64) (brokeOff bool, _ error) {
	ctx, cancel := context.WithTimeout(r.ctx, patience)
	defer cancel()
	in, err := r.bucket.NewRangeReader(ctx, r.key, from, length, nil)
	if err != nil {
		return ctx.Err() != nil, err
	}
	defer func() { _ = in.Close() }() // it was only read
	if r.size < 0 {
		r.size, r.modified = in.Size(), in.ModTime()
	} else if in.Size() != r.size || !in.ModTime().Equal(r.modified) {
		return false, errors.New("it changed while it was being read; run the command again")
	}
	held, wanted := len(r.window), int(min(length, r.size-from))
	r.window = slices.Grow(r.window, wanted)
	n, err := io.ReadFull(in, r.window[held:held+wanted])
	r.window = r.window[:held+n]
	return err != nil, err
}

func (r *ranges) ReadAt(p []byte, offset int64) (n int, err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for n < len(p) && err == nil {
		at, end := offset+int64(n), r.from+int64(len(r.window))
		switch {
		case at >= r.size || at < 0:
			err = io.EOF
		case r.from <= at && at < end:
			n += copy(p[n:], r.window[at-r.from:])
		case at == end:
			err = r.fetch(at, min(max(4*int64(len(r.window)), leastWindow), mostWindow))
		default:
			err = r.fetch(at, min(max(int64(len(p)-n), leastWindow), mostWindow))
		}
	}
	return n, err
}

func (r *ranges) Read(p []byte) (int, error) {
	n, err := r.ReadAt(p, r.next)
	r.next += int64(n)
	return n, err
}

func (r *ranges) Close() error { return nil }
