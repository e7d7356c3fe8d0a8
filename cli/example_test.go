package cli_test

import (
	"context"
	"path"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/cli"
	"github.com/babizoo/babizoo/unified"
)

// capitals reads files such as capitals_train.txt, whose lines are a country, a tab and its capital.
type capitals struct{}

func (capitals) Describe() adapters.Descriptor {
	return adapters.Descriptor{Name: "capitals", Description: "Countries and their capitals", License: "CC0"}
}

func (capitals) Recognize(file string, _ []byte) (adapters.Match, bool) {
	match := adapters.Match{Subset: "world", Layout: adapters.Lines}
	return match, strings.HasPrefix(path.Base(file), "capitals_")
}

func (capitals) NewParser(context.Context, adapters.Match, adapters.Resources) (adapters.Parser, error) {
	return adapters.ParserFunc(parseCapital), nil
}

func parseCapital(block adapters.Block, sink adapters.Sink) error {
	line := block.Lines[0]
	if line.Width() != 2 {
		return unified.Errorf(line.Number, "fields", "the line must hold a country, a tab and its capital")
	}
	question := unified.Turn{
		Roles:     []string{unified.User},
		Utterance: "What is the capital of " + line.Field(0) + "?",
	}
	reply := unified.Turn{
		Roles:      []string{unified.System},
		Utterance:  line.Field(1),
		Tasks:      []unified.Task{unified.TaskQA},
		Answers:    []string{line.Field(1)},
		AnswerKind: unified.AnswerOne,
	}

	record := sink.Record()
	record.Turn = "single"
	record.Domain = []string{"geography"}
	record.Locale = "en"
	record.Dialog = append(record.Dialog, question, reply)
	return nil
}

// This is the whole main function of a program that has every command of babizoo, and one more dataset:
//
//	go run . build capitals_train.txt -o corpus
//	go run . datasets capitals
func ExampleMain() {
	cli.Main(capitals{})
}
