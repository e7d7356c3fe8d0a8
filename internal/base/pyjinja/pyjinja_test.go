package pyjinja

import (
	"strings"
	"testing"
)

func render(source string) (string, error) {
	data, err := FromJSON([]byte(`{"z": "<é>\u2028", "A": [2.0, 1e-5, 7, null, true], "b": {}}`), strings.Clone)
	if err != nil {
		return "", err
	}
	template, err := Compile(source)
	if err != nil {
		return "", err
	}
	return template.Render(map[string]Value{"data": data})
}

// Each text is what transformers 5.17 gives, but for the date.
func TestRendersAsPythonDoes(t *testing.T) {
	tests := []struct{ name, source, want string }{
		{"the last newline", "a\r\nb\n\n", "a\nb\n"},
		{"block tags take their lines", "  {% if true %}\n  a\n  {# note #}\n  {% endif %}\nb", "  a\nb"},
		{"signs", "a {{- 1 }} {{ 2 -}} \n {%+ if true +%}\nb {{ 3 }}{%- endif %}", "a1 2\nb 3"},
		{"brackets and quotes in text", `it's {{ '}}' }} \n`, `it's }} \n`},
		{"escapes", `{{ '\u00e9\x41\r\\n' }}`, "éA\r\\n"},
		{"values", "{{ none }} {{ missing }} {{ data }}",
			`None  {'z': '<é>\u2028', 'A': [2.0, 1e-05, 7, None, True], 'b': {}}`},
		{"tojson", "{{ data|tojson }}", "{\"z\": \"<é>\u2028\", \"A\": [2.0, 1e-05, 7, null, true], \"b\": {}}"},
		{"tojson with options", "{{ {'b': ['🙂'], 'a': {} }|tojson(indent=1, sort_keys=true, ensure_ascii=true) }}",
			"{\n \"a\": {},\n \"b\": [\n  \"\\ud83d\\ude42\"\n ]\n}"},
		{"dictsort", "{% for k, v in data|dictsort %}{{ k }}{% endfor %}", "Abz"},
		{"map and list", "{{ data|list|map('upper')|join }}", "ZAB"},
		{"sequence", "{{ 'a' is sequence }} {{ 1 is not sequence }}", "True True"},
		{"methods",
			`{{ 'a b c'.split(' ', 1)[-1].startswith(('x', 'b c')) and '-'.join(' d  e\x1c'.strip().split()) }}`,
			"d-e"},
		{"a round forgets", "{% set x = 0 %}{% for i in [1, 2] %}{{ x }}{% set x = i %}{{ x }}{% endfor %}{{ x }}",
			"01020"},
		{"ranges and macros", "{% macro n(i) %}{{ i }}{% endmacro %}" +
			"{% for i in range(900, 0, -1) %}{{ n('') }}{% endfor %}" +
			"{{ range(2)|list }}{{ range(5, 1, -2)|list }}", "[0, 1][5, 3]"},
		{"the date is fixed", "{{ strftime_now('%d %b %Y, 1 Jan') }}", "26 Jul 2024, 1 Jan"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, err := render(test.source)
			if err != nil || got != test.want {
				t.Errorf("got %q and %v, want %q", got, err, test.want)
			}
		})
	}
}

func TestErrors(t *testing.T) {
	tests := map[string]string{
		"line 2: the {{ is not closed": "\n{{ a",
		"line 3":                       "a\n{{ 'b\n' }}{% nonsense %}",
		"limit of 100000 items":        "{{ range(10000000000) }}",
		"limit of 200 deep":            "{% macro again() %}{{ again() }}{% endmacro %}{{ again() }}",
		"no such role":                 "{{ raise_exception('no such role') }}",
		`unknown filter "slugify"`:     "{{ 'a'|slugify }}",
		"has no method strip":          "{{ missing.strip() }}",
		"is not supported":             "{{ 3|list }}",
	}
	for want, source := range tests {
		t.Run(want, func(t *testing.T) {
			if _, err := render(source); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
		})
	}
}
