package mixture

import (
	"encoding/json"
	"errors"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/tokens"
	"github.com/babizoo/babizoo/schemas"
	"github.com/babizoo/babizoo/unified"
)

// validate applies the checks of Load to a recipe that a program may have made or changed.
func (r *Recipe) validate() error {
	text, err := json.Marshal(r)
	if err != nil { // A number is NaN or infinite.
		return fault.Usagef("the recipe: %v", err)
	}
	var document any
	if err := json.Unmarshal(text, &document); err != nil {
		return err
	}

	if err := r.origin.checkSchema(document); err != nil {
		return err
	}
	return r.checkRules()
}

// checkSchema returns all the ways in which a value breaks the recipe schema, joined in the order of their lines.
func (o *origin) checkSchema(value any) error {
	schema, err := schemas.Get("recipe")
	if err != nil {
		return err
	}
	problems, err := o.document.Check(schema, value)
	if err != nil {
		return err
	}

	var errs []error
	for _, problem := range problems {
		errs = append(errs, o.errorAt(problem.Path, "%s", problem.Message))
	}
	return errors.Join(errs...)
}

// checkRules applies the rules that the schema does not express, to a recipe that has passed the schema.
func (r *Recipe) checkRules() error {
	if err := r.checkSources(); err != nil {
		return err
	}
	if r.Size > 0 && r.Tokens > 0 {
		return r.origin.errorAt(keyPath("tokens"), "give size or tokens, not both")
	}
	if r.PromptCompletion && r.Format != formatChat {
		return r.origin.errorAt(keyPath("prompt_completion"), "it is for format: chat")
	}
	if r.ChatTemplate != "" && r.Format != formatChat && r.Format != formatConversation {
		return r.origin.errorAt(keyPath("chat_template"), "it is for format: chat and format: conversation")
	}
	if r.ChatTemplate != "" && tokens.IsBuiltIn(r.Tokenizer) {
		return r.origin.errorAt(keyPath("chat_template"), "it goes with a tokenizer that is a model's folder or file")
	}
	if r.Unsupported == "drop" && r.MaxTokens == 0 {
		return r.origin.errorAt(keyPath("unsupported"), "it goes with max_tokens, without which no support is lost")
	}
	if r.Validation > 1 && r.Validation != math.Trunc(r.Validation) {
		return r.origin.errorAt(keyPath("validation"), "give a whole number of rows, or a fraction below 1")
	}
	if r.isWeighted() {
		return r.checkWeights()
	}
	return nil
}

func (r *Recipe) checkSources() error {
	names := map[string]bool{}
	for i, s := range r.Sources {
		path := sourcePath(i)
		for _, task := range s.Tasks {
			if !slices.Contains(unified.Tasks(), task) {
				return r.origin.errorAt(path.With("task"),
					"there is no task family %q; there are %v", task, unified.Tasks())
			}
		}

		if !utf8.ValidString(s.name()) {
			return r.origin.errorAt(path.With("name"), "the source's name %q is not valid UTF-8", s.name())
		}
		if names[s.name()] {
			return r.origin.errorAt(path.With("name"),
				"an earlier source is called %q too; give each a name of its own", s.name())
		}
		names[s.name()] = true

		hasWeight := s.Weight != nil
		if hasWeight != r.isWeighted() {
			return r.origin.errorAt(path, "give a weight to every source, or to none")
		}
	}
	return nil
}

func (r *Recipe) checkWeights() error {
	const conflict = "the shares come from the weights; remove those, or this"
	hasPositiveWeight := slices.ContainsFunc(r.Sources, func(s Source) bool { return *s.Weight > 0 })
	switch {
	case !hasPositiveWeight:
		return r.origin.errorAt(sourcePath(0).With("weight"), "all weights are 0")
	case r.Temperature != 0:
		return r.origin.errorAt(keyPath("temperature"), conflict)
	case r.Cap != 0:
		return r.origin.errorAt(keyPath("cap"), conflict)
	}
	return nil
}
