// Package modeltest makes an invented model's folder for tests.
package modeltest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// The special tokens. The vocabulary also has each byte, whose id is its value, and the tokens "th" and "the".
const (
	Open  = "<|open|>"
	Close = "<|close|>"
	EOS   = "<|eos|>"
)

// Template writes each message between Open and Close, after its role. It copies the arguments of a call.
const Template = `{% if tools %}<|open|>tools
{{ tools|tojson }}<|close|>
{% endif %}
{% for m in messages %}
<|open|>{{ m.role }}
{{ m.content or '' }}
{%- for call in m.tool_calls %}[{{ call.function.name }} {{ call.function.arguments }}]{% endfor %}<|close|>
{% endfor %}
{% if add_generation_prompt %}<|open|>assistant
{% endif %}`

// Tokenizer returns the text of a tokenizer.json: BPE with byte fallback.
func Tokenizer(t testing.TB) []byte {
	t.Helper()
	vocabulary := map[string]int{"th": 256, "the": 257}
	for b := range 256 {
		if ' ' <= b && b <= '~' {
			vocabulary[string(rune(b))] = b
		} else {
			vocabulary[fmt.Sprintf("<0x%02X>", b)] = b
		}
	}
	var added []map[string]any
	for _, token := range []string{Open, Close, EOS} {
		added = append(added, map[string]any{"id": len(vocabulary) + len(added), "content": token, "special": true})
	}
	merges := []string{"t h", "th e"}
	model := map[string]any{"type": "BPE", "vocab": vocabulary, "merges": merges, "byte_fallback": true}
	return marshal(t, map[string]any{"added_tokens": added, "model": model})
}

// Folder writes a model's folder, and returns its path. With the template "", the model has none.
func Folder(t testing.TB, template string) string {
	t.Helper()
	config := map[string]any{"eos_token": EOS}
	if template != "" {
		config["chat_template"] = template
	}
	folder := t.TempDir()
	files := map[string][]byte{"tokenizer.json": Tokenizer(t), "tokenizer_config.json": marshal(t, config)}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), text, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func marshal(t testing.TB, value any) []byte {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return text
}
