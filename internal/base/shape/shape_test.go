package shape_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unsafe"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/internal/base/shape"
)

// order has a field of every kind, and uses every option.
type order struct {
	Customer string          `json:"customer" shape:"nonempty"`
	Items    []item          `json:"items" shape:"nonempty"`
	Size     string          `json:"size,omitzero" shape:"enum=small|large"`
	Sauces   []string        `json:"sauces,omitzero" shape:"set=hot|mild"`
	Notes    []string        `json:"notes,omitzero" shape:"filled,plain"`
	Table    int             `json:"table,omitzero" shape:"min=1"`
	Tip      *float64        `json:"tip,omitzero" shape:"needs=table"`
	Address  *address        `json:"address,omitzero"`
	Coupon   json.RawMessage `json:"coupon,omitzero" shape:"opens={["`
	Extra    json.RawMessage `json:"extra,omitzero"`
}

type item struct {
	Dish  string          `json:"dish" shape:"alias=meal"`
	Count *int            `json:"count,omitzero" shape:"min=0"`
	Extra json.RawMessage `json:"extra,omitzero"`
}

type address struct {
	Street string `json:"street"`
}

func validOrder() *order {
	return &order{Customer: "Ida", Items: []item{{Dish: "soup"}}}
}

func broken(path, message string) shape.Fault {
	return shape.Fault{Kind: shape.BrokenRule, Path: path, Message: message}
}

// outline writes a node as, for example, {a:string b?:[int]}, where ? marks an optional field and ! a plain one.
func outline(n *shape.Node) string {
	switch n.Kind {
	case shape.List:
		return "[" + outline(n.Elem) + "]"
	case shape.Struct:
		var fields []string
		for _, field := range n.Fields {
			name := field.Name
			if field.Optional {
				name += "?"
			}
			fields = append(fields, name+":"+outline(field))
		}
		return "{" + strings.Join(fields, " ") + "}"
	}

	names := map[shape.Kind]string{shape.String: "string", shape.Int: "int", shape.Float: "float", shape.JSON: "json"}
	if n.Plain {
		return names[n.Kind] + "!"
	}
	return names[n.Kind]
}

type delivery struct {
	Driver string `json:"driver"`
	address
}

func TestOf(t *testing.T) {
	tests := []struct {
		name string
		node *shape.Node
		want string
	}{
		{
			name: "every kind",
			node: shape.Of[order](),
			want: "{customer:string items:[{dish:string count?:int extra?:json!}] size?:string sauces?:[string] " +
				"notes?:[string!] table?:int tip?:float address?:{street:string} coupon?:json! extra?:json!}",
		},
		{name: "an embedded struct", node: shape.Of[delivery](), want: "{driver:string street:string}"},
		{name: "without some fields", node: shape.Of[item]().Without("count", "extra"), want: "{dish:string}"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if diff := cmp.Diff(test.want, outline(test.node)); diff != "" {
				t.Errorf("outline (-want +got):\n%s", diff)
			}
		})
	}
}

func TestOfPanicsAtAProgrammingError(t *testing.T) {
	type withBool struct {
		A bool `json:"a"`
	}
	type withOptionalStruct struct {
		A address `json:"a,omitzero"`
	}
	type withUnknownOption struct {
		A int `json:"a" shape:"max=1"`
	}
	type withBadMinimum struct {
		A int `json:"a" shape:"min=one"`
	}
	type withUnknownSibling struct {
		A int `json:"a" shape:"needs=b"`
	}
	tests := []struct {
		want     string
		describe func() *shape.Node
	}{
		{want: "unsupported type bool", describe: shape.Of[withBool]},
		{want: "must be a pointer", describe: shape.Of[withOptionalStruct]},
		{want: "unknown option", describe: shape.Of[withUnknownOption]},
		{want: "is not a number", describe: shape.Of[withBadMinimum]},
		{want: "is not a field", describe: shape.Of[withUnknownSibling]},
	}
	for _, test := range tests {
		t.Run(test.want, func(t *testing.T) {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, test.want) {
					t.Errorf("got the panic %q, want %q in it", got, test.want)
				}
			}()
			test.describe()
		})
	}
}

func TestFieldKnowsNoAlias(t *testing.T) {
	node := shape.Of[item]()
	if got := node.Field("dish"); got != node.Fields[0] {
		t.Errorf("got %v for the name, want the first field", got)
	}
	if got := node.Field("meal"); got != nil {
		t.Errorf("got %v for the alias, want nil", got)
	}
}

func TestPresentAndAbsent(t *testing.T) {
	tests := []struct {
		name string
		row  order
		want []string // besides the required fields
	}{
		{name: "a zero row"},
		{name: "an empty string with an address", row: order{Size: strings.Clone("small")[:0]}},
		{name: "an empty list", row: order{Notes: []string{}}, want: []string{"notes"}},
		{name: "pointers to zero", row: order{Tip: new(0.0), Address: &address{}}, want: []string{"tip", "address"}},
		{
			name: "values",
			row:  order{Size: "small", Table: -1, Extra: []byte("1")},
			want: []string{"size", "table", "extra"},
		},
	}
	node := shape.Of[order]()
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			row := unsafe.Pointer(&test.row)
			var present, notAbsent []string
			for i, field := range node.Fields {
				if node.Present(row)&(1<<i) != 0 {
					present = append(present, field.Name)
				}
				if !field.Absent(row) {
					notAbsent = append(notAbsent, field.Name)
				}
			}

			want := append([]string{"customer", "items"}, test.want...)
			if diff := cmp.Diff(want, present); diff != "" {
				t.Errorf("Present (-want +got):\n%s", diff)
			}
			if diff := cmp.Diff(want, notAbsent); diff != "" {
				t.Errorf("not Absent (-want +got):\n%s", diff)
			}
		})
	}
}

func TestFieldsOfAnEmbeddedStructAreReached(t *testing.T) {
	var got delivery
	if faults := shape.Decode(shape.Of[delivery](), []byte(`{"driver":"Bo","street":"Quay"}`), &got); faults != nil {
		t.Fatal(faults)
	}
	want := delivery{Driver: "Bo", address: address{Street: "Quay"}}
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
