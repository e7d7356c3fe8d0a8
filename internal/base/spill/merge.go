package spill

import (
	"container/heap"
	"context"
	"errors"
	"io"
)

// cancelCheckInterval is how many entries are merged between two looks at the context.
const cancelCheckInterval = 1024

// mergeRuns visits the entries of all the runs in order. No run may be empty.
func mergeRuns(ctx context.Context, file *tempFile, runs []byteRange, visit visitFunc) error {
	var readers readerHeap
	for _, run := range runs {
		reader := newRunReader(file, run)
		if err := reader.readHeader(); err != nil {
			return err
		}
		heap.Push(&readers, reader)
	}

	var buffer []byte
	for count := 0; len(readers) > 0; count++ {
		if count%cancelCheckInterval == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		first := readers[0]
		value, err := first.readValue(buffer)
		if err != nil {
			return err
		}
		if err := visit(first.key, value); err != nil {
			return err
		}
		if err := readers.advanceFirst(); err != nil {
			return err
		}
		buffer = value
	}
	return nil
}

// readerHeap is a heap.Interface that puts the reader with the lowest key first.
type readerHeap []*runReader

// advanceFirst moves the first reader to its next entry, or removes it if it has none.
func (h *readerHeap) advanceFirst() error {
	switch err := (*h)[0].readHeader(); {
	case err == nil:
		heap.Fix(h, 0)
	case errors.Is(err, io.EOF):
		heap.Pop(h)
	default:
		return err
	}
	return nil
}

func (h readerHeap) Len() int { return len(h) }

func (h readerHeap) Less(i, j int) bool { return h[i].key.compare(&h[j].key) < 0 }

func (h readerHeap) Swap(i, j int) { h[i], h[j] = h[j], h[i] }

func (h *readerHeap) Push(reader any) { *h = append(*h, reader.(*runReader)) }

func (h *readerHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
