package input

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"regexp"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/transform"

	"github.com/babizoo/babizoo/internal/base/fault"
)

// The byte order marks.
const (
	utf8Mark              = "\xef\xbb\xbf"
	utf16LittleEndianMark = "\xff\xfe"
	utf16BigEndianMark    = "\xfe\xff"
	utf32LittleEndianMark = "\xff\xfe\x00\x00"
	utf32BigEndianMark    = "\x00\x00\xfe\xff"
)

// unicodeName matches the names of UTF-8 and UTF-16, in Python's spellings too.
var unicodeName = regexp.MustCompile(`(?i)^utf[-_]?(8([-_]?(sig|bom))?|16([-_]?[lb]e)?)$`)

// Encoding returns the encoding of a name such as "windows-1252". It returns nil for an empty name, and for UTF-8
// and UTF-16, which are recognised without one.
func Encoding(name string) (encoding.Encoding, error) {
	if name == "" || unicodeName.MatchString(name) {
		return nil, nil
	}
	// The other spellings are for Python's names, such as latin-1 and euc_jp.
	spellings := []string{name, strings.ReplaceAll(name, "-", ""), strings.ReplaceAll(name, "_", "-")}
	for _, spelling := range spellings {
		if found, err := htmlindex.Get(spelling); err == nil {
			return found, nil
		}
	}
	return nil, fault.Usagef("--encoding %q is not known; try windows-1252, iso-8859-2, macintosh or gbk", name)
}

// Decode returns the location of the file as UTF-8 whose lines end in LF or CRLF. That is its own location if it
// needs no decoding. The fallback encoding, which may be nil, applies only to a file that is not valid UTF-8. So it
// cannot spoil the clean files of a folder.
func (f *Finder) Decode(ctx context.Context, file *File, fallback encoding.Encoding) (string, error) {
	if file.Rows != "" {
		return file.Rows, nil
	}
	in, err := f.Store.Open(ctx, file.Location)
	if err != nil {
		return "", err
	}
	defer in.Close()

	head, err := readHead(in)
	if err != nil {
		return "", err
	}
	d := detectDecoding(head)
	if fallback != nil && d.utf16 == nil {
		valid, err := isUTF8(in)
		if err != nil {
			return "", err
		}
		if !valid {
			d.legacy = fallback
		}
	}

	if d.changesNothing() {
		return file.Location, nil
	}
	return f.spool(ctx, func(out io.Writer) error { return d.copy(out, in) })
}

// OpenText opens what Decode has returned, past any byte order mark.
func (f *Finder) OpenText(ctx context.Context, location string) (io.ReadCloser, error) {
	file, err := f.Store.Open(ctx, location)
	if err != nil {
		return nil, err
	}
	text := bufio.NewReaderSize(file, headBytes)
	start, err := text.Peek(len(utf8Mark))
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, errors.Join(err, file.Close())
	}
	if string(start) == utf8Mark {
		_, _ = text.Discard(len(start)) // they are in the buffer
	}
	return struct {
		io.Reader
		io.Closer
	}{text, file}, nil
}

func readHead(in io.ReaderAt) ([]byte, error) {
	head := make([]byte, headBytes)
	size, err := in.ReadAt(head, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	return head[:size], nil
}

func isUTF8(in io.ReaderAt) (bool, error) {
	whole := io.NewSectionReader(in, 0, math.MaxInt64)
	_, err := io.Copy(io.Discard, transform.NewReader(whole, encoding.UTF8Validator))
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		return false, nil
	}
	return err == nil, err
}

func detectDecoding(head []byte) decoding {
	d := decoding{utf16: utf16Order(head)}
	d.crEndsLines = endsLinesWithCR(d.decodePrefix(head))
	return d
}

// utf16Order returns the byte order of UTF-16 text, or nil for other text. Without a byte order mark it goes by the
// zero halves of the first two characters, which are ASCII in all our formats.
func utf16Order(head []byte) binary.ByteOrder {
	switch {
	case bytes.HasPrefix(head, []byte(utf32LittleEndianMark)):
		return nil
	case bytes.HasPrefix(head, []byte(utf16LittleEndianMark)):
		return binary.LittleEndian
	case bytes.HasPrefix(head, []byte(utf16BigEndianMark)):
		return binary.BigEndian
	case len(head) < 4:
		return nil
	case head[0] != 0 && head[1] == 0 && head[2] != 0 && head[3] == 0:
		return binary.LittleEndian
	case head[0] == 0 && head[1] != 0 && head[2] == 0 && head[3] != 0:
		return binary.BigEndian
	}
	return nil
}

// endsLinesWithCR reports whether most lines end in a lone CR, as Excel on a Mac saves them. A stray CR within a
// line does not count.
func endsLinesWithCR(text []byte) bool {
	text = bytes.TrimRight(text, "\r\n")
	loneCRs := 0
	for line := range bytes.Lines(text) {
		loneCRs += bytes.Count(bytes.TrimRight(line, "\r\n"), []byte("\r"))
	}
	return loneCRs > bytes.Count(text, []byte("\n"))
}
