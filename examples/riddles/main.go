// Riddles shows how a program adds a dataset of its own: it builds a corpus from files of
// "riddle<tab>solution" lines, and from any dataset that babizoo knows.
//
//	riddles SRC OUT
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"path"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/builtin"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

type riddles struct{}

func (riddles) Describe() adapters.Descriptor {
	return adapters.Descriptor{Name: "riddles", Description: "Invented riddles", License: "MIT"}
}

// Recognize leaves the split to the pipeline, which reads it from the file's name.
func (riddles) Recognize(file string, _ []byte) (adapters.Match, bool) {
	ours := strings.HasPrefix(strings.ToLower(path.Base(file)), "riddles_")
	return adapters.Match{Subset: "main", Layout: adapters.Lines}, ours
}

func (riddles) NewParser(context.Context, adapters.Match, adapters.Resources) (adapters.Parser, error) {
	return adapters.ParserFunc(readRiddle), nil
}

func readRiddle(b adapters.Block, sink adapters.Sink) error {
	line := b.Lines[0]
	if line.Width() != 2 {
		return unified.Errorf(line.Number, "fields", "the line must hold a riddle, a tab and its solution")
	}
	r := sink.Record()
	r.Turn, r.Domain, r.Locale = "single", []string{"riddle"}, "en"
	r.Dialog = append(r.Dialog,
		unified.Turn{Roles: []string{unified.User}, Utterance: line.Field(0)},
		unified.Turn{
			Roles: []string{unified.System}, Utterance: line.Field(1),
			Tasks: []unified.Task{unified.TaskQA}, Answers: []string{line.Field(1)}, AnswerKind: unified.AnswerOne,
		})
	return nil
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: riddles SRC OUT")
	}
	options := pipeline.Options{Adapters: append(builtin.Adapters(), riddles{})}
	summary, err := pipeline.Convert(context.Background(), os.Args[1:2], os.Args[2], options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(summary.Stats.Tasks["total"], "examples")
}
