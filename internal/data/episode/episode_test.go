package episode_test

import (
	"testing"

	"github.com/babizoo/babizoo/internal/data/episode"
	"github.com/babizoo/babizoo/unified"
)

func TestReward(t *testing.T) {
	for _, c := range []struct {
		name  string
		guess []string
		want  float64
	}{
		{name: "right", guess: []string{"ring", "amber"}, want: 1},
		{name: "half right", guess: []string{"ring", "jade"}, want: -10},
		{name: "in the wrong order", guess: []string{"amber", "ring"}, want: -10},
	} {
		t.Run(c.name, func(t *testing.T) {
			talk := episode.Talk{Truth: []string{"ring", "amber"}, Guess: c.guess}
			if got := talk.Reward(); got != c.want {
				t.Errorf("got %v, want %v", got, c.want)
			}
		})
	}
}

func TestFillKeepsAllButTheChatInTheExtra(t *testing.T) {
	const known = `{"image":["ring"],"task":["shape"],"gt":["ring"],"pred":["cube"]`
	for _, c := range []struct{ name, extra, want string }{
		{name: "no other keys", want: known + `}`},
		{name: "an empty object", extra: `{}`, want: known + `}`},
		{name: "another key", extra: `{"epoch":3}`, want: known + `,"epoch":3}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			talk := episode.Talk{
				Image: []string{"ring"},
				Task:  []string{"shape"},
				Truth: []string{"ring"},
				Guess: []string{"cube"},
				Chat:  []string{"X", "1"},
				Extra: []byte(c.extra),
			}
			var record unified.Record
			if err := talk.Fill(&record); err != nil {
				t.Fatal(err)
			}
			if got := string(record.Extra); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}
