package dbll_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/dbll"
	"github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

func options() pipeline.Options {
	return pipeline.Options{Adapters: []adapters.Adapter{dbll.New()}}
}

// outline describes a turn as, for example, S:MRC["y"]=1. That is the first letter of its role, and then its task,
// its gold answers and its reward, if it has them.
func outline(turn unified.Turn) string {
	text := turn.Roles[0][:1]
	if turn.Tasks != nil {
		text += ":" + string(turn.Tasks[0])
	}
	if turn.Answers != nil {
		text += fmt.Sprintf("%q", turn.Answers)
	}
	if turn.Reward != nil {
		text += fmt.Sprint("=", *turn.Reward)
	}
	return text
}

func TestRolesAndGoldAnswers(t *testing.T) {
	const (
		kb             = "1 Dusk, Dawn written_by Bo, Ann\n"
		wrongThenRight = "1 A.\t\t0\n2 Q?\tx\t0\n3 No.\t\t0\n4 B.\t\t0\n5 Q?\ty\t0\n6 Yes.\t\t1\n"
	)
	for _, c := range []struct{ name, file, lesson, want string }{
		{
			name:   "in train only a rewarded answer is gold",
			file:   "babi1_p0.5_rl2_pos_neg_train.txt",
			lesson: wrongThenRight,
			want:   `N=0 U S=0 T:FB=0 N=0 U S:MRC["y"]=0 T:FB=1`,
		},
		{
			name:   "in validation every answer is gold",
			file:   "babi1_p0.5_rl2_pos_neg_dev.txt",
			lesson: wrongThenRight,
			want:   `N=0 U S:MRC["x"]=0 T:FB=0 N=0 U S:MRC["y"]=0 T:FB=1`,
		},
		{
			name:   "praise is not a reward",
			file:   "babi1_p0.5_rl7_train.txt",
			lesson: "1 A.\t\t0\n2 Q?\ty\t0\n3 Yes.\t\t0\n",
			want:   `N=0 U S=0 T:FB=0`,
		},
		{
			name:   "no feedback follows an answer that its own line rewards",
			file:   "babi1_p0.5_rl8_train.txt",
			lesson: "1 Q?\ty\t1\n2 A.\t\t0\n3 Q?\tx\t0\n4 No.\t\t0\n",
			want:   `U S:MRC["y"]=1 N=0 U S=0 T:FB=0`,
		},
		{
			name:   "imitation has no teacher",
			file:   "babi1_p0.5_rl1_train.txt",
			lesson: "1 Q?\tx\t0\n2 A.\t\t0\n",
			want:   `U S=0 N=0`,
		},
		{
			name:   "a request for a hint is not an answer",
			file:   "babi1_p0.5_rl9_test.txt",
			lesson: "1 Q?\tx\t0\n2 No.\tCan_you_give_me_a_hint?\t0\n3 y\t\t0\n4 A.\t\t0\n",
			want:   `U S:MRC["x"]=0 T:FB S=0 T:FB=0 N=0`,
		},
		{
			name:   "a title with a comma stays whole",
			file:   "movieqa1_p0.1_rl2_train.txt",
			lesson: "1 Q?\tDusk, Dawn\t0\n2 Yes.\t\t1\n",
			want:   `U S:QA["Dusk, Dawn"]=0 T:FB=1`,
		},
		{
			name:   "a movie question of the test split has no reward",
			file:   "movieqa1_p0.1_rl2_test.txt",
			lesson: "1 Q?\tDusk, Dawn, Ann\n",
			want:   `U S:QA["Dusk, Dawn" "Ann"]`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			built := corpustest.Build(t, options(), corpustest.Files{c.file: c.lesson, "movie_kb.txt": kb}.Write(t))
			var turns []string
			for _, turn := range built.Records[0].Dialog {
				turns = append(turns, outline(turn))
			}
			if got := strings.Join(turns, " "); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestFaults(t *testing.T) {
	for _, c := range []struct{ name, line, want string }{
		{name: "cut off before the reward", line: "2 Q?\tx", want: ":2: error[missing-tab]"},
		{name: "a statement of bAbI", line: "2 A bAbI statement.\n", want: ":2: error[missing-tab]"},
		{name: "supporting facts for a reward", line: "2 Q?\tx\t1 2\n", want: ":2: error[reward]"},
		{name: "a fourth field", line: "2 Q?\tx\t1\ty\n", want: ":2: error[fields]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			files := corpustest.Files{"babi1_p0.5_rl2_train.txt": "1 A.\t\t0\n" + c.line}
			_ = corpustest.Fails(t, options(), files.Write(t), c.want)
		})
	}
}

func ExampleNew() {
	m, _ := dbll.New().Recognize("/data/babi1_p0.5_rl2_pos_neg_train.txt", nil)
	fmt.Println(m.Subset)
	// Output: babi1-p0.5-rl2
}
