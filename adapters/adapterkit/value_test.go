package adapterkit_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/adapters/adapterkit"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
)

func parseValue(text string) *adapterkit.Value {
	return adapterkit.ParseValue(adapterkit.Chunk{Line: 10, Text: text})
}

func ExampleValue() {
	item := adapterkit.ParseValue(adapterkit.Chunk{
		Line: 1,
		Text: `{"id": 7, "question": "Who?", "answers": [{"text": "Ilse", "votes": 3}]}`,
	})
	fmt.Println(item.Get("question").Text())
	fmt.Println(item.Get("answers").At(0).Get("text").Text())
	fmt.Println(string(item.Extra()))

	item.Get("id").Text()
	fmt.Println(item.Err())
	// Output:
	// Who?
	// Ilse
	// {"id":7,"/answers/0/votes":3}
	// line 1: error[fields]: id: is 7, but must be a string
}

func TestValueKeepsWhatIsNotRead(t *testing.T) {
	const text = `{"a/b": {"c": 1, "d": [2, 3.0]}, "list": [{"x": "y", "z": null}], "none": []}`
	type value = adapterkit.Value

	for _, test := range []struct {
		name string
		read func(*value)
		want string
	}{
		{name: "nothing is read", read: func(v *value) { v.Get("list").At(0).Raw() }, want: text},
		{
			name: "parts are read",
			read: func(v *value) {
				v.Get("a/b").Get("d").At(1).Int()
				v.Get("list").At(0).Get("x").Text()
				v.Get("none").Items()
			},
			want: `{"/a~1b/c": 1, "/a~1b/d/0": 2, "/list/0/z": null}`,
		},
		{
			name: "a part has an extra of its own, or is taken whole",
			read: func(v *value) {
				v.Get("list").At(0).Extra()
				v.Get("a/b").JSON()
			},
			want: `{"none": []}`,
		},
		{
			name: "a part is kept, and items are detached",
			read: func(v *value) {
				v.Get("a/b").Get("c").Int()
				v.Get("a/b").Keep()
				v.Get("list").Detach()
			},
			want: `{"a/b": {"c": 1, "d": [2, 3.0]}, "none": []}`,
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			v := parseValue(text)
			test.read(v)
			ct.Must(t, v.Err())
			ct.Equal(t, v.Extra(), test.want)
		})
	}
}

func TestValuePlacesItsFirstFault(t *testing.T) {
	for _, test := range []struct{ name, text, want string }{
		{"a missing key", "{\"turns\": [\n{}]}", "line 11: error[fields]: turns[0].start: is missing"},
		{"a missing list", `{}`, "line 10: error[fields]: turns: is missing"},
		{"a short list", `{"turns": []}`, "line 10: error[fields]: turns[0]: is missing"},
		{"null", `{"turns": null}`, "turns: is null, but must be a list or an object"},
		{
			"a wrong type", "{\"turns\": [{\n\n\"start\": \"1\"}]}",
			`line 12: error[fields]: turns[0].start: is "1", but`,
		},
		{"a fraction", `{"turns": [{"start": 1.5}]}`, "must be a whole number"},
		{"a huge number", `{"turns": [{"start": 1e30}]}`, "must be a whole number"},
		{"a list for an object", `[1]`, "is [1], but must be an object"},
		{"a repeated key", "{\"a\": 1,\n\"a\": 2}", "error[json]"},
		{"text after the value", `{} {}`, "more text follows"},
		{"a wrong bracket", `{"turns": [}`, "error[json]"},
		{"deep nesting", strings.Repeat("[", 100), "error[limit]"},
		{"too many values", "[" + strings.Repeat("0,", 1_000_000) + "0]", "error[limit]"},
	} {
		t.Run(test.name, func(t *testing.T) {
			v := parseValue(test.text)
			v.Get("turns").At(0).Get("start").Int()
			v.Get("later").Text()
			if err := v.Err(); err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want %q", err, test.want)
			}
		})
	}
}

func TestADetachedItemKeepsItsOwnFault(t *testing.T) {
	list := parseValue(`[1, "b"]`)
	items := list.Detach()
	for _, item := range items {
		item.Text()
	}
	ct.Equal(t, []bool{list.Err() != nil, items[0].Err() != nil, items[1].Err() != nil}, `[false, true, false]`)
}

func TestAllJSONItemsYieldsWhatLiesBesideThePointer(t *testing.T) {
	var got []string
	for item, err := range adapterkit.AllJSONItems(strings.NewReader(`{"v": 1, "data": [2], "w": [3]}`), "/data/*") {
		ct.Must(t, err)
		got = append(got, fmt.Sprint(item.Path, " ", item.Text, " ", item.IsAside))
	}
	ct.Equal(t, got, `["[v] 1 true", "[data 0] 2 false", "[w] [3] true"]`)
}
