// Package chattemplate lays out a chat as a model's template does, and finds where the replies lie in the result.
//
// A template is a program that may do anything with a message's text. To learn where the text went, we put markers in
// it and take them out of the result (markers.go). One kind keeps a user's "<|im_end|>" from becoming that token, and
// another shows the edges of the replies (replies.go).
package chattemplate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ardanlabs/jinja"

	"github.com/babizoo/babizoo/internal/base/pyjinja"
	"github.com/babizoo/babizoo/internal/base/tokenizer"
)

// The roles that this package tells apart.
const (
	roleSystem    = "system"
	roleUser      = "user"
	roleAssistant = "assistant"
)

// Template is a chat template together with its model's tokens. It is safe for concurrent use.
type Template struct {
	compiled  *pyjinja.Template
	tokenizer *tokenizer.Tokenizer
	// specialTokens has the variables such as "eos_token".
	specialTokens map[string]string

	// parsesArguments says that a call's arguments are given as an object, and not as JSON text.
	parsesArguments bool
	// endGap is the number of bytes that the template puts between a reply and its end token.
	endGap int
}

// Parse compiles a template.
func Parse(source string, t *tokenizer.Tokenizer, specialTokens map[string]string) (*Template, error) {
	compiled, err := pyjinja.Compile(source)
	if err != nil {
		return nil, err
	}
	template := &Template{compiled: compiled, tokenizer: t, specialTokens: specialTokens}
	template.parsesArguments = template.probeArguments()
	template.endGap = template.probeEndGap()
	return template, nil
}

// Rendered is a chat's text, ready for the tokenizer.
type Rendered struct {
	tokenizer.Input
	// SpeltTokens counts the places where the chat itself spells a special token. They stay text.
	SpeltTokens int
}

// Render returns what apply_chat_template of transformers does.
func (t *Template) Render(chat Chat) (Rendered, error) {
	_, rendered, err := t.begin(chat)
	return rendered, err
}

// job is the rendering of one chat.
type job struct {
	*Template
	chat Chat
	// messages and tools are those of the chat, with their texts escaped.
	messages    []jinja.Value
	tools       jinja.Value
	speltTokens int
}

func (t *Template) begin(chat Chat) (*job, Rendered, error) {
	j := &job{Template: t, chat: chat}
	if err := j.convert(); err != nil {
		return nil, Rendered{}, err
	}
	text, err := j.render(j.messages, false)
	if err != nil {
		return nil, Rendered{}, j.explain(err)
	}
	clean := unmark(text)
	input := tokenizer.Input{Text: clean.text, HasSpecial: true, Breaks: clean.breaks}
	return j, Rendered{Input: input, SpeltTokens: j.speltTokens}, nil
}

func (j *job) render(messages []jinja.Value, addsGenerationPrompt bool) (string, error) {
	variables := map[string]jinja.Value{
		"messages":              jinja.NewList(slices.Clone(messages)),
		"tools":                 j.tools,
		"documents":             jinja.None(),
		"add_generation_prompt": jinja.NewBool(addsGenerationPrompt),
	}
	for name, token := range j.specialTokens {
		variables[name] = jinja.NewString(token)
	}
	return j.compiled.Render(variables)
}

// SystemAdvice says what to do about a template that takes no system message.
const SystemAdvice = `"instruction: user" in a recipe, or "--instruction user" for linearize, ` +
	`puts its text in the user's message`

// explain words a template's error, with advice if the chat would do without its system messages.
func (j *job) explain(err error) error {
	var others []jinja.Value
	for i, message := range j.chat.Messages {
		if message.Role != roleSystem {
			others = append(others, j.messages[i])
		}
	}
	reason := strings.TrimSuffix(unmark(err.Error()).text, ".")
	if _, errOfOthers := j.render(others, false); errOfOthers == nil {
		return fmt.Errorf("the chat template refuses the system message (%s); %s", reason, SystemAdvice)
	}
	return fmt.Errorf("the chat template fails: %s", reason)
}
