package jsonio_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/internal/base/jsonio"
)

func TestEncoderDoesNotEscapeHTML(t *testing.T) {
	var out strings.Builder
	if err := jsonio.NewEncoder(&out).Encode("<a&b>"); err != nil {
		t.Fatal(err)
	}
	const want = `"<a&b>"` + "\n"
	if got := out.String(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// endlessLine reads as zero bytes without end.
type endlessLine struct{}

func (endlessLine) Read(p []byte) (int, error) {
	clear(p)
	return len(p), nil
}

func TestLines(t *testing.T) {
	errDisk := errors.New("the disk failed")
	tests := []struct {
		name    string
		in      io.Reader
		want    []string // number:text, where an error's line has no text
		wantErr error
	}{
		{name: "empty", in: strings.NewReader("")},
		{name: "no final newline", in: strings.NewReader("a\nb"), want: []string{"1:a", "2:b"}},
		{name: "blank lines", in: strings.NewReader("\n a \r\n\t\nb\n\n"), want: []string{"2:a", "4:b"}},
		{name: "byte order marks", in: strings.NewReader("\ufeffa\n\ufeff\n\ufeffb\n"), want: []string{"1:a", "3:b"}},
		{
			name:    "a read fails within a line",
			in:      io.MultiReader(strings.NewReader("a\nhalf"), iotest.ErrReader(errDisk)),
			want:    []string{"1:a", "2:"},
			wantErr: errDisk,
		},
		{
			name:    "too long",
			in:      io.MultiReader(strings.NewReader("a\n\n"), endlessLine{}),
			want:    []string{"1:a", "3:"},
			wantErr: jsonio.ErrLineTooLong,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var got []string
			var gotErr error
			for line, err := range jsonio.Lines(test.in) {
				got = append(got, fmt.Sprintf("%d:%s", line.Number, line.Text))
				gotErr = err
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("lines (-want +got):\n%s", diff)
			}
			if !errors.Is(gotErr, test.wantErr) {
				t.Errorf("got the error %v, want %v", gotErr, test.wantErr)
			}
		})
	}
}
