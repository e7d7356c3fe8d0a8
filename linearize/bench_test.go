package linearize_test

import (
	"testing"

	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

func BenchmarkExamples(b *testing.B) {
	r := &unified.Record{ID: "a/b/c/1"}
	request := unified.Turn{Roles: []string{unified.User}, Utterance: "may i have a table for six"}
	reply := unified.Turn{Roles: []string{unified.System}, Utterance: "i am on it now", Tasks: []unified.Task{"DCRG"}}
	for range 10 {
		r.Dialog = append(r.Dialog, request, reply)
	}

	for name, maxTokens := range map[string]int{"whole": 0, "within a budget": 60} {
		b.Run(name, func(b *testing.B) {
			l, err := linearize.New(linearize.Options{MaxTokens: maxTokens})
			if err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				if err := firstError(l.Examples(r)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
