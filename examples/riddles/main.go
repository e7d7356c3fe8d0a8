// Riddles is the whole babizoo command with one more dataset: files named riddles_*.txt, in which each line is a
// riddle, a tab and its solution. To add a dataset of your own, copy this folder. In it, try:
//
//	go run . build testdata -o corpus
//	go run . show corpus
package main

import (
	"context"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/cli"
	"github.com/babizoo/babizoo/unified"
)

func main() {
	cli.Main(riddles{})
}

// riddles is the adapter of the dataset.
type riddles struct{}

// Describe gives the facts that "babizoo datasets" and a corpus's card show.
func (riddles) Describe() adapters.Descriptor {
	return adapters.Descriptor{Name: "riddles", Description: "Invented riddles", License: "MIT", Subsets: "main"}
}

// Recognize claims files by their names. It leaves the split to the pipeline, which reads it from the name too.
func (riddles) Recognize(path string, _ []byte) (adapters.Match, bool) {
	ours := strings.HasPrefix(adapterkit.FileStem(path), "riddles_")
	return adapters.Match{Subset: "main", Layout: adapters.Lines}, ours
}

// NewParser returns the same parser for every file.
func (riddles) NewParser(context.Context, adapters.Match, adapters.Resources) (adapters.Parser, error) {
	return adapters.ParserFunc(parseRiddle), nil
}

// parseRiddle makes a record of one block, which in the layout Lines is one line.
func parseRiddle(block adapters.Block, sink adapters.Sink) error {
	line := block.Lines[0]
	if line.Width() != 2 {
		return unified.Errorf(line.Number, "fields", "the line must hold a riddle, a tab and its solution")
	}
	riddle := line.Field(0)
	solution := line.Field(1)

	dialog := adapterkit.NewBuilder(sink.Record())
	dialog.Add(unified.User, riddle, line.ID)
	reply := dialog.Add(unified.System, solution, line.ID)
	dialog.SetAnswers(reply, unified.TaskQA, solution)
	dialog.Finish("en", "riddle")
	return nil
}
