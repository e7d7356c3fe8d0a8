package shape_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/internal/base/shape"
)

type parcel struct {
	Label  string          `json:"label"`
	Weight int             `json:"weight"`
	Note   *string         `json:"note,omitzero"`
	Codes  [][]int         `json:"codes,omitzero"`
	Stops  []address       `json:"stops,omitzero"`
	Sender *address        `json:"sender,omitzero"`
	Price  *float64        `json:"price,omitzero"`
	Form   json.RawMessage `json:"form,omitzero"`
}

func TestUnpackGivesWhatWasPacked(t *testing.T) {
	tests := []struct {
		name string
		row  parcel
	}{
		{name: "zero"},
		{name: "empty but present", row: parcel{Note: new(""), Codes: [][]int{}, Sender: &address{}}},
		{name: "large numbers", row: parcel{Weight: -1, Codes: [][]int{{math.MinInt, math.MaxInt}, {}}}},
		{name: "a long text", row: parcel{Label: strings.Repeat("é", 200), Note: new("fragile")}},
		{name: "a float and JSON", row: parcel{Price: new(-0.25), Form: json.RawMessage(`{"a": [1]}`)}},
		{name: "a float that is 0", row: parcel{Price: new(0.0)}},
		{name: "a list of structs", row: parcel{Stops: []address{{Street: "Quay"}, {Street: "Mill"}}}},
	}
	node := shape.Of[parcel]()
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			const prefix = "key"
			packed := shape.Pack(node, []byte(prefix), &test.row)

			var got parcel
			shape.Unpack(node, packed[len(prefix):], &got)
			clear(packed) // the row must not depend on it
			if diff := cmp.Diff(test.row, got); diff != "" {
				t.Errorf("row (-want +got):\n%s", diff)
			}
		})
	}
}

func TestPackLeavesOutTheFieldsThatTheNodeLacks(t *testing.T) {
	node := shape.Of[parcel]().Without("label")
	packed := shape.Pack(node, nil, &parcel{Label: "books", Weight: 3})

	var got parcel
	shape.Unpack(node, packed, &got)
	if diff := cmp.Diff(parcel{Weight: 3}, got); diff != "" {
		t.Errorf("row (-want +got):\n%s", diff)
	}
}
