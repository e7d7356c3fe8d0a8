package pipeline_test

import (
	"runtime/debug"
	"testing"
)

// TestMain has the garbage collector run less often. The tests run thousands of tiny jobs, which each allocate buffers
// meant for large files and keep nothing. At the default of 100, collecting those is a quarter of the tests' time.
func TestMain(m *testing.M) {
	const gcPercent = 400
	debug.SetGCPercent(gcPercent)
	m.Run()
}
