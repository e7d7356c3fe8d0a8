package table

import (
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// randomLevels returns levels, and as indices the width bits that start at bit shift of each.
func randomLevels(count, shift, width int) ([]level, []uint32) {
	random := rand.New(rand.NewPCG(uint64(count), uint64(width)))
	levels := make([]level, count)
	indices := make([]uint32, count)
	for i := range count {
		levels[i] = level(random.Uint32())
		indices[i] = uint32(levels[i]) >> shift % (1 << width)
	}
	return levels, indices
}

func TestIndexRun(t *testing.T) {
	tests := []struct {
		name    string
		indices []uint32
		width   int
		want    []byte
	}{
		{
			name:    "the example in Parquet's specification",
			indices: []uint32{0, 1, 2, 3, 4, 5, 6, 7},
			width:   3,
			want:    []byte{1<<1 | packedRun, 0b10001000, 0b11000110, 0b11111010},
		},
		{name: "a short group", indices: []uint32{1, 2}, width: 2, want: []byte{1<<1 | packedRun, 0b1001, 0}},
		{name: "one value", indices: []uint32{258, 258, 258}, width: 16, want: []byte{3 << 1, 2, 1}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if diff := cmp.Diff(test.want, appendIndexRun(nil, test.indices, test.width)); diff != "" {
				t.Errorf("bytes (-want +got):\n%s", diff)
			}
		})
	}
}

func TestLevelsAreEncodedAsIndicesAre(t *testing.T) {
	for _, shift := range []int{0, repBits} {
		for width := 1; width <= defBits; width++ {
			for count := 1; count <= 3*groupValues; count++ {
				levels, indices := randomLevels(count, shift, width)
				want := appendIndexRun(nil, indices, width)
				got := appendLevelRun(nil, levels, shift, width)
				if diff := cmp.Diff(want, got); diff != "" {
					t.Fatalf("%d levels, shift %d, width %d (-want +got):\n%s", count, shift, width, diff)
				}
			}
		}
	}
}

func BenchmarkHybrid(b *testing.B) {
	const width = 2
	levels, indices := randomLevels(10_000, repBits, width)
	var buffer []byte
	b.Run("a group at a time", func(b *testing.B) {
		for b.Loop() {
			buffer = appendLevelRun(buffer[:0], levels, repBits, width)
		}
	})
	b.Run("a value at a time", func(b *testing.B) {
		for b.Loop() {
			buffer = appendIndexRun(buffer[:0], indices, width)
		}
	})
}
