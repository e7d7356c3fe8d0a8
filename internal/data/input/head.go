package input

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"regexp"

	"github.com/go-json-experiment/json/jsontext"
)

const (
	// headBytes is how much of a file's start is used to tell its format.
	headBytes = 64 << 10
	// maxHeadBytes is how far a head may grow if that says too little. It is the limit on a record in text.
	maxHeadBytes = 16 << 20
)

// Head is the start of a file.
type Head struct {
	// Text is in UTF-8. It is not nil, which to an adapter would mean that only the name is being asked about.
	Text []byte
	// IsWhole says that the file has no more.
	IsWhole bool
}

// newHead returns a copy of a file's first bytes as adapters see it.
func newHead(raw []byte, isWhole bool) Head {
	text := detectDecoding(raw).decodePrefix(raw)
	text = bytes.TrimPrefix(text, []byte(utf8Mark))

	// Drop the line that the head's end has cut, unless little would be left.
	if lastNewline := bytes.LastIndexByte(text, '\n'); !isWhole && lastNewline > len(text)/2 {
		text = text[:lastNewline+1]
	}
	return Head{Text: append([]byte{}, text...), IsWhole: isWhole}
}

// numberedStart matches the start of a file of numbered lines, which may have a heading such as "#weather#".
var numberedStart = regexp.MustCompile(`\A\s*(#[^\n]*#\s+)?\d+ `)

// SaysTooLittle reports whether the head ends before anything that shows a format: before the first field after a tab
// in numbered lines, within the first object of JSON, or within the first line of any other text.
func (h Head) SaysTooLittle() bool {
	if h.IsWhole {
		return false
	}
	if numberedStart.Match(h.Text) {
		return !hasSecondField(h.Text)
	}

	first := bytes.TrimLeft(h.Text, "[ \t\r\n")
	if !bytes.HasPrefix(first, []byte("{")) {
		return !bytes.ContainsRune(first, '\n')
	}
	err := jsontext.NewDecoder(bytes.NewBuffer(first)).SkipValue()
	return errors.Is(err, io.ErrUnexpectedEOF)
}

// hasSecondField reports whether a whole line has text after a tab. Spreadsheets pad lines with tabs.
func hasSecondField(text []byte) bool {
	for line := range bytes.Lines(text) {
		if bytes.HasSuffix(line, []byte("\n")) && bytes.ContainsRune(bytes.TrimSpace(line), '\t') {
			return true
		}
	}
	return false
}

// headReader lets a stream's start be looked at, and then be read along with the rest.
type headReader struct {
	in  io.Reader
	raw []byte // what has been taken from in, and not yet been read
	err error  // what in has ended with
}

// peek returns the head of the given size.
func (r *headReader) peek(size int) Head {
	if r.err == nil && len(r.raw) < size {
		more := bytes.NewBuffer(r.raw)
		more.Grow(min(size, headBytes) + bytes.MinRead) // It would otherwise grow in small steps.
		_, r.err = io.CopyN(more, r.in, int64(size-len(r.raw)))
		r.raw = more.Bytes()
	}
	return newHead(r.raw, errors.Is(r.err, io.EOF))
}

// readOn returns a head that says enough. If there is none within the limit, it returns one of the usual size.
func (r *headReader) readOn() Head {
	const growth = 4
	usual := r.peek(headBytes)
	head := usual
	for size := growth * headBytes; head.SaysTooLittle(); size *= growth {
		if size > maxHeadBytes {
			return usual
		}
		head = r.peek(size)
	}
	return head
}

// Read returns an error that peek has met, too, once it gets there.
func (r *headReader) Read(p []byte) (int, error) {
	if len(r.raw) > 0 {
		n := copy(p, r.raw)
		r.raw = r.raw[n:]
		return n, nil
	}
	r.raw = nil
	if r.err != nil {
		return 0, r.err
	}
	return r.in.Read(p)
}

// Head returns the start of a Readable file, and more of it if that says too little.
func (f *Finder) Head(ctx context.Context, file *File) (Head, error) {
	in, err := f.Store.Open(ctx, cmp.Or(file.Rows, file.Location))
	if err != nil {
		return Head{}, err
	}
	defer in.Close()

	reader := headReader{in: in}
	head := reader.readOn()
	if reader.err != nil && !errors.Is(reader.err, io.EOF) {
		return Head{}, reader.err
	}
	return head, nil
}
