// Package progress sums the progress of concurrent workers.
package progress

import "sync"

// Meter counts bytes of input. It is safe for concurrent use, and a nil Meter does nothing.
type Meter struct {
	mutex  sync.Mutex
	done   int64
	total  int64
	report func(done, total int64)
}

// NewMeter returns a Meter that calls report after each change, from one goroutine at a time.
// If report is nil, so is the Meter.
func NewMeter(report func(done, total int64)) *Meter {
	if report == nil {
		return nil
	}
	return &Meter{report: report}
}

// Start begins a phase of the given size, with nothing done. A total of 0 means that it is not known yet.
func (m *Meter) Start(total int64) {
	if m == nil {
		return
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.done = 0
	m.total = total
	m.report(m.done, m.total)
}

// Add counts more bytes as done.
func (m *Meter) Add(bytes int64) {
	if m == nil {
		return
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.done += bytes
	m.report(m.done, m.total)
}
