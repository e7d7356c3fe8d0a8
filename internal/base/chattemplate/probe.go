package chattemplate

import "strings"

// This file learns a template's habits from made-up chats.

func probeMessage(role, content string) Message { return Message{Role: role, Content: &content} }

// probeArguments reports whether the template needs a call's arguments as an object. OpenAI's files have them as JSON
// text, which some templates copy, and others would refuse or quote a second time.
func (t *Template) probeArguments() bool {
	reply := probeMessage(roleAssistant, "")
	function := Function{Name: "find", Arguments: `{"probe": "value"}`}
	reply.Calls = []Call{{ID: "call00001", Type: "function", Function: function}}
	chat := Chat{Messages: []Message{probeMessage(roleUser, "Question"), reply}}

	asText, errOfText := t.Render(chat)
	parsing := *t
	parsing.parsesArguments = true
	asObject, err := parsing.Render(chat)

	takesOnlyText := err != nil || strings.Contains(asObject.Text, "{'probe'")
	copiesText := errOfText == nil && asText.Text == asObject.Text && strings.Contains(asText.Text, function.Arguments)
	return !takesOnlyText && !copiesText
}

// probeEndGap returns the number of bytes between a reply and the first special token before the next message.
func (t *Template) probeEndGap() int {
	const reply, nextQuestion = "First answer", "Second question"
	rendered, err := t.Render(Chat{Messages: []Message{
		probeMessage(roleUser, "First question"),
		probeMessage(roleAssistant, reply),
		probeMessage(roleUser, nextQuestion),
		probeMessage(roleAssistant, "Second answer"),
	}})
	_, afterReply, _ := strings.Cut(rendered.Text, reply)
	between, _, hasNext := strings.Cut(afterReply, nextQuestion)
	if err != nil || !hasNext {
		return 0
	}
	for match := range t.tokenizer.Added(between) {
		if match.Token.Special {
			return match.Start
		}
	}
	return 0
}

// DropsSystem reports whether the template leaves out a system message that opens a chat.
func (t *Template) DropsSystem() bool {
	const instruction = "An instruction to look for"
	rendered, err := t.Render(Chat{Messages: []Message{
		probeMessage(roleSystem, instruction),
		probeMessage(roleUser, "Question"),
		probeMessage(roleAssistant, "Answer"),
	}})
	return err == nil && !strings.Contains(rendered.Text, instruction)
}
