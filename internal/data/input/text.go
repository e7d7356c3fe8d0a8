package input

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/transform"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/unified"
)

// Encoding returns the encoding of a name such as "windows-1252". It is nil for no name, and for the
// encodings that are told without one.
func Encoding(name string) (e encoding.Encoding, err error) {
	if name == "" || strings.HasPrefix(strings.ToLower(name), "utf") {
		return e, nil
	}
	// Python's users write latin-1 and shift_jis.
	for _, spelling := range []string{name, strings.ReplaceAll(name, "-", ""), strings.ReplaceAll(name, "_", "-")} {
		if e, err = htmlindex.Get(spelling); err == nil {
			return e, nil
		}
	}
	return nil, fault.Usagef("--encoding %q is not known; try windows-1252, iso-8859-2, macintosh or gbk", name)
}

// utf16Order tells UTF-16 by its byte order mark, or by the zero halves of its first characters,
// which in all our formats are ASCII. It returns nil for other text.
func utf16Order(head []byte) binary.ByteOrder {
	switch {
	case len(head) < 2 || bytes.HasPrefix(head, []byte("\xff\xfe\x00\x00")):
	case head[0] == 0xFF && head[1] == 0xFE:
		return binary.LittleEndian
	case head[0] == 0xFE && head[1] == 0xFF:
		return binary.BigEndian
	case len(head) < 4:
	case head[0] != 0 && head[1] == 0 && head[2] != 0 && head[3] == 0:
		return binary.LittleEndian
	case head[0] == 0 && head[1] != 0 && head[2] == 0 && head[3] != 0:
		return binary.BigEndian
	}
	return nil
}

// endsLinesWithCR tells the files of old Macs, and of Excel there, from a stray CR within a line.
func endsLinesWithCR(text []byte) bool {
	text = bytes.TrimRight(text, "\r\n")
	lone := 0
	for line := range bytes.Lines(text) {
		lone += bytes.Count(bytes.TrimRight(line, "\r\n"), []byte("\r"))
	}
	return lone > bytes.Count(text, []byte("\n"))
}

// decoding is what stands between a file and plain UTF-8.
type decoding struct {
	order  binary.ByteOrder
	legacy encoding.Encoding
	cr     bool
}

func detect(head []byte) decoding {
	d := decoding{order: utf16Order(head)}
	d.cr = endsLinesWithCR(d.head(head))
	return d
}

// head decodes as much as it can: a head may end in the middle of a character.
func (d decoding) head(raw []byte) []byte {
	if d == (decoding{}) {
		return raw
	}
	var text bytes.Buffer
	_ = d.copy(&text, bytes.NewReader(raw))
	return text.Bytes()
}

// decodeHead returns the start of a file as adapters see it: in whole lines, where it has any.
func decodeHead(raw []byte) []byte {
	text := bytes.TrimPrefix(detect(raw).head(raw), []byte("\ufeff"))
	if end := bytes.LastIndexByte(text, '\n'); len(raw) == headBytes && end > len(text)/2 {
		text = text[:end+1]
	}
	return append([]byte{}, text...)
}

var errMalformed = errors.New("malformed text")

// runes returns a function that reads the next character. Unlike the usual decoders, it fails where
// they would put U+FFFD. Undecoded bytes are passed on singly.
func (d decoding) runes(stream io.Reader) func() (rune, error) {
	if d.legacy != nil {
		stream = transform.NewReader(stream, d.legacy.NewDecoder())
	}
	in := bufio.NewReaderSize(stream, headBytes)
	var pair [2]byte
	unit := func() (rune, error) {
		_, err := io.ReadFull(in, pair[:])
		if errors.Is(err, io.ErrUnexpectedEOF) {
			err = errMalformed
		}
		return rune(d.order.Uint16(pair[:])), err
	}
	return func() (r rune, err error) {
		switch {
		case d.order != nil:
			if r, err = unit(); err != nil || !utf16.IsSurrogate(r) {
				return r, err
			}
			second, _ := unit() // if there is none, the pair does not decode
			r = utf16.DecodeRune(r, second)
		case d.legacy != nil:
			r, _, err = in.ReadRune()
		default:
			b, err := in.ReadByte()
			return rune(b), err
		}
		if r == utf8.RuneError {
			err = errMalformed
		}
		return r, err
	}
}

func (d decoding) copy(out io.Writer, in io.Reader) error {
	next, text := d.runes(in), make([]byte, 0, headBytes+utf8.UTFMax)
	for line, last := 1, rune(0); ; {
		r, err := next()
		if err != nil || len(text) >= headBytes {
			if _, err := out.Write(text); err != nil {
				return err
			}
			text = text[:0]
		}
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, errMalformed):
			return unified.Errorf(line, "encoding", "the line is not valid in the file's encoding: the file is damaged or cut off, or --encoding is wrong")
		case err != nil:
			return err
		case d.cr && r == '\n' && last == '\r':
		case r == '\n' || d.cr && r == '\r':
			text = append(text, '\n')
			line++
		case d.order == nil && d.legacy == nil:
			text = append(text, byte(r))
		default:
			text = utf8.AppendRune(text, r)
		}
		last = r
	}
}

// Decode returns the location of the file as UTF-8 whose lines end in LF or CRLF. That is its own
// location, if it needs no decoding. The fallback encoding applies only to a file that is not valid
// UTF-8, so it cannot spoil the clean files of a folder.
func (n *Finder) Decode(ctx context.Context, f *File, fallback encoding.Encoding) (string, error) {
	if f.Rows != "" {
		return f.Rows, nil
	}
	file, err := n.Store.Open(ctx, f.Location)
	if err != nil {
		return "", err
	}
	defer file.Close()
	head := make([]byte, headBytes)
	size, err := file.ReadAt(head, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return "", err
	}
	d := detect(head[:size])
	if fallback != nil && d.order == nil {
		_, err := io.Copy(io.Discard, transform.NewReader(io.NewSectionReader(file, 0, 1<<62), encoding.UTF8Validator))
		if errors.Is(err, encoding.ErrInvalidUTF8) {
			d.legacy = fallback
		} else if err != nil {
			return "", err
		}
	}
	if d == (decoding{}) {
		return f.Location, nil
	}
	return n.spool(ctx, func(out io.Writer) error { return d.copy(out, file) })
}
