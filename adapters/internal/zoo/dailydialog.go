package zoo

import (
	"bytes"
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/unified"
)

// dailyDialog reads a dialog from each line of dialogues_<split>.txt:
//
//	Rain again . __eou__ Good for the reeds ! __eou__
//
// The same line of dialogues_act_<split>.txt and of dialogues_emotion_<split>.txt has a number for each turn.
type dailyDialog struct{}

func (dailyDialog) describe() adapters.Descriptor {
	return adapters.Descriptor{
		Name:        "dailydialog",
		Description: "DailyDialog: everyday conversations, with an act and an emotion for each turn",
		License:     "CC BY-NC-SA 4.0",
		Citation:    "Li et al. DailyDialog: A Manually Labelled Multi-turn Dialogue Dataset. 2017",
		Counts:      counts(defaultSubset, 11_118, 1_000, 1_000),
	}
}

const (
	endOfUtterance = "__eou__"
	// dailyUnsplit repeats the dialogs of all splits. Its side files have no split in their names.
	dailyUnsplit = "dialogues_text.txt"
)

var (
	dailyLabels = regexp.MustCompile(`^dialogues_(act|emotion|topic)(_\w+)?\.txt$`)
	// dailyName captures what the names of the side files end in.
	dailyName = regexp.MustCompile(`^dialogues(_\w+)\.txt$`)
	// dailyMarks matches the space before a sentence's last sign.
	dailyMarks = regexp.MustCompile(`[a-z] [.?!] __eou__`)
)

func (dailyDialog) recognize(name string, head []byte) (adapters.Match, bool) {
	if dailyLabels.MatchString(baseName(name)) {
		return sideFile(), true
	}
	isDialog := func(line adapters.Line) bool { return strings.HasSuffix(line.Text, endOfUtterance) }
	if !bytes.Contains(head, []byte(endOfUtterance)) {
		return adapters.Match{}, false
	}
	if !dailyName.MatchString(baseName(name)) && !adapterkit.Mostly(wholeLines(head), isDialog) {
		return adapters.Match{}, false
	}

	m := claim(head, dailyMarks)
	if baseName(name) == dailyUnsplit {
		m.Certainty = adapters.OnRequest
	}
	return m, true
}

func (dailyDialog) read(f *file) error {
	ending := "_" + f.Split
	if found := dailyName.FindStringSubmatch(baseName(f.Path)); found != nil {
		ending = strings.TrimSuffix(found[1], "_text")
	}
	acts, err := f.openLabels("dialogues_act" + ending + ".txt")
	if err != nil {
		return err
	}
	defer acts.close()
	emotions, err := f.openLabels("dialogues_emotion" + ending + ".txt")
	if err != nil {
		return err
	}
	defer emotions.close()

	actNames := numbered(1, "inform", "question", "directive", "commissive")
	emotionNames := numbered(0, "neutral", "anger", "disgust", "fear", "happiness", "sadness", "surprise")
	err = forEach(f, adapterkit.Lines(f.Text), func(line adapterkit.Chunk) {
		turnActs, actErr := acts.next(actNames)
		turnEmotions, emotionErr := emotions.next(emotionNames)
		d := f.newDraft()
		d.addDailyTurns(line.Text)
		d.labelDailyTurns(turnActs, turnEmotions)
		f.send(d.item(line.Line, line.Text, errors.Join(line.Err, actErr, emotionErr)))
	})
	if err != nil {
		return err
	}
	return errors.Join(acts.finish(), emotions.finish())
}

// numbered returns the names by their numbers.
func numbered(first int, names ...string) map[string]string {
	byNumber := map[string]string{}
	for i, name := range names {
		byNumber[strconv.Itoa(first+i)] = name
	}
	return byNumber
}

func (d *draft) addDailyTurns(line string) {
	line = strings.TrimSuffix(strings.TrimSpace(line), endOfUtterance)
	for i, utterance := range strings.Split(line, endOfUtterance) {
		role := unified.Role1
		if i%2 == 1 {
			role = unified.Role2
		}
		turn := d.say(role, strings.TrimSpace(utterance))
		if i > 0 && turn.Utterance != "" {
			turn.Tasks = []unified.Task{unified.TaskCC}
		}
	}
}

// labelDailyTurns gives the turns their labels, unless there are more or fewer of those.
func (d *draft) labelDailyTurns(acts, emotions []string) {
	if len(acts) != len(d.Dialog) || len(emotions) != len(d.Dialog) {
		d.warnf("unmatched-labels", "the dialog has %d turns, but %d acts and %d emotions; they are kept in extra",
			len(d.Dialog), len(acts), len(emotions))
		d.Extra = adapterkit.Object{
			textMember("acts", strings.Join(acts, " ")),
			textMember("emotions", strings.Join(emotions, " ")),
		}.Extra()
		return
	}

	for i := range d.Dialog {
		turn := &d.Dialog[i]
		turn.DialogActs = []unified.DialogAct{{Act: &acts[i]}}
		turn.Emotions = []unified.Emotion{{Emotion: &emotions[i]}}
		turn.Tasks = append(turn.Tasks, unified.TaskER)
	}
}
