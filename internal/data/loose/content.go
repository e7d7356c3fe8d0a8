package loose

import (
	"slices"

	"github.com/babizoo/babizoo/internal/data/dialog"
	"github.com/babizoo/babizoo/internal/data/fingerprint"
	"github.com/babizoo/babizoo/unified"
)

// content is what is compared of one record. Its memory is reused from record to record.
type content struct {
	record *unified.Record
	// text has the system prompt, the knowledge and the context, which is the turns that later prompts show. The other
	// turns follow. So all that a prompt shows before its question is one stretch from the start.
	text      text
	knowledge span
	turns     []span
	// firstTurn is the index of the turn after the system prompt.
	firstTurn int
	// isStory says that the context is only the narrator's statements, as in a story or a lesson.
	isStory bool
	// contextEnds has, for each turn, where the context before that turn ends.
	contextEnds []int
	exchanges   []exchange
	sentences   sentences

	// scratch is for texts that are not part of the record's own.
	scratch text
}

// exchange is a turn with the reply to it, or a lone utterance that has a label.
type exchange struct {
	// turn is the index of the reply, or of the lone utterance.
	turn int
	// before is all that is shown before the question, and passage is the part of it that the question is about. Either
	// may be empty, and so may the reply.
	before   span
	passage  span
	question span
	reply    span
	// task is the family of the exchange's example, or "" if it is none.
	task unified.Task
	// isItem says that the exchange stands for itself. Most of those in a dialog do not: "hello" is no test question.
	isItem bool
}

func (c *content) read(r *unified.Record) {
	c.record = r
	c.isStory = slices.ContainsFunc(r.Dialog, isStatement) || dialog.Taught(r.Dialog)
	c.readText()
	c.sentences.read(&c.text)
	c.readExchanges()
}

func isStatement(turn unified.Turn) bool { return turn.Has(unified.Narrator) }

func (c *content) readText() {
	turns := c.record.Dialog
	c.text.reset()
	c.turns = append(c.turns[:0], make([]span, len(turns))...)
	c.contextEnds = append(c.contextEnds[:0], make([]int, len(turns))...)

	first := 0
	for ; first < len(turns) && turns[first].Has(unified.Instruction); first++ {
		c.turns[first] = c.text.add(turns[first].Utterance)
	}
	c.firstTurn = first

	c.knowledge.start = c.text.length()
	if k := c.record.Knowledge; k != nil && k.Type != "tools" {
		for _, line := range dialog.KnowledgeText(c.record) {
			c.text.add(line)
		}
	}
	c.knowledge.end = c.text.length()

	for i := first; i < len(turns); i++ {
		c.contextEnds[i] = c.text.length()
		if c.isContext(i) {
			c.turns[i] = c.text.add(turns[i].Utterance)
		}
	}
	for i := first; i < len(turns); i++ {
		if !c.isContext(i) {
			c.turns[i] = c.text.add(turns[i].Utterance)
		}
	}
}

func (c *content) isContext(turn int) bool {
	return !c.isStory || c.record.Dialog[turn].Has(unified.Narrator)
}

func (c *content) readExchanges() {
	turns := c.record.Dialog
	c.exchanges = c.exchanges[:0]
	if len(turns) == 1 && len(turns[0].Tasks) > 0 {
		c.exchanges = append(c.exchanges, c.loneExchange())
		return
	}

	for i := 1; i < len(turns); i++ {
		task := dialog.ReplyTask(&turns[i])
		if task == "" && !turns[i].IsReply() {
			continue
		}
		e := exchange{
			turn:     i,
			before:   span{end: c.contextEnds[i-1]},
			question: c.turns[i-1],
			reply:    c.turns[i],
			task:     task,
			isItem:   fingerprint.ByPrompt(task) || task == unified.TaskNLI,
		}
		e.passage = c.passageOf(e)
		c.exchanges = append(c.exchanges, e)
	}
	if len(c.exchanges) == 1 && c.exchanges[0].task != "" {
		c.exchanges[0].isItem = true
	}
}

// loneExchange returns the exchange of a record with one turn. That is labelled, or it puts the knowledge into words.
func (c *content) loneExchange() exchange {
	turn := &c.record.Dialog[0]
	if task := dialog.ReplyTask(turn); task != "" {
		return exchange{question: c.knowledge, reply: c.turns[0], task: task, isItem: true}
	}
	return exchange{before: c.knowledge, question: c.turns[0], task: turn.Tasks[0], isItem: true}
}

// passageOf returns a story's statements or the knowledge, and without either the dialog so far.
func (c *content) passageOf(e exchange) span {
	// The knowledge of other questions is only an aid, and they are known without it.
	isAboutKnowledge := e.task == unified.TaskMRC || e.task == unified.TaskMCQA || e.task == unified.TaskNLI
	end := max(e.before.end, c.knowledge.end)
	switch {
	case !isAboutKnowledge:
		return span{start: c.knowledge.end, end: end}
	case c.knowledge.length() > 0 && !c.isStory:
		return c.knowledge
	}
	return span{start: c.knowledge.start, end: end}
}

// answer returns what a reply must hold to give the same answer as the exchange: its first gold answer, or else all of
// its reply.
func (c *content) answer(e exchange) phrase {
	answers := c.record.Dialog[e.turn].Answers
	if len(answers) == 0 {
		return c.text.phrase(e.reply)
	}
	return c.phraseOf(answers[0])
}

func (c *content) phraseOf(written string) phrase {
	c.scratch.reset()
	return c.scratch.phrase(c.scratch.add(written))
}

// isOneItem reports whether the record is no more than one item, and so needs none for its dialog.
func (c *content) isOneItem() bool {
	if len(c.exchanges) != 1 || !c.exchanges[0].isItem {
		return false
	}
	return c.isStory || len(c.record.Dialog)-c.firstTurn <= 2
}
