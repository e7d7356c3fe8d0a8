package pretrained_test

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/babizoo/babizoo/internal/base/chattemplate"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/pretrained"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/internal/testkit/modeltest"
)

func load(t *testing.T, files ct.Files) (*pretrained.Model, error) {
	t.Helper()
	if _, isGiven := files["tokenizer.json"]; !isGiven {
		files["tokenizer.json"] = string(modeltest.Tokenizer(t))
	}
	return pretrained.Load(t.Context(), files.Write(t), "")
}

func TestTheTemplateIsFoundAsTransformersFindsIt(t *testing.T) {
	const named = `{"chat_template": [{"name": "tool_use", "template": "T"}, {"name": "default", "template": "D"}]}`
	tests := []struct {
		name  string
		files ct.Files
		want  string // without tools, and then with them
	}{
		{"a text", ct.Files{"tokenizer_config.json": `{"chat_template": "C"}`}, "CC"},
		{"named ones", ct.Files{"tokenizer_config.json": named}, "DT"},
		{"files come first", ct.Files{
			"tokenizer_config.json":                    named,
			"chat_template.jinja":                      "F\n",
			"additional_chat_templates/tool_use.jinja": "G",
		}, "FG"},
		{"older special tokens", ct.Files{
			"chat_template.jinja":     "{{ eos_token }}",
			"special_tokens_map.json": `{"eos_token": {"content": "<|eos|>"}}`,
		}, "<|eos|><|eos|>"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			model, err := load(t, test.files)
			ct.Must(t, err)
			var ids []int
			for _, tools := range [][]byte{nil, []byte("[]")} {
				encoded, err := model.Chat(chattemplate.Chat{Tools: tools})
				ct.Must(t, err)
				ids = append(ids, encoded.IDs...)
			}
			ct.Same(t, model.Tokenizer.Decode(ids), test.want)
		})
	}
}

func TestAnExampleEndsWithTheEndTokenAndKeepsSpeltOnesAsText(t *testing.T) {
	model, err := pretrained.Load(t.Context(), filepath.Join(modeltest.Folder(t, ""), "tokenizer.json"), "")
	ct.Must(t, err)
	encoded := model.Example("the<|eos|>:", "a")
	learned := encoded.IDs[encoded.Learned[0].Start:encoded.Learned[0].End]

	ct.Same(t, model.Tokenizer.Decode(learned), "a<|eos|>")
	ct.Same(t, len(encoded.IDs), len("T<|eos|>:aE"))
	ct.Same(t, model.ExampleLength("the<|eos|>:", "a"), len(encoded.IDs))
	ct.Same(t, encoded.SpeltTokens, 1)
}

func TestAByteOrderMarkChangesNoHash(t *testing.T) {
	plain, err := load(t, ct.Files{})
	ct.Must(t, err)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(string(plain.Text))
	ct.Must(t, err)
	for _, text := range []string{"\ufeff" + string(plain.Text), wide} {
		marked, err := load(t, ct.Files{"tokenizer.json": text})
		ct.Must(t, err)
		ct.Same(t, marked.Options(), plain.Options())
	}
}

func TestABadFileIsNamed(t *testing.T) {
	tests := map[string]ct.Files{
		"tokenizer.json:2: the file is not valid JSON":        {"tokenizer.json": "{\n,"},
		"tokenizer.json is only a pointer of Git LFS":         {"tokenizer.json": "version https://git-lfs.github.com"},
		"tokenizer.json is not text":                          {"tokenizer.json": "\x0e\x00\xff"},
		"tokenizer_config.json:1: the file is not valid JSON": {"tokenizer_config.json": ""},
		"tokenizer_config.json: /legacy has a value":          {"tokenizer_config.json": `{"legacy": 3}`},
	}
	for want, files := range tests {
		t.Run(want, func(t *testing.T) {
			_, err := load(t, files)
			if !errors.Is(err, fault.ErrUsage) || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestABrokenTemplateMattersOnlyForChats(t *testing.T) {
	model, err := load(t, ct.Files{"chat_template.jinja": "{% if %"})
	ct.Must(t, err)
	if err := model.CheckTemplate(); err == nil || !strings.Contains(err.Error(), "chat_template.jinja: ") {
		t.Errorf("got %v", err)
	}
}
