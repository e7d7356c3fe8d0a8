package dbll_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/dbll"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

var options = pipeline.Options{Adapters: []adapters.Adapter{dbll.New()}}

// outline gives each turn's role by its first letter, with the family if it is an example.
func outline(t *testing.T, files ct.Files) string {
	t.Helper()
	var turns []string
	for _, turn := range ct.Build(t, options, files.Write(t)).Records[0].Dialog {
		text := turn.Roles[0][:1]
		if turn.Answers != nil || turn.Tasks != nil {
			text += fmt.Sprintf(":%s%q", turn.Tasks[0], turn.Answers)
		}
		if turn.Reward != nil {
			text += fmt.Sprint("=", *turn.Reward)
		}
		turns = append(turns, strings.ReplaceAll(text, "[]", ""))
	}
	return strings.Join(turns, " ")
}

func TestOnlyRewardedTrainAnswersAreGold(t *testing.T) {
	const lesson = "1 A.\t\t0\n2 Q?\tx\t0\n3 No.\t\t0\n4 B.\t\t0\n5 Q?\ty\t0\n6 Yes.\t\t1\n"
	for _, c := range []struct{ name, text, want string }{
		{"babi1_p0.5_rl2_pos_neg_train.txt", lesson, `N=0 U S=0 T:FB=0 N=0 U S:MRC["y"]=0 T:FB=1`},
		{"babi1_p0.5_rl2_pos_neg_dev.txt", lesson, `N=0 U S:MRC["x"]=0 T:FB=0 N=0 U S:MRC["y"]=0 T:FB=1`},
		{"babi1_p0.5_rl7_train.txt", "1 A.\t\t0\n2 Q?\ty\t0\n3 Yes.\t\t0\n", `N=0 U S=0 T:FB=0`},
		{"babi1_p0.5_rl8_train.txt", "1 Q?\ty\t1\n2 A.\t\t0\n3 Q?\tx\t0\n4 No.\t\t0\n", `U S:MRC["y"]=1 N=0 U S=0 T:FB=0`},
		{"babi1_p0.5_rl1_train.txt", "1 Q?\tx\t0\n2 A.\t\t0\n", `U S=0 N=0`},
		{"babi1_p0.5_rl9_test.txt", "1 Q?\tx\t0\n2 No.\tCan_you_give_me_a_hint?\t0\n3 y\t\t0\n4 A.\t\t0\n", `U S:MRC["x"]=0 T:FB S=0 T:FB=0 N=0`},
		{"movieqa1_p0.1_rl2_train.txt", "1 Q?\tDusk, Dawn\t0\n2 Yes.\t\t1\n", `U S:QA["Dusk, Dawn"]=0 T:FB=1`},
		{"movieqa1_p0.1_rl2_test.txt", "1 Q?\tDusk, Dawn, Ann\n", `U S:QA["Dusk, Dawn" "Ann"]`},
	} {
		if got := outline(t, ct.Files{c.name: c.text, "movie_kb.txt": "1 Dusk, Dawn written_by Bo, Ann\n"}); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestFaults(t *testing.T) {
	for line, want := range map[string]string{"2 Q?\tx": "missing-tab", "2 A bAbI statement.\n": "missing-tab", "2 Q?\tx\t1 2\n": "reward"} {
		_ = ct.Fails(t, options, ct.Files{"babi1_p0.5_rl2_train.txt": "1 A.\t\t0\n" + line}.Write(t), ":2: error["+want)
	}
}

func ExampleNew() {
	m, _ := dbll.New().Recognize("/data/babi1_p0.5_rl2_pos_neg_train.txt", nil)
	fmt.Println(m.Subset)
	// Output: babi1-p0.5-rl2
}
