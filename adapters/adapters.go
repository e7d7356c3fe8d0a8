// Package adapters is the contract between a dataset and the pipeline. An adapter recognises a
// dataset's files and turns the lines of one record into that record; it knows nothing of folders,
// archives, encodings, goroutines or Parquet. One whose records do not lie in blocks of lines is a RecordReader.
//
// The interfaces here never gain methods. New abilities come as optional interfaces, like Needer.
package adapters

import (
	"context"
	"io"
	"iter"

	"github.com/babizoo/babizoo/unified"
)

// Adapter reads one dataset. Its methods may be called concurrently.
type Adapter interface {
	Describe() Descriptor
	// Recognize says whether a file is the dataset's. The path is absolute and has forward slashes;
	// an archive counts as a folder. The head is the file's first lines, or nil when only the name
	// is being asked about.
	Recognize(path string, head []byte) (Match, bool)
	// NewParser returns a parser for a stretch of a file. The Match is the one from Recognize,
	// completed by the pipeline.
	NewParser(ctx context.Context, m Match, resources Resources) (Parser, error)
}

// Needer is an Adapter some of whose files go with others, as questions go with an entity list.
type Needer interface {
	Needs(m Match) []Need
}

// Verifier is an Adapter that knows its dataset's files by their checksums. So a copy under another name, or on
// standard input, is no sibling.
type Verifier interface {
	// Verify reports whether a SHA-256, in lower-case hex, is that of one of the dataset's files, and gives its locale.
	Verify(sha256 string) (locale string, isOwn bool)
}

// SourceWriter is an Adapter that can write records back in the format that they were read from.
type SourceWriter interface {
	// WriteSource writes one file, all of whose records have the same Source.Format.
	WriteSource(out io.Writer, records iter.Seq[*unified.Record]) error
}

// Auditor is an Adapter whose records must keep rules of their own, in whatever file they are found.
type Auditor interface {
	// Audit is like unified.Record.Audit.
	Audit(r *unified.Record) []unified.Finding
}

// Configured is an Adapter that says itself which of its settings bear on its records.
//
// An interrupted job reuses its finished parts only if their adapter has the same configuration, and Work and Commit
// refuse an adapter that has another than the plan's. Most adapters need not be Configured: their configuration is
// their value, with all that it points to. But an adapter that holds a function, a channel or a lock has no value that
// could be compared, so its parts are always done again. And settings from elsewhere, such as the environment, go
// unseen. Either kind should implement this interface.
type Configured interface {
	// Configuration returns a text that differs between two adapters of this type whenever their records could.
	Configuration() string
}

// Parser reads blocks. It must keep nothing from one block to the next, since a large file is cut
// between any two and its stretches are read at the same time.
type Parser interface {
	// Parse gives the block's content to the sink. For bad input it returns a *unified.Finding, or
	// several through errors.Join, and what it has given is discarded. A panic, a failure of the disk
	// or the end of the context is not blamed on the input: it ends the job, even one that skips
	// faulty records.
	Parse(b Block, sink Sink) error
}

// ParserFunc makes a Parser of a function.
type ParserFunc func(b Block, sink Sink) error

// Parse calls f.
func (f ParserFunc) Parse(b Block, sink Sink) error { return f(b, sink) }

// Sink takes what a Parser reads. Which methods apply depends on the Match's Shape.
type Sink interface {
	// Record returns the block's one record, to be filled before Parse returns. Its ID, Dataset,
	// Subset, Split and Source are set. It is an error to change its Dataset, Subset or Split, since all
	// records of a file go into one split. Its Dialog is empty and has room to spare, so append to it.
	Record() *unified.Record
	// Entry adds the block's one row to a list.
	Entry(text string)
	Triple(t unified.Triple)
	Document(d unified.Document)
	// Warn reports a flaw that loses nothing, under a stable rule id such as "empty-utterance".
	Warn(line int, rule, message string)
	// Note is Warn, for a finding that has a field path.
	Note(f unified.Finding)
}

// Block is the lines of one record, without blank ones. Its strings may be kept; its slices are
// reused once Parse returns.
type Block struct {
	Lines []Line // never empty
	// Unterminated says that the file ends within the last line, so it may have been cut off.
	Unterminated bool
}

// Line is a line of valid UTF-8 without its line ending.
type Line struct {
	Number int      // in the file, from 1
	ID     int      // the number that starts it, in the layouts Numbered and Episodes
	Text   string   // all after the ID, trimmed of spaces and tabs
	Fields []string // all after the ID, cut at its first 255 tabs and each trimmed; nil in the JSON layouts
}

// Field returns field i, or "" if the line has no such field.
func (l Line) Field(i int) string {
	if i >= len(l.Fields) {
		return ""
	}
	return l.Fields[i]
}

// Width counts the fields up to the last that is not empty: spreadsheets pad lines with tabs.
func (l Line) Width() int {
	width := len(l.Fields)
	for width > 0 && l.Fields[width-1] == "" {
		width--
	}
	return width
}
