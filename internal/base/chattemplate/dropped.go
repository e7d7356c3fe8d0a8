package chattemplate

import (
	"slices"
	"strings"

	"github.com/ardanlabs/jinja"

	"github.com/babizoo/babizoo/internal/base/pyjinja"
)

// The names for what a template has dropped. A message of another role is "the ROLE message".
const (
	DroppedSystem = "the " + roleSystem + " message"
	droppedTools  = "the tools"
	droppedCalls  = "the tool calls"
)

// findDropped names what the text lacks of the chat, each kind once.
func (j *job) findDropped(text string) []string {
	var dropped []string
	if j.tools.IsTruthy() {
		without := *j
		without.tools = jinja.None()
		if other, err := without.render(j.messages, false); err == nil && unmark(other).text == text {
			dropped = append(dropped, droppedTools)
		}
	}

	// A text that is not found may have been rewritten, as JSON for example. Then a marker at its end comes through.
	doubtful := map[int]string{}
	marked := slices.Clone(j.messages)
	rest := text
	for i, message := range j.chat.Messages {
		if len(message.Calls) > 0 {
			doubtful[2*i] = droppedCalls
			marked[i] = withNameSuffix(marked[i], numberedMarker(2*i))
		}
		if message.Content == nil {
			continue
		}
		if _, after, isThere := strings.Cut(rest, strings.Trim(*message.Content, pyjinja.Whitespace)); isThere {
			rest = after
			continue
		}
		doubtful[2*i+1] = "the " + message.Role + " message"
		marked[i] = withContent(marked[i], textOf(marked[i], "content")+numberedMarker(2*i+1))
	}
	if len(doubtful) == 0 {
		return dropped
	}

	other, err := j.render(marked, false)
	if err != nil {
		return dropped
	}
	places := unmark(other).places
	for number, name := range doubtful {
		if _, isThere := places[number]; !isThere {
			dropped = append(dropped, name)
		}
	}
	slices.Sort(dropped)
	return slices.Compact(dropped)
}
