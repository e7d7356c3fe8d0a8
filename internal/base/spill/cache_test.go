package spill

import "testing"

func addSequence(t *testing.T, c *Cache, count int64) *Sequence {
	t.Helper()
	s := c.NewSequence()
	for position := range count {
		if err := s.Add([]byte(valueAt(position))); err != nil {
			t.Fatal(err)
		}
	}
	if err := s.Finish(); err != nil {
		t.Fatal(err)
	}
	return s
}

func checkSequence(t *testing.T, s *Sequence, want int64) {
	t.Helper()
	if s.IsLost() {
		t.Fatalf("the sequence of %d values is lost", want)
	}
	var count int64
	err := s.Each(t.Context(), func(value []byte) error {
		if string(value) != valueAt(count) {
			t.Fatalf("value %d is %.20q, want %.20q", count, value, valueAt(count))
		}
		count++
		return nil
	})
	if err != nil || count != want {
		t.Errorf("got %d values and the error %v, want %d and none", count, err, want)
	}
}

func TestCache(t *testing.T) {
	c := NewCache(t.TempDir(), 1<<30)
	defer c.Close()

	sequences := map[int64]*Sequence{}
	for _, count := range []int64{0, 3, 2000} {
		sequences[count] = addSequence(t, c, count)
	}
	for count, s := range sequences {
		checkSequence(t, s, count)
	}
}

func TestAFullCacheLosesOnlyTheLaterSequences(t *testing.T) {
	c := NewCache(t.TempDir(), 1000)
	defer c.Close()

	small := addSequence(t, c, 10)
	if !addSequence(t, c, 2000).IsLost() {
		t.Error("a sequence that passed the limit is not lost")
	}
	if !c.NewSequence().IsLost() {
		t.Error("a sequence that starts in a full cache is not lost")
	}
	checkSequence(t, small, 10)
}
