package table_test

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// storyV1 is a row type as one release has it.
type storyV1 struct {
	Title  string    `json:"title"`
	Author *authorV1 `json:"author,omitzero"`
	Scenes []sceneV1 `json:"scenes,omitzero"`
}

type authorV1 struct {
	Name *string `json:"name,omitzero"`
}

type sceneV1 struct {
	Lines []lineV1 `json:"lines,omitzero"`
	Page  int      `json:"page"`
}

type lineV1 struct {
	Words []string `json:"words"`
}

// storyV2 is storyV1 as a later release has it. It has gained optional fields of every kind: at every depth, and
// before, between and after the others. The fields of a scene have also changed their order.
type storyV2 struct {
	Year   int       `json:"year,omitzero"`
	Title  string    `json:"title"`
	Cover  *picture  `json:"cover,omitzero"`
	Author *authorV2 `json:"author,omitzero"`
	Scenes []sceneV2 `json:"scenes,omitzero"`
	Tags   []string  `json:"tags,omitzero"`
}

type authorV2 struct {
	Photo *picture `json:"photo,omitzero"`
	Name  *string  `json:"name,omitzero"`
}

type sceneV2 struct {
	Pictures []picture `json:"pictures,omitzero"`
	Page     int       `json:"page"`
	Lines    []lineV2  `json:"lines,omitzero"`
}

type lineV2 struct {
	Stress   [][]int  `json:"stress,omitzero"`
	Words    []string `json:"words"`
	Loudness *float64 `json:"loudness,omitzero"`
}

// picture has a required field, which is no obstacle as long as the picture itself is optional.
type picture struct {
	File string `json:"file"`
}

// randomStory returns the same story in both types. Each list may be absent, empty or filled.
func randomStory(random *rand.Rand) (storyV1, storyV2) {
	v1 := storyV1{Title: strings.Repeat("a", random.IntN(3))}
	v2 := storyV2{Title: v1.Title}
	if random.IntN(2) == 0 {
		name := []*string{nil, new("Ilse")}[random.IntN(2)]
		v1.Author = &authorV1{Name: name}
		v2.Author = &authorV2{Name: name}
	}
	v1.Scenes, v2.Scenes = randomLists(random, randomScene)
	return v1, v2
}

func randomScene(random *rand.Rand) (sceneV1, sceneV2) {
	v1 := sceneV1{Page: random.IntN(100)}
	v2 := sceneV2{Page: v1.Page}
	v1.Lines, v2.Lines = randomLists(random, randomLine)
	return v1, v2
}

func randomLine(random *rand.Rand) (lineV1, lineV2) {
	words := []string{"fog", "lifts"}[:random.IntN(3)]
	return lineV1{Words: words}, lineV2{Words: words}
}

func randomLists[V1, V2 any](random *rand.Rand, randomItem func(*rand.Rand) (V1, V2)) ([]V1, []V2) {
	if random.IntN(4) == 0 {
		return nil, nil
	}
	length := random.IntN(3)
	v1 := make([]V1, length)
	v2 := make([]V2, length)
	for i := range length {
		v1[i], v2[i] = randomItem(random)
	}
	return v1, v2
}

func TestAFileOpensWholeAfterItsTypeHasGainedFields(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	// With few rows, some columns are used nowhere, and the reader takes another path.
	for _, count := range []int{0, 1, 1, 1, 1, 2, 2, 3, 500} {
		stored := make([]storyV1, count)
		want := make([]storyV2, count)
		for i := range count {
			stored[i], want[i] = randomStory(random)
		}
		checkRows(t, write(t, stored), want)
	}
}

func TestAFileOpensAfterAnUnusedFieldHasComeIntoUse(t *testing.T) {
	rows := []sparse{{Text: "a", Late: []string{"b"}}}
	checkRows(t, write(t, rows, "early"), rows)
}

// The rows of TestColumnsThatDoNotMatch have one field, "a", of any type.
type (
	required[T any] struct {
		A T `json:"a"`
	}
	optional[T any] struct {
		A *T `json:"a,omitzero"`
	}
)

type pair struct {
	A string `json:"a"`
	B string `json:"b"`
}

// errorReading returns the error of reading, as rows of type Wanted, a file with the columns of Stored. The file has
// no rows, because the columns alone must decide.
func errorReading[Stored, Wanted any](t *testing.T) error {
	_, err := read[Wanted](write(t, []Stored{}))
	return err
}

func TestColumnsThatDoNotMatch(t *testing.T) {
	tests := []struct {
		name string
		read func(*testing.T) error
		want string
	}{
		{
			name: "a file of a later release",
			read: errorReading[storyV2, storyV1],
			want: `the column "year" is unknown; a newer babizoo may have written it`,
		},
		{name: "a file of other rows", read: errorReading[sparse, pair], want: `the column "text" is unknown`},
		{
			name: "an unknown column in a struct",
			read: errorReading[optional[pair], optional[required[string]]],
			want: `the column "a.b" is unknown`,
		},
		{
			name: "an unknown column in a list",
			read: errorReading[required[[]pair], required[[]required[string]]],
			want: `the column "a[].b" is unknown`,
		},
		{
			name: "a column of an unused field",
			read: func(t *testing.T) error {
				_, err := read[sparse](write(t, []sparse{}), "late")
				return err
			},
			want: `the column "late" is unknown`,
		},
		{
			name: "a required column is missing",
			read: errorReading[required[string], pair],
			want: `the required column "b" is missing`,
		},
		{
			name: "a required column is missing in a list",
			read: errorReading[required[[]required[string]], required[[]pair]],
			want: `the required column "a[].b" is missing`,
		},
		{
			name: "a string for an integer",
			read: errorReading[required[string], required[int]],
			want: `the column "a" is not a required int64`,
		},
		{
			name: "an integer for a float",
			read: errorReading[optional[int], optional[float64]],
			want: `the column "a" is not an optional double`,
		},
		{
			name: "optional for required",
			read: errorReading[optional[string], required[string]],
			want: `the column "a" is not a required string`,
		},
		{
			name: "required for optional",
			read: errorReading[required[string], optional[string]],
			want: `the column "a" is not an optional string`,
		},
		{
			name: "a string for a list",
			read: errorReading[required[string], required[[]string]],
			want: `the column "a" is not a required list`,
		},
		{
			name: "a list for a string",
			read: errorReading[required[[]string], required[string]],
			want: `the column "a" is not a required string`,
		},
		{
			name: "a list for a struct",
			read: errorReading[required[[]string], required[pair]],
			want: `the column "a" is not a required struct`,
		},
		{
			name: "a struct for a list",
			read: errorReading[required[required[string]], required[[]string]],
			want: `the column "a" is not a required list`,
		},
		{
			name: "items of another type",
			read: errorReading[required[[]int], required[[]string]],
			want: `the column "a[]" is not a required string`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			err := test.read(t)
			if err == nil {
				t.Fatalf("got no error, want %q", test.want)
			}
			if !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %q, want %q in it", err, test.want)
			}
		})
	}
}
