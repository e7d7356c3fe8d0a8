package pretrained

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/babizoo/babizoo/internal/base/tokenizer"
)

// config is what tokenizer_config.json says.
type config struct {
	Class          string                       `json:"tokenizer_class"`
	Legacy         bool                         `json:"legacy"`
	AddPrefixSpace *bool                        `json:"add_prefix_space"`
	Added          map[int]tokenizer.AddedToken `json:"added_tokens_decoder"`
	// Template is a text, or a list of texts with their names.
	Template jsontext.Value `json:"chat_template"`

	// specialTokens has the keys such as "eos_token".
	specialTokens map[string]string
	templates     map[string]source
}

func (l *loader) readConfig() (*config, error) {
	c := &config{specialTokens: map[string]string{}, templates: map[string]source{}}
	name, text, err := l.readBeside(configFile)
	if err != nil {
		return nil, err
	}
	if text != nil {
		if err := c.decode(name, text); err != nil {
			return nil, blame(name, text, err)
		}
	}
	if c.Added != nil {
		return c, nil
	}

	// Older folders have their special tokens in a file of their own.
	name, text, err = l.readBeside(specialTokensFile)
	if err != nil || text == nil {
		return c, err
	}
	if err := c.addSpecialTokens(text); err != nil {
		return nil, blame(name, text, err)
	}
	return c, nil
}

func (c *config) decode(file string, text []byte) error {
	if err := json.Unmarshal(text, c, jsontext.AllowDuplicateNames(true)); err != nil {
		return err
	}
	if err := c.addSpecialTokens(text); err != nil {
		return err
	}

	var named []struct {
		Name string `json:"name"`
		Text string `json:"template"`
	}
	switch c.Template.Kind() {
	case '"':
		only, _ := jsontext.AppendUnquote(nil, c.Template) // it has been read as JSON
		c.templates["default"] = source{file: file, text: string(only)}
	case '[':
		if err := json.Unmarshal(c.Template, &named); err != nil {
			return err
		}
	}
	for _, template := range named {
		c.templates[template.Name] = source{file: file, text: template.Text}
	}
	return nil
}

// addSpecialTokens takes the keys that end in "_token". Each is a text, or an object that has it as its "content".
func (c *config) addSpecialTokens(text []byte) error {
	var all map[string]any
	if err := json.Unmarshal(text, &all, jsontext.AllowDuplicateNames(true)); err != nil {
		return err
	}
	for key, value := range all {
		if object, isObject := value.(map[string]any); isObject {
			value = object["content"]
		}
		if token, isText := value.(string); isText && strings.HasSuffix(key, "_token") {
			c.specialTokens[key] = token
		}
	}
	return nil
}

func (c *config) extras() tokenizer.Extras {
	extras := tokenizer.Extras{Special: slices.Sorted(maps.Values(c.specialTokens))}
	for id, token := range c.Added {
		token.ID = id
		extras.Added = append(extras.Added, token)
	}
	slices.SortFunc(extras.Added, func(a, b tokenizer.AddedToken) int { return cmp.Compare(a.ID, b.ID) })
	return extras
}

// rebuiltScheme returns the prepend_scheme that transformers 5 gives a LlamaTokenizer, or "" for any other class. For
// most models of that class it takes only the vocabulary from tokenizer.json, and so can cut a chat into other tokens.
func (c *config) rebuiltScheme() string {
	switch {
	case strings.TrimSuffix(c.Class, "Fast") != "LlamaTokenizer":
		return ""
	case c.AddPrefixSpace != nil && !*c.AddPrefixSpace:
		return "never"
	case c.Legacy:
		return "always"
	}
	return "first"
}
