package pipeline

import (
	"context"

	"github.com/babizoo/babizoo/internal/base/progress"
	"github.com/babizoo/babizoo/pipeline/internal/census"
	"github.com/babizoo/babizoo/pipeline/internal/export"
)

// export writes another tool's format.
func (j *job) export(ctx context.Context, location, out string, format export.Format) (_ Summary, err error) {
	if err := j.claim(ctx, []string{location}, out); err != nil {
		return Summary{}, err
	}
	defer func() { j.release(ctx, err) }()
	p, err := j.plan(ctx, []string{location})
	if err != nil {
		return Summary{}, err
	}

	job := export.Job{
		Corpus:  p.parts[0].file.Corpus,
		Format:  format,
		Name:    j.kind,
		Folder:  j.folder,
		Workers: j.Workers,
	}
	for _, part := range p.parts {
		job.Shards = append(job.Shards, part.stored)
	}
	if j.Progress != nil {
		job.Meter = progress.NewMeter(func(done, total int64) { j.Progress(Progress{Done: done, Total: total}) })
	}
	result, err := export.Run(ctx, job)
	if err != nil {
		return Summary{}, err
	}

	summary := Summary{
		Stats:    census.Sum(result.Counts),
		Examples: result.Examples,
		Files:    int64(len(result.Files)),
		Omitted:  result.Omitted,
	}
	if summary.Files == 0 {
		return summary, j.nothingToWrite(summary)
	}
	m := j.newManifest(p.parts)
	m.Files = result.Files
	return summary, j.folder.Finish(ctx, m, nil)
}
