package parallel

import (
	"math"
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// What a job needs of memory, at most. docs/performance.md has the measurements.
const (
	baseBytes   = 300 << 20
	workerBytes = 250 << 20
)

// ContainerMemory returns the bytes that this process's control group may use, or math.MaxInt64 if it has no limit.
var ContainerMemory = sync.OnceValue(func() int64 {
	limit, err := memlimit.FromCgroup()
	if err != nil {
		return math.MaxInt64
	}
	return int64(min(limit, math.MaxInt64))
})

// Workers returns how many goroutines Map and Stream use when they are given this number.
func Workers(given int) int {
	if given <= 0 {
		return defaultWorkers()
	}
	return given
}

// defaultWorkers respects the limits of a container, and GOMEMLIMIT. GOMAXPROCS follows the limit on CPUs by itself.
func defaultWorkers() int {
	goLimit := debug.SetMemoryLimit(-1) // a negative number only asks
	return workersWithin(runtime.GOMAXPROCS(0), min(ContainerMemory(), goLimit))
}

// workersWithin returns one worker for each CPU, or as many as fit in memory, but at least one.
func workersWithin(cpus int, memoryBytes int64) int {
	fitting := (memoryBytes - baseBytes) / workerBytes
	return int(max(1, min(int64(cpus), fitting)))
}
