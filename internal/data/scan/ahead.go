package scan

import "io"

const (
	readAheadBuffers     = 8
	readAheadBufferBytes = 64 << 10
)

// readAhead reads from another reader in a goroutine of its own, so that reading and hashing a file go on while it
// is being scanned.
//
// The buffers go round between the two channels. Each channel has room for all of them, so a send never blocks.
type readAhead struct {
	filled chan readResult
	free   chan []byte
	done   chan struct{} // closed when the goroutine has ended

	current readResult
	offset  int // how much of current.data has been returned
}

type readResult struct {
	data []byte
	err  error
}

// newReadAhead starts reading from in. Call stop before in is used again.
func newReadAhead(in io.Reader) *readAhead {
	r := &readAhead{
		filled: make(chan readResult, readAheadBuffers),
		free:   make(chan []byte, readAheadBuffers),
		done:   make(chan struct{}),
	}
	for range readAheadBuffers {
		r.free <- nil // allocated on first use, since a small file does not need them all
	}
	go r.run(in)
	return r
}

func (r *readAhead) run(in io.Reader) {
	defer close(r.done)
	for buffer := range r.free {
		if buffer == nil {
			buffer = make([]byte, readAheadBufferBytes)
		}
		n, err := in.Read(buffer[:readAheadBufferBytes])
		r.filled <- readResult{data: buffer[:n], err: err}
		if err != nil {
			return
		}
	}
}

// Read implements io.Reader.
func (r *readAhead) Read(p []byte) (int, error) {
	for r.offset == len(r.current.data) {
		if r.current.err != nil {
			return 0, r.current.err
		}
		if r.current.data != nil {
			r.free <- r.current.data
		}
		r.current = <-r.filled
		r.offset = 0
	}
	n := copy(p, r.current.data[r.offset:])
	r.offset += n
	return n, nil
}

// stop waits until the goroutine has ended.
func (r *readAhead) stop() {
	close(r.free)
	<-r.done
}
