package builtin_test

import (
	"strings"
	"testing"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/builtin"
	"github.com/babizoo/babizoo/internal/data/scan"
	"github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/unified"
)

// BenchmarkAdapters scans and parses each adapter's largest file of records in the demo, repeated to fill a megabyte.
func BenchmarkAdapters(b *testing.B) {
	const megabyte = 1 << 20

	for _, adapter := range builtin.Adapters() {
		b.Run(adapter.Describe().Name, func(b *testing.B) {
			if adapter.Describe().Collection != "" {
				b.Skip("its files cannot be repeated; BenchmarkSGD in package zoo measures the code that they share")
			}
			text, match := largestFile(b, adapter)
			text = strings.Repeat(text, 1+megabyte/len(text))
			b.SetBytes(int64(len(text)))
			if reader, isReader := adapter.(adapters.RecordReader); isReader {
				benchmarkReader(b, reader, text, match)
				return
			}

			parser, err := adapter.NewParser(b.Context(), match, nil)
			corpustest.Must(b, err)
			for b.Loop() {
				corpustest.Must(b, parseAll(text, match, parser))
			}
		})
	}
}

func benchmarkReader(b *testing.B, reader adapters.RecordReader, text string, match adapters.Match) {
	emit := func(item adapters.Item) error { return item.Err }
	for b.Loop() {
		corpustest.Must(b, reader.ReadRecords(b.Context(), match, adapters.Input{Text: strings.NewReader(text)}, emit))
	}
}

// largestFile returns the largest file of records in an adapter's sample.
func largestFile(b *testing.B, adapter adapters.Adapter) (text string, match adapters.Match) {
	for path, content := range sampleOf(b, adapter) {
		m, ok := adapter.Recognize("/"+path, []byte(content))
		if ok && m.Shape == adapters.Records && len(content) > len(text) {
			text = content
			match = m
		}
	}

	// The scanner reads lists, so an object of one split is cut down to its list.
	if match.Layout == adapters.JSONSplits {
		text = text[strings.Index(text, "["):strings.LastIndex(text, "}")]
		match.Layout = adapters.JSON
	}
	return text, match
}

func parseAll(text string, match adapters.Match, parser adapters.Parser) error {
	sink := new(recordSink)
	scanner := scan.New(strings.NewReader(text), match, scan.Position{Line: 1})
	for scanner.Scan() {
		block, err := scanner.Block()
		if err != nil {
			return err
		}
		sink.record = unified.Record{Source: &unified.Source{}, Dialog: sink.record.Dialog[:0]}
		if err := parser.Parse(block, sink); err != nil {
			return err
		}
	}
	return scanner.Err()
}

// recordSink holds one record, and ignores warnings.
type recordSink struct {
	adapters.Sink
	record unified.Record
}

func (s *recordSink) Record() *unified.Record { return &s.record }
func (*recordSink) Warn(int, string, string)  {}
func (*recordSink) Note(unified.Finding)      {}
