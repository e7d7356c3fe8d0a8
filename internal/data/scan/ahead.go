package scan

import "io"

// readAhead returns a reader of in that another goroutine keeps ahead, so that reading and hashing a file
// go on beside its scan. Call stop before in is used again.
func readAhead(in io.Reader) (_ io.Reader, stop func()) {
	const buffers = 3
	a := &ahead{full: make(chan filled, buffers), free: make(chan []byte, buffers)}
	done := make(chan struct{})
	go func() {
		defer close(done)
		for made := 0; ; made++ {
			var buffer []byte
			if made < buffers {
				buffer = make([]byte, chunkBytes)
			} else if buffer = <-a.free; buffer == nil {
				return
			}
			n, err := in.Read(buffer[:chunkBytes])
			if a.full <- (filled{buffer[:n], err}); err != nil {
				return
			}
		}
	}()
	return a, func() {
		close(a.free)
		<-done
	}
}

type filled struct {
	data []byte
	err  error
}

type ahead struct {
	full  chan filled
	free  chan []byte
	now   filled
	taken int
}

func (a *ahead) Read(p []byte) (int, error) {
	for a.taken == len(a.now.data) {
		if a.now.err != nil {
			return 0, a.now.err
		}
		if a.now.data != nil {
			a.free <- a.now.data
		}
		a.now, a.taken = <-a.full, 0
	}
	n := copy(p, a.now.data[a.taken:])
	a.taken += n
	return n, nil
}
