package shape_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/internal/base/shape"
)

// orderWith returns the JSON of validOrder with further members.
func orderWith(members string) string {
	return `{"customer":"Ida","items":[{"dish":"soup"}],` + members + `}`
}

// orderOf returns the JSON of an order of the given items.
func orderOf(items string) string {
	return `{"customer":"Ida","items":[` + items + `]}`
}

func decodeOrder(text string) (*order, []shape.Fault) {
	row := new(order)
	return row, shape.Decode(shape.Of[order](), []byte(text), row)
}

func unknown(path string) shape.Fault {
	return shape.Fault{Kind: shape.UnknownKey, Path: path, Message: "is not a known key, and is kept in extra"}
}

func TestDecodeLosesNothing(t *testing.T) {
	tests := []struct {
		name       string
		text       string
		want       func(*order) // changes validOrder into what is wanted
		wantFaults []shape.Fault
	}{
		{name: "null is absent", text: orderWith(`"tip":null,"notes":null,"extra":null`), want: func(*order) {}},
		{name: "an alias", text: orderOf(`{"meal":"soup"}`), want: func(*order) {}},
		{name: "zero is present", text: orderWith(`"tip":0`), want: func(o *order) { o.Tip = new(0.0) }},
		{name: "an empty list", text: orderWith(`"notes":[]`), want: func(o *order) { o.Notes = []string{} }},
		{name: "a whole number with a point", text: orderWith(`"table":3.0`), want: func(o *order) { o.Table = 3 }},
		{
			name: "an integer that a float cannot hold",
			text: orderWith(`"table":9007199254740993`),
			want: func(o *order) { o.Table = 9007199254740993 },
		},
		{
			name: "JSON loses only its white space",
			text: orderWith(`"coupon":{ "b": 1.50, "a": null }`),
			want: func(o *order) { o.Coupon = []byte(`{"b":1.50,"a":null}`) },
		},
		{
			name: "JSON within a string",
			text: orderWith(`"coupon":"[1, 2]"`),
			want: func(o *order) { o.Coupon = []byte(`[1,2]`) },
		},
		{
			name: "a string that only starts as JSON does",
			text: orderWith(`"coupon":"[1"`),
			want: func(o *order) { o.Coupon = []byte(`"[1"`) },
		},
		{name: "an empty extra", text: orderWith(`"extra":{}`), want: func(o *order) { o.Extra = []byte(`{}`) }},
		{
			name:       "an unknown key joins extra",
			text:       orderWith(`"waiter":"Bo","extra":{"a":1}`),
			want:       func(o *order) { o.Extra = []byte(`{"waiter":"Bo","a":1}`) },
			wantFaults: []shape.Fault{unknown("waiter")},
		},
		{
			name:       "the nearest extra takes it",
			text:       orderOf(`{"dish":"soup","salt":true}`),
			want:       func(o *order) { o.Items[0].Extra = []byte(`{"salt":true}`) },
			wantFaults: []shape.Fault{unknown("items[0].salt")},
		},
		{
			name: "a deeper key is named by its pointer",
			text: orderWith(`"address":{"street":"Quay","a/b":2}`),
			want: func(o *order) {
				o.Address = &address{Street: "Quay"}
				o.Extra = []byte(`{"/address/a~1b":2}`)
			},
			wantFaults: []shape.Fault{unknown("address.a/b")},
		},
		{
			name: "a misspelt key",
			text: orderWith(`"Addrass":1`),
			want: func(o *order) { o.Extra = []byte(`{"Addrass":1}`) },
			wantFaults: []shape.Fault{{
				Kind:    shape.MisspeltKey,
				Path:    "Addrass",
				Message: `is not a known key; did you mean "address"? It is kept in extra`,
			}},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, faults := decodeOrder(test.text)
			want := validOrder()
			test.want(want)
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("row (-want +got):\n%s", diff)
			}
			if diff := cmp.Diff(test.wantFaults, faults); diff != "" {
				t.Errorf("faults (-want +got):\n%s", diff)
			}
		})
	}
}

func TestDecodeReportsBrokenRules(t *testing.T) {
	tests := []struct {
		name string
		text string
		want []shape.Fault
	}{
		{name: "no object", text: `[]`, want: []shape.Fault{broken("", "is a list, but must be an object")}},
		{name: "a missing key", text: orderOf(`{}`), want: []shape.Fault{broken("items[0].dish", "is missing")}},
		{
			name: "a required key is null",
			text: orderOf(`{"dish":null}`),
			want: []shape.Fault{broken("items[0].dish", "is null, but must be a string")},
		},
		{
			name: "a required key is misspelt",
			text: `{"custmer":"Ida","items":[]}`,
			want: []shape.Fault{
				broken("customer", `is missing: "custmer" stands in its place; did you mean "customer"?`),
			},
		},
		{
			name: "reading goes on after a wrong type",
			text: orderWith(`"table":"3","notes":["a",{"b":[]}],"address":7`),
			want: []shape.Fault{
				broken("table", "is a string, but must be a number"),
				broken("notes[1]", "is an object, but must be a string"),
				broken("address", "is a number, but must be an object"),
			},
		},
		{
			name: "a fraction",
			text: orderWith(`"table":1.5`),
			want: []shape.Fault{broken("table", "is 1.5, but must be a whole number of 64 bits")},
		},
		{
			name: "too large",
			text: orderWith(`"tip":1e999`),
			want: []shape.Fault{broken("tip", "is 1e999, which is too large")},
		},
		{
			name: "a zero that would pass for absent",
			text: orderWith(`"table":0`),
			want: []shape.Fault{broken("table", "is 0, but must be at least 1")},
		},
		{
			name: "a name and its alias",
			text: orderOf(`{"dish":"soup","meal":"stew"}`),
			want: []shape.Fault{broken("items[0].meal", "is given twice, as dish and as meal")},
		},
		{
			name: "a key both in and beside extra",
			text: orderWith(`"a":1,"extra":{"a":2}`),
			want: []shape.Fault{unknown("a"), broken("extra", "holds a key that also stands beside it")},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, got := decodeOrder(test.text)
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("faults (-want +got):\n%s", diff)
			}
		})
	}
}

func TestDecodeStopsAtAFatalFault(t *testing.T) {
	tests := []struct {
		name        string
		text        string
		wantKind    shape.FaultKind
		wantMessage string
	}{
		{name: "no text", text: ``, wantKind: shape.Syntax, wantMessage: "cut off"},
		{name: "cut off", text: `{"items":[{"dish":`, wantKind: shape.Syntax, wantMessage: "cut off"},
		{name: "a stray byte", text: `{"tip":x}`, wantKind: shape.Syntax, wantMessage: "at byte 8 of the record"},
		{name: "a repeated key", text: orderWith(`"items":[]`), wantKind: shape.Syntax, wantMessage: "duplicate"},
		{name: "not UTF-8", text: orderWith("\"size\":\"\xff\""), wantKind: shape.Syntax, wantMessage: "UTF-8"},
		{name: "text after the end", text: orderOf("") + "{}", wantKind: shape.Syntax, wantMessage: "more text"},
		{
			name:        "too deep",
			text:        orderWith(`"coupon":` + strings.Repeat("[", shape.MaxDepth)),
			wantKind:    shape.Limit,
			wantMessage: "limit of 64",
		},
		{
			name:        "too many objects",
			text:        orderOf(strings.Repeat(`{"dish":""},`, 100_000) + `{}`),
			wantKind:    shape.Limit,
			wantMessage: "limit of 100000 objects",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, faults := decodeOrder(test.text)
			if len(faults) != 1 {
				t.Fatalf("got the faults %v, want one", faults)
			}
			got := faults[0]
			if got.Kind != test.wantKind {
				t.Errorf("got the kind %d, want %d", got.Kind, test.wantKind)
			}
			if !strings.Contains(got.Message, test.wantMessage) {
				t.Errorf("got %q, want %q in it", got.Message, test.wantMessage)
			}
			if !got.Fatal() {
				t.Errorf("%v is not fatal", got)
			}
		})
	}
}

func TestAnUnknownKeyIsAnErrorWhereItCannotBeKept(t *testing.T) {
	got := shape.Decode(shape.Of[address](), []byte(`{"street":"Quay","floor":2}`), new(address))
	if diff := cmp.Diff([]shape.Fault{broken("floor", "is not a known key")}, got); diff != "" {
		t.Errorf("faults (-want +got):\n%s", diff)
	}
}

func TestUnknownKeysDoNotCrowdOutAnError(t *testing.T) {
	var members strings.Builder
	for i := range 500 {
		fmt.Fprintf(&members, `"key%d":0,`, i)
	}
	_, faults := decodeOrder(orderWith(members.String() + `"size":1`))

	if want := broken("size", "is a number, but must be a string"); !slices.Contains(faults, want) {
		t.Errorf("the faults lack %v", want)
	}
	if len(faults) != 101 {
		t.Errorf("got %d faults, want 100 warnings and the error", len(faults))
	}
}

func TestDecodeClearsTheSpareCapacityThatItUses(t *testing.T) {
	earlier := []item{{Dish: "stew", Count: new(2)}}
	got := &order{Items: earlier[:0]}
	if faults := shape.Decode(shape.Of[order](), []byte(orderOf(`{"dish":"soup"}`)), got); faults != nil {
		t.Fatal(faults)
	}

	if diff := cmp.Diff(validOrder(), got); diff != "" {
		t.Errorf("row (-want +got):\n%s", diff)
	}
	if &got.Items[0] != &earlier[0] {
		t.Error("the list was allocated again")
	}
}

func TestTooDeep(t *testing.T) {
	atLimit := strings.Repeat("[", shape.MaxDepth)
	tests := []struct {
		name string
		text string
		want bool
	}{
		{name: "at the limit", text: atLimit},
		{name: "over the limit", text: atLimit + "{", want: true},
		{name: "side by side", text: strings.Repeat("{},[],", 100)},
		{name: "in a string", text: `["` + atLimit + `"]`},
		{name: "after an escaped quote", text: `["\"` + atLimit + `"]`},
		{name: "after an escaped backslash", text: `["\\",` + atLimit, want: true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := shape.TooDeep([]byte(test.text)); got != test.want {
				t.Errorf("got %t, want %t", got, test.want)
			}
		})
	}
}
