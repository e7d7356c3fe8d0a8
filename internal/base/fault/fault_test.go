package fault_test

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"testing"

	"github.com/babizoo/babizoo/internal/base/fault"
)

func TestKinds(t *testing.T) {
	pathError := &fs.PathError{Op: "open", Path: "a", Err: fs.ErrPermission}
	tests := []struct {
		name      string
		err       error
		wantUsage bool
		wantIO    bool
	}{
		{name: "nil"},
		{name: "truncated data", err: io.ErrUnexpectedEOF},
		{name: "usage", err: fault.Usagef("bad flag"), wantUsage: true},
		{name: "wrapped usage", err: fmt.Errorf("recipe: %w", fault.Usagef("bad key")), wantUsage: true},
		{name: "file", err: pathError, wantIO: true},
		{name: "wrapped file", err: fmt.Errorf("shard: %w", pathError), wantIO: true},
		{name: "rename", err: &os.LinkError{Op: "rename", Err: fs.ErrExist}, wantIO: true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := errors.Is(test.err, fault.ErrUsage); got != test.wantUsage {
				t.Errorf("matches ErrUsage: got %t, want %t", got, test.wantUsage)
			}
			if got := fault.IsIO(test.err); got != test.wantIO {
				t.Errorf("IsIO: got %t, want %t", got, test.wantIO)
			}
		})
	}
}

func TestEach(t *testing.T) {
	a := errors.New("a")
	b := errors.New("b")
	c := errors.New("c")
	tests := []struct {
		name string
		err  error
		want []error
	}{
		{name: "nil"},
		{name: "one", err: a, want: []error{a}},
		{name: "nested joins", err: errors.Join(a, errors.Join(b, c)), want: []error{a, b, c}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := fault.Each(test.err); !slices.Equal(got, test.want) {
				t.Errorf("got %v, want %v", got, test.want)
			}
		})
	}
}
