package mixture

import (
	"context"

	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/data/loose"
	"github.com/babizoo/babizoo/unified"
)

// indexSources returns the index in which dedup looks for an example's earlier copies, and gives each sourceShard the
// number of its part in it.
func (m *mixer) indexSources(ctx context.Context, progress *progress) (*loose.Index, error) {
	// A shard that two sources select is no copy of itself.
	type file struct {
		corpus *openCorpus
		path   string
	}
	numbers := map[file]int{}
	var shards []shard
	for _, s := range m.sourceShards {
		key := file{corpus: s.corpus, path: s.Path}
		if _, isKnown := numbers[key]; isKnown {
			progress.add(s.Bytes)
		} else {
			numbers[key] = len(shards)
			shards = append(shards, s.shard)
		}
		s.part = numbers[key]
	}

	options := loose.Options{NeedsAnswer: true}
	parts, err := parallel.Map(ctx, m.options.Workers, shards, func(ctx context.Context, s shard) (*loose.Part, error) {
		part := loose.NewPart(options)
		err := s.eachRecord(ctx, func(record *unified.Record) error {
			part.Add(record)
			return nil
		})
		part.Finish()
		progress.add(s.Bytes)
		return part, err
	})
	if err != nil {
		return nil, err
	}
	return loose.Join(options, parts...), nil
}
