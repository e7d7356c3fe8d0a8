package adaptertest_test

import (
	"testing"
	"testing/fstest"

	"github.com/babizoo/babizoo/adapters/adaptertest"
	"github.com/babizoo/babizoo/adapters/babi"
)

// A test of an adapter is one call. The sample is usually a folder, given as os.DirFS("testdata").
func ExampleRun() {
	testConformance := func(t *testing.T) {
		sample := fstest.MapFS{
			"qa1_train.txt": {Data: []byte("1 Ilse went to the mill.\n2 Where is Ilse?\tmill\t1\n")},
		}
		adaptertest.Run(t, babi.New(), sample)
	}
	_ = testConformance // in a test file, this would be func TestConformance(t *testing.T)
}
