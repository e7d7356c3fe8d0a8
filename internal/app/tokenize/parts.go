package tokenize

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/version"
	"github.com/babizoo/babizoo/internal/data/publish"
	"github.com/babizoo/babizoo/internal/data/tokenized"
)

// This file lets other processes do the parts of a job. Run takes what they have left, and does the rest.

// defaultPartBytes is the size of the source's shards at which a part ends.
const defaultPartBytes = 16 << 20

// part is some consecutive shards of one split. Its examples are packed by themselves.
type part struct {
	split string
	// number counts the parts of the split from 0, and is in the name of the part's file.
	number int
	shards []corpus.File
}

// parts returns those of all splits, in order.
func (j *job) parts() []part {
	var parts []part
	for _, split := range j.source.splits() {
		parts = append(parts, j.partsOf(split)...)
	}
	return parts
}

func (j *job) partsOf(split string) []part {
	var parts []part
	var room int64 // in the last part
	for _, shard := range j.source.shards {
		if shard.Split != split {
			continue
		}
		if room <= 0 {
			parts = append(parts, part{split: split, number: len(parts)})
			room = cmp.Or(j.PartBytes, defaultPartBytes)
		}
		last := &parts[len(parts)-1]
		last.shards = append(last.shards, shard)
		room -= shard.Bytes
	}
	return parts
}

// receipt is what a finished part has made.
type receipt struct {
	// File has the part's rows as Parquet. It is empty if they went straight to Megatron's files.
	File   corpus.File
	Totals tokenized.Totals
	Notes  notes
	// Readings spare Run the reading of File.
	Readings []publish.Reading
}

// key is a hash of all that a part's work depends on.
func (j *job) key(p part) string {
	text := fmt.Sprintln(version.Number, j.source.asInput.SHA256, j.manifestOptions(), j.PartBytes, p.split, p.number)
	return fmt.Sprintf("%.12x", sha256.Sum256([]byte(text)))
}

// Plan returns the number of parts, after the checks with which Run starts.
func Plan(ctx context.Context, location, out string, o Options) (int, error) {
	j, err := newJob(ctx, location, o)
	if err != nil {
		return 0, err
	}
	folder, err := publish.Claim(ctx, j.target(out))
	if err != nil {
		return 0, err
	}
	folder.Leave(ctx)
	return len(j.parts()), nil
}

// Work does one part, which counts from 0, and leaves it in the work area of out. A part may be done again, or twice
// at once.
func Work(ctx context.Context, location, out string, number int, o Options) error {
	j, err := newJob(ctx, location, o)
	if err != nil {
		return err
	}
	parts := j.parts()
	if number < 0 || number >= len(parts) {
		return fault.Usagef("there is no part %d; %s has the parts 0 to %d", number, location, len(parts)-1)
	}
	p := parts[number]
	j.folder = publish.Visit(j.target(out))
	j.examples = countRows(p.shards)

	if done, err := j.loadReceipt(ctx, p); done != nil || err != nil {
		return err
	}
	folder := j.folder.ForPart(j.key(p))
	done, err := j.writeParquet(ctx, folder, p)
	if err != nil {
		return err
	}
	done.Readings, err = folder.Read(ctx, done.File)
	if err != nil {
		return err
	}
	return folder.SaveReceipt(ctx, j.key(p), done)
}

// loadReceipt returns what Work has left of a part. It returns nil if there is nothing, or if that is damaged.
func (j *job) loadReceipt(ctx context.Context, p part) (*receipt, error) {
	folder := j.folder.ForPart(j.key(p))
	done := new(receipt)
	found, err := folder.LoadReceipt(ctx, j.key(p), done)
	if !found {
		return nil, err
	}

	folder.Trust(done.Readings)
	isWhole, err := folder.Holds(ctx, done.File)
	if !isWhole {
		return nil, err
	}
	j.countDone(done.Totals.Examples)
	return done, nil
}
