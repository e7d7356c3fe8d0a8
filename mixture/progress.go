package mixture

import "sync"

// progress reports how many bytes one pass over the shards has read. It is safe for concurrent use.
type progress struct {
	// report may be nil.
	report func(done, total int64)
	total  int64

	mutex sync.Mutex
	done  int64
}

// newProgress starts a pass over the sources' shards, and over any others that are given.
func (m *mixer) newProgress(others ...shard) *progress {
	p := &progress{report: m.options.Progress}
	for _, s := range m.sourceShards {
		p.total += s.Bytes
	}
	for _, s := range others {
		p.total += s.Bytes
	}
	return p
}

func (p *progress) add(bytes int64) {
	p.mutex.Lock()
	defer p.mutex.Unlock()

	p.done += bytes
	if p.report != nil {
		p.report(p.done, p.total)
	}
}
