package progress

import (
	"fmt"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestMeterReportsEachChange(t *testing.T) {
	var got []string
	meter := NewMeter(func(done, total int64) { got = append(got, fmt.Sprintf("%d/%d", done, total)) })

	meter.Start(30)
	var workers sync.WaitGroup
	for range 3 {
		workers.Go(func() { meter.Add(10) })
	}
	workers.Wait()
	meter.Start(5)

	want := []string{"0/30", "10/30", "20/30", "30/30", "0/5"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("reports (-want +got):\n%s", diff)
	}
}

func TestAMeterWithoutAReportDoesNothing(t *testing.T) {
	meter := NewMeter(nil)
	if meter != nil {
		t.Fatalf("got %v, want nil", meter)
	}
	meter.Start(1)
	meter.Add(1)
}
