package fuzz_test

import (
	"io/fs"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/builtin"
	"github.com/babizoo/babizoo/internal/app/demo"
	"github.com/babizoo/babizoo/internal/data/scan"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

// firstOnRequestPick is the lowest pick with which an adapter also reads a file that it takes only on request.
const firstOnRequestPick = 128

// FuzzAdapters runs every adapter's recognition and parsers. The number picks one of the demo's file names, and
// the text serves as that file and as each of its resources.
//
// It calls the parsers directly, because the pipeline turns a parser's panic into an error. Here a panic fails
// the target, and so does any error that is not a finding.
func FuzzAdapters(f *testing.F) {
	files := ct.Load(f, demo.Files())
	files["x_train.txt"] = "1 a\tb\n"
	files["task1_qa_pipe_dev.txt"] = "1 a?\tb|c\n"
	files["task4_reddit_pipeless_dev.txt"] = "1 a __PIPE__ \tb\n"
	files["tagged_train.txt"] = "0 a\t1 2\n1 b c\td\t0\n"
	files["profile_train.txt"] = "0 a\n1 b\tapi_call c d e f|g\n"
	files["headed_train.txt"] = "#a#\n0 b\n1 c\td\t['e']\n"
	files["stories_train.jsonl"] = `{"story": {"id": ["1", "2"], "type": [0, 1], "text": ["a", "b"], ` +
		`"supporting_ids": [[], ["1"]], "answer": ["", "a"]}}`
	files["cloze_train.jsonl"] = `{"sentences": ["a"], "question": "XXXXX", "answer": "a", "options": ["a"]}`
	names := slices.Sorted(maps.Keys(files))
	for i, name := range names {
		f.Add(uint8(i), files[name])
	}

	linearizer, err := linearize.New(linearize.Options{MaxTokens: 30})
	ct.Must(f, err)

	f.Fuzz(func(t *testing.T, pick uint8, text string) {
		name := "/" + names[int(pick)%len(names)]
		for _, adapter := range builtin.Adapters() {
			match, ok := adapter.Recognize(name, []byte(text))
			if !ok {
				continue
			}
			if match.Certainty == adapters.OnRequest && pick < firstOnRequestPick {
				continue
			}
			if match.Shape == adapters.SideFile {
				continue
			}
			for _, record := range parseFile(t, adapter, match, text) {
				checkRecord(t, record, match, linearizer)
			}
		}
	})
}

// parseFile parses every block of a file, and returns the records that the pipeline would keep.
// Of a file that holds several splits, it parses the first.
func parseFile(t *testing.T, adapter adapters.Adapter, match adapters.Match, text string) []*unified.Record {
	t.Helper()
	if reader, isReader := adapter.(adapters.RecordReader); isReader {
		return readFile(t, reader, match, text)
	}
	if match.Layout == adapters.JSONSplits {
		members, err := scan.Members(strings.NewReader(text))
		requireOnlyFindings(t, err)
		if len(members) == 0 {
			return nil
		}
		text = text[members[0].Start.Offset:members[0].End]
		match.Layout = adapters.JSON
	}

	knowledge := []string{"kb", "wiki", "ie"}
	match.Settings = adapters.Settings{Knowledge: knowledge[len(text)%len(knowledge)], KnowledgeLimit: 3}
	parser, err := adapter.NewParser(t.Context(), match, resourcesOf(adapter, match, text))
	if err != nil {
		requireOnlyFindings(t, err)
		return nil
	}

	var records []*unified.Record
	scanner := scan.New(strings.NewReader(text), match, scan.Position{Line: 1})
	for scanner.Scan() {
		// Validate parses a block even if the scanner found an error in it, so this does too.
		block, scanErr := scanner.Block()
		if len(block.Lines) == 0 {
			continue
		}

		sink := new(recordSink)
		parseErr := parser.Parse(block, sink)
		requireOnlyFindings(t, parseErr)

		accepted := scanErr == nil && parseErr == nil
		if accepted && match.Shape == adapters.Records && sink.record.Check() == nil {
			records = append(records, &sink.record)
		}
	}
	return records
}

// readFile is parseFile for a RecordReader.
func readFile(t *testing.T, reader adapters.RecordReader, match adapters.Match, text string) []*unified.Record {
	t.Helper()
	var records []*unified.Record
	in := adapters.Input{Text: strings.NewReader(text), SideFiles: demoSideFiles{t: t}}
	err := reader.ReadRecords(t.Context(), match, in, func(item adapters.Item) error {
		requireOnlyFindings(t, item.Err)
		if item.Err == nil && item.Record != nil && item.Record.Check() == nil {
			records = append(records, item.Record)
		}
		return nil
	})
	requireOnlyFindings(t, err)
	return records
}

// demoSideFiles opens the demo's first file whose name ends as the wanted one does, or else an empty file.
type demoSideFiles struct{ t *testing.T }

func (d demoSideFiles) Open(name string) (fs.File, error) {
	files := ct.Load(d.t, demo.Files())
	found := new(fstest.MapFile)
	for _, known := range slices.Sorted(maps.Keys(files)) {
		if strings.HasSuffix(path.Base(known), strings.Replace(name, "_.txt", "_train.txt", 1)) {
			found.Data = []byte(files[known])
			break
		}
	}
	return fstest.MapFS{"side": found}.Open("side")
}

// checkRecord checks that a record is sound, and that linearizing it gives nothing worse than findings.
func checkRecord(t *testing.T, record *unified.Record, match adapters.Match, linearizer *linearize.Linearizer) {
	t.Helper()
	// In the other layouts the spans can come from the input, so a wrong one is not the adapter's doing.
	if match.Layout == adapters.Numbered {
		if problem := ct.Unsound(record); problem != "" {
			t.Fatal(problem)
		}
	}
	for _, err := range linearizer.Chats(record) {
		requireOnlyFindings(t, err)
	}
	for _, err := range linearizer.Conversations(record) {
		requireOnlyFindings(t, err)
	}
}

// resourcesOf returns the text as each resource that the adapter needs.
func resourcesOf(adapter adapters.Adapter, match adapters.Match, text string) adapters.Resources {
	resources := adapters.Resources{}
	needer, ok := adapter.(adapters.Needer)
	if !ok {
		return resources
	}
	for _, need := range needer.Needs(match) {
		resources[need.Role] = []adapters.Resource{{Name: "a/b", Blocks: validBlocks(text, need.Match)}}
	}
	return resources
}

// validBlocks yields the blocks of the text in which the scanner finds no error.
func validBlocks(text string, match adapters.Match) iter.Seq2[adapters.Block, error] {
	return func(yield func(adapters.Block, error) bool) {
		scanner := scan.New(strings.NewReader(text), match, scan.Position{Line: 1})
		for scanner.Scan() {
			block, err := scanner.Block()
			if err != nil {
				continue
			}
			if !yield(block, nil) {
				return
			}
		}
	}
}

// recordSink is an adapters.Sink that keeps the record and discards all else.
type recordSink struct {
	record unified.Record
}

func (s *recordSink) Record() *unified.Record { return &s.record }
func (*recordSink) Entry(string)              {}
func (*recordSink) Triple(unified.Triple)     {}
func (*recordSink) Document(unified.Document) {}
func (*recordSink) Warn(int, string, string)  {}
func (*recordSink) Note(unified.Finding)      {}
