package mixture

import "sync"

// progress reports how many bytes of the shards have been read. It is safe for concurrent use.
type progress struct {
	// report may be nil.
	report func(done, total int64)
	total  int64

	mutex sync.Mutex
	done  int64
}

// newProgress starts some passes over the sources' shards.
func (m *mixer) newProgress(passes int64) *progress {
	p := &progress{report: m.options.Progress}
	for _, s := range m.sourceShards {
		p.total += passes * s.Bytes
	}
	return p
}

// newPlanningProgress starts all the reading that the plan needs.
func (m *mixer) newPlanningProgress() *progress {
	passes := int64(1)
	if m.recipe.Dedup && m.recipe.isLoose() {
		passes++
	}
	if m.recipe.Validation > 0 {
		passes += 2
	}
	p := m.newProgress(passes)
	for _, s := range m.heldOutShards {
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
