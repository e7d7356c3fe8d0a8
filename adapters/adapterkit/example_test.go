package adapterkit_test

import (
	"fmt"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/unified"
)

// The two halves of an adapter for numbered lines of a question, a tab and the answer.
func Example() {
	head := []byte("1 Who keeps the mill?\tIlse\n2 And the ferry?\tBram\n")

	// In Recognize, look at a sample of the file.
	lines := adapterkit.Sample(head, adapters.Numbered)
	isQuestion := func(line adapters.Line) bool { return strings.HasSuffix(line.Field(0), "?") }
	fmt.Println("recognized:", adapterkit.Mostly(lines, isQuestion))

	// In Parse, the lines are the block's and the record is the sink's.
	record := new(unified.Record)
	dialog := adapterkit.NewBuilder(record)
	err := adapterkit.EachLine(lines, func(line adapters.Line) error {
		if line.Width() != 2 {
			return unified.Errorf(line.Number, "fields", "the line must hold a question, a tab and the answer")
		}
		dialog.Add(unified.User, line.Field(0), line.ID)
		reply := dialog.Add(unified.System, line.Field(1), line.ID)
		dialog.SetAnswers(reply, unified.TaskQA, line.Field(1))
		return nil
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	dialog.Finish("en", "village")

	fmt.Println(record.Turn, record.Dialog[3].Tasks, record.Dialog[3].Answers)
	// Output:
	// recognized: true
	// multi [QA] [Bram]
}

func ExampleFileStem() {
	fmt.Printf("%q\n", adapterkit.FileStem("/data/Quiz_Train.TXT"))
	fmt.Printf("%q\n", adapterkit.FileStem("/data/quiz_train.txt.bak"))
	fmt.Printf("%q\n", adapterkit.FileStem("/data/quiz_train.csv", ".csv", ".json"))
	// Output:
	// "quiz_train"
	// ""
	// "quiz_train"
}

func ExampleFileSubset() {
	const path = "/data/Village.tar.gz/mill & ferry_dev.txt"
	fmt.Println(adapterkit.FolderName(path), adapterkit.FileSubset(path), adapterkit.FileSplit(path))
	// Output: village mill___ferry validation
}

func ExampleSpan() {
	const text, answer = "Zoë left the garden for the den.", "den"
	offset := adapterkit.IndexWord(text, answer, 0)
	start, end := adapterkit.Span(text, offset, offset+len(answer))
	fmt.Println(offset, start, end)
	// Output: 29 28 31
}
