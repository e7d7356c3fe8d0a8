package builtin_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/builtin"
	"github.com/babizoo/babizoo/internal/app/demo"
	"github.com/babizoo/babizoo/internal/data/scan"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/unified"
)

// oneRecord is a sink that keeps only the record in hand.
type oneRecord struct {
	adapters.Sink
	record unified.Record
}

func (s *oneRecord) Record() *unified.Record  { return &s.record }
func (s *oneRecord) Warn(int, string, string) {}
func (s *oneRecord) Note(unified.Finding)     {}

// BenchmarkAdapters scans and parses each adapter's largest file of records in the demo, many times over.
func BenchmarkAdapters(b *testing.B) {
	for _, adapter := range builtin.Adapters() {
		name, text, match := adapter.Describe().Name, "", adapters.Match{}
		for path, content := range ct.Load(b, demo.Files()) {
			m, ok := adapter.Recognize("/"+path, []byte(content))
			if ok && m.Shape == adapters.Records && len(content) > len(text) &&
				slices.ContainsFunc(samples[name], func(prefix string) bool { return strings.HasPrefix(path, prefix) }) {
				text, match = content, m
			}
		}
		if match.Layout == adapters.JSONSplits { // the list within
			text, match.Layout = text[strings.Index(text, "["):strings.LastIndex(text, "}")], adapters.JSON
		}
		b.Run(name, func(b *testing.B) {
			parser, err := adapter.NewParser(b.Context(), match, nil)
			ct.Must(b, err)
			text, sink := strings.Repeat(text, 1+1<<20/len(text)), new(oneRecord)
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				for blocks := scan.New(strings.NewReader(text), match, scan.Position{Line: 1}); blocks.Scan(); {
					sink.record = unified.Record{Source: &unified.Source{}, Dialog: sink.record.Dialog[:0]}
					block, err := blocks.Block()
					if err == nil {
						err = parser.Parse(block, sink)
					}
					if err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}
