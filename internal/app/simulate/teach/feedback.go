package teach

import "math/rand/v2"

// feedback is one of DBLL's ten ways to respond to a learner. Unless a field says otherwise, the teacher praises and
// rewards a right reply, and only says that a wrong one is wrong.
type feedback struct {
	name string
	// expertAnswers is how often an expert's answer takes the place of the reply and the feedback, to be imitated.
	expertAnswers frequency
	// withholdsReward is how often a right reply gets praise but no reward.
	withholdsReward frequency
	// help is what the teacher adds after a wrong reply.
	help help
	// learnerAsks makes the learner ask for that help in a turn of its own.
	learnerAsks bool
}

func allFeedbacks() []feedback {
	return []feedback{
		{name: "rl1", expertAnswers: always},
		{name: "rl2"},
		{name: "rl3", help: helpAnswer},
		{name: "rl4", help: helpHint},
		{name: "rl5", help: helpFact},
		{name: "rl6", help: helpAnswer, withholdsReward: halfTheTime},
		{name: "rl7", help: helpAnswer, withholdsReward: always},
		{name: "rl8", expertAnswers: halfTheTime},
		{name: "rl9", help: helpAnswer, learnerAsks: true},
		{name: "rl10", help: helpFact, learnerAsks: true},
	}
}

// Feedbacks lists the names of the ten ways to teach.
func Feedbacks() []string {
	var names []string
	for _, f := range allFeedbacks() {
		names = append(names, f.name)
	}
	return names
}

// feedbackNamed returns the feedback with a name, which must be one of Feedbacks.
func feedbackNamed(name string) feedback {
	for _, f := range allFeedbacks() {
		if f.name == name {
			return f
		}
	}
	panic("teach: unknown feedback " + name)
}

type help int

const (
	helpNone   help = iota
	helpAnswer      // the answer
	helpHint        // the answer's first letter
	helpFact        // the supporting facts
)

type frequency int

const (
	never frequency = iota
	halfTheTime
	always
)

// occurs decides one case. It draws a random number only for halfTheTime.
func (f frequency) occurs(random *rand.Rand) bool {
	if f == halfTheTime {
		return random.IntN(2) == 0
	}
	return f == always
}

// The phrases of a lesson. The memory learner recognizes the teacher's.
const (
	answerPrefix = "The answer is "
	factPrefix   = "Remember: "
	helpRequest  = "Could you help me?"

	// silence stands for a question or a reply that is empty.
	silence = "<SILENCE>"
)

var (
	praises  = [...]string{"Well done.", "That is it.", "Exactly so.", "You have it."}
	reproofs = [...]string{"Not so.", "That is not it.", "You missed."}
)

// pick returns one of the texts at random.
func pick(random *rand.Rand, texts []string) string {
	return texts[random.IntN(len(texts))]
}
