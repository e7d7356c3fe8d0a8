package spill

import (
	"bytes"
	"testing"

	"github.com/minio/minlz"
)

func TestBlocksOfAnySizeComeBack(t *testing.T) {
	store := blockStore{folder: t.TempDir()}
	defer store.close()

	for _, size := range []int{1, 1000, minlz.MaxBlockSize, minlz.MaxBlockSize + 1} {
		block := bytes.Repeat([]byte("quay"), size)[:size]
		stored, err := store.write(block)
		if err != nil {
			t.Fatal(err)
		}

		got, err := store.appendBlock([]byte("before"), stored)
		if err != nil {
			t.Fatal(err)
		}
		if !bytes.Equal(got, append([]byte("before"), block...)) {
			t.Errorf("a block of %d bytes came back changed", size)
		}
	}
}
