package tokenized

import (
	"bytes"
	"encoding/hex"
	"strings"
	"testing"
)

func TestUnsoundRows(t *testing.T) {
	further := &Example{ID: "c", InputIDs: []int{1}, Labels: []int{1}}
	tests := map[string]func(*Row){
		"":                              func(*Row) {},
		"needs an id and a length":      func(r *Row) { r.IDs = r.IDs[:1] },
		"an example has 0":              func(r *Row) { r.Lengths = []int{0, 3} },
		"add up to 2, but there are 3":  func(r *Row) { r.Lengths = []int{1, 1} },
		"is packed to 3":                func(r *Row) { r.Add(further) },
		"2 labels for 3":                func(r *Row) { r.Labels = r.Labels[1:] },
		"input_ids[0] is 10":            func(r *Row) { r.InputIDs[0] = 10 },
		"labels[2] is 8, and neither -": func(r *Row) { r.Labels[2] = 8 },
	}
	for want, damage := range tests {
		t.Run(want, func(t *testing.T) {
			row := &Row{
				IDs:      []string{"a", "b"},
				Lengths:  []int{2, 1},
				InputIDs: []int{7, 8, 9},
				Labels:   []int{NoLoss, 8, 9},
			}
			damage(row)
			got := Settings{VocabularySize: 10, Pack: 3}.check(row)
			if !strings.Contains(got, want) || want == "" && got != "" {
				t.Errorf("got %q", got)
			}
		})
	}
}

func writeIndex(t *testing.T, vocabularySize int) (bin, idx []byte) {
	t.Helper()
	index := NewIndex(vocabularySize)
	bin = index.AppendRow(nil, &Row{InputIDs: []int{1, 2, 0x102}, Lengths: []int{2, 1}})
	var out bytes.Buffer
	if err := index.Write(&out); err != nil {
		t.Fatal(err)
	}
	return bin, out.Bytes()
}

func TestALargeVocabularyTakesFourBytes(t *testing.T) {
	bin, idx := writeIndex(t, smallVocabulary)
	const want = "01000000" + "02000000" + "02010000" + // the tokens
		"4d4d49444944580000" + "0100000000000000" + "04" + "0200000000000000" + "0200000000000000" + // the header
		"02000000" + "01000000" + "0000000000000000" + "0800000000000000" + "0000000000000000" + "0200000000000000"
	if got := hex.EncodeToString(append(bin, idx...)); got != want {
		t.Errorf("got %s", got)
	}
}

func TestEachDamagedByteOfAnIndexIsFound(t *testing.T) {
	bin, idx := writeIndex(t, smallVocabulary-1)
	if _, err := parseIndex(idx, int64(len(bin))); err != nil {
		t.Fatal(err)
	}
	for i := range idx {
		damaged := bytes.Clone(idx)
		damaged[i] ^= 0x84
		for _, content := range [][]byte{damaged, idx[:i]} {
			if _, err := parseIndex(content, int64(len(bin))); err == nil {
				t.Errorf("%x passed", content)
			}
		}
	}
}
