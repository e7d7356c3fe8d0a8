package linearize_test

import (
	"fmt"

	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

func ExampleLinearizer_Examples() {
	l, err := linearize.New(linearize.Options{})
	if err != nil {
		panic(err)
	}
	story := &unified.Record{ID: "mine/a/train/0", Dialog: []unified.Turn{
		{Roles: []string{unified.Narrator}, Utterance: "Ilse walked to the mill."},
		{Roles: []string{unified.User}, Utterance: "Where is Ilse?"},
		{Roles: []string{unified.System}, Utterance: "mill", Tasks: []unified.Task{unified.TaskMRC}},
	}}
	for example, err := range l.Examples(story) {
		if err != nil {
			panic(err)
		}
		fmt.Println(example.Prompt + example.Completion)
	}
	// Output:
	// [MRC] Answer the question from the story.
	// Ilse walked to the mill.
	// Question: Where is Ilse?
	// Answer:
	// mill
}

func ExampleLinearizer_Chats() {
	l, err := linearize.New(linearize.Options{})
	if err != nil {
		panic(err)
	}
	booking := &unified.Record{ID: "mine/b/train/0", Dialog: []unified.Turn{
		{Roles: []string{unified.User}, Utterance: "I need a table."},
		{Roles: []string{unified.System}, Utterance: "For how many?", Tasks: []unified.Task{unified.TaskDCRG}},
	}}
	for chat, err := range l.Chats(booking) {
		if err != nil {
			panic(err)
		}
		for _, message := range chat.Messages {
			fmt.Printf("%s: %s\n", message.Role, message.Content)
		}
	}
	// Output:
	// system: [DCRG] Write the next reply of the dialog.
	// user: I need a table.
	// assistant: For how many?
}
