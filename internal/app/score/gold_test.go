package score_test

import (
	"testing"

	"github.com/babizoo/babizoo/internal/app/score"
	"github.com/babizoo/babizoo/unified"
)

func TestRight(t *testing.T) {
	tests := []struct {
		name  string
		gold  score.Gold
		right []string
		wrong []string
	}{
		{
			name:  "one answer",
			gold:  score.Gold{Completion: "quay", Kind: unified.AnswerOne, Answers: []string{"quay"}},
			right: []string{"quay", " quay\n"},
			wrong: []string{"Quay", "quay.", ""},
		},
		{
			name:  "set",
			gold:  score.Gold{Completion: "cup,pear", Kind: unified.AnswerSet, Answers: []string{"cup", "pear"}},
			right: []string{"pear,cup", "cup, pear"},
			wrong: []string{"cup", "cup,pear,cup", "cup pear", "cup,pear,"},
		},
		{
			name:  "sequence",
			gold:  score.Gold{Completion: "n,n,e", Kind: unified.AnswerSequence, Answers: []string{"n", "n", "e"}},
			right: []string{"n, n, e"},
			wrong: []string{"n,e,n", "n,e"},
		},
		{
			name: "any answer",
			gold: score.Gold{
				Completion: "Oar, Lyon, Sun",
				Kind:       unified.AnswerAny,
				Answers:    []string{"Oar", "Lyon, Sun"},
			},
			right: []string{"Oar", "Lyon, Sun", "Oar, Lyon, Sun"},
			wrong: []string{"Lyon", "Oar, Moon"},
		},
		{
			name:  "free text",
			gold:  score.Gold{Completion: "i'm on it"},
			right: []string{"i'm on it"},
			wrong: []string{"i'm  on it"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			for _, reply := range test.right {
				if !test.gold.Right(reply) {
					t.Errorf("Right(%q) = false, want true", reply)
				}
			}
			for _, reply := range test.wrong {
				if test.gold.Right(reply) {
					t.Errorf("Right(%q) = true, want false", reply)
				}
			}
		})
	}
}
