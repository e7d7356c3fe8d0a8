package parallel

import (
	"math"
	"runtime/debug"
	"testing"
)

func TestWorkersWithin(t *testing.T) {
	tests := []struct {
		name   string
		cpus   int
		memory int64
		want   int
	}{
		{"no limit", 64, math.MaxInt64, 64},
		{"a small container on a large machine", 64, baseBytes + 3*workerBytes, 3},
		{"less than one needs", 64, 64 << 20, 1},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := workersWithin(test.cpus, test.memory); got != test.want {
				t.Errorf("got %d, want %d", got, test.want)
			}
		})
	}
}

func TestTheDefaultRespectsTheLimitOfGo(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(baseBytes + workerBytes))
	if got := defaultWorkers(); got != 1 {
		t.Errorf("got %d workers, want 1", got)
	}
}
