package unified_test

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/babizoo/babizoo/unified"
)

func ExampleWriter() {
	record := unified.Record{
		Turn:   "single",
		Domain: []string{},
		Locale: "en",
		Dialog: []unified.Turn{{Roles: []string{}, Utterance: "hi"}},
	}
	w := unified.NewJSONLWriter(os.Stdout)

	// A record that breaks a rule is not written.
	fmt.Println(w.Write(&record))

	record.Dialog[0].Roles = []string{unified.User}
	if err := w.Write(&record); err != nil {
		log.Fatal(err)
	}
	if err := w.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// error[schema]: dialog[0].roles: must not be empty
	// {"turn":"single","domain":[],"locale":"en","dialog":[{"roles":["USER"],"utterance":"hi"}]}
}

func ExampleReadJSONL() {
	const file = `{"turn":"single","domain":[],"locale":"en","dialog":[{"roles":["USER"],"utterance":"hi"}]}
{"turn":"single","domain":[],"locale":"en","dialog":[{"roles":["USER"],"utterance":7}]}
`
	for record, err := range unified.ReadJSONL(strings.NewReader(file)) {
		if err != nil {
			fmt.Println(err)
			break
		}
		fmt.Println(record.Dialog[0].Utterance)
	}
	// Output:
	// hi
	// line 2: error[schema]: dialog[0].utterance: is a number, but must be a string
}
