package scan

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"math"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/shape"
	"github.com/babizoo/babizoo/unified"
)

// Member is one of the lists in a file of the layout JSONSplits, such as {"train": [...], "test": [...]}.
type Member struct {
	Key   string
	Start Position // of the opening bracket
	End   int64    // the offset just past the closing bracket
}

// Members finds the lists of a file in the layout JSONSplits.
func Members(file io.ReaderAt) ([]Member, error) {
	text := readFromStart(file)
	skipped := skipByteOrderMark(text) // the decoder's offsets do not count these bytes
	decoder := jsontext.NewDecoder(text, jsontext.AllowInvalidUTF8(true))
	members, err := readMembers(decoder)
	if fault.IsIO(err) {
		return nil, err
	}

	// The decoder knows only offsets, so the lines are counted in a second pass.
	lines := lineCounter{in: readFromStart(file), line: 1}
	if err != nil {
		line := lines.lineAt(skipped + errorOffset(decoder, err))
		return nil, unified.Errorf(line, "json", "%s", shape.SyntaxMessage(err))
	}
	for i := range members {
		m := &members[i]
		m.Start.Offset += skipped
		m.End += skipped
		m.Start.Line = lines.lineAt(m.Start.Offset)
	}
	return members, lines.err
}

func readFromStart(file io.ReaderAt) *bufio.Reader {
	return bufio.NewReaderSize(io.NewSectionReader(file, 0, math.MaxInt64), chunkBytes)
}

// skipByteOrderMark returns the number of bytes that it skipped. It ignores a read error, which the next read will
// meet again.
func skipByteOrderMark(in *bufio.Reader) int64 {
	head, _ := in.Peek(len(byteOrderMark))
	if string(head) != byteOrderMark {
		return 0
	}
	skipped, _ := in.Discard(len(head))
	return int64(skipped)
}

func errorOffset(decoder *jsontext.Decoder, err error) int64 {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return syntax.ByteOffset
	}
	return decoder.InputOffset()
}

// readMembers reads the file's one object. The members that it returns have offsets, but no lines.
func readMembers(decoder *jsontext.Decoder) ([]Member, error) {
	if _, err := decoder.ReadToken(); err != nil { // the opening brace
		return nil, err
	}
	var members []Member
	for decoder.PeekKind() != '}' {
		m, err := readMember(decoder)
		if err != nil {
			return nil, err
		}
		members = append(members, m)
	}
	if _, err := decoder.ReadToken(); err != nil { // the closing brace
		return nil, err
	}

	_, err := decoder.ReadToken()
	if err == nil {
		return nil, errors.New("more text follows the file's object")
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return members, nil
}

func readMember(decoder *jsontext.Decoder) (Member, error) {
	key, err := decoder.ReadToken()
	if err != nil {
		return Member{}, err
	}
	m := Member{Key: key.String()} // a token is only valid until the next read

	opening, err := decoder.ReadToken()
	if err != nil {
		return Member{}, err
	}
	if opening.Kind() != '[' {
		return Member{}, errors.New("each member of the file's object must be a list, under the name of a split")
	}
	m.Start.Offset = decoder.InputOffset() - 1

	for decoder.StackDepth() > 1 {
		if _, err := decoder.ReadToken(); err != nil {
			return Member{}, err
		}
	}
	m.End = decoder.InputOffset()
	return m, nil
}

// lineCounter turns offsets into line numbers.
type lineCounter struct {
	in     io.Reader
	offset int64 // how much has been read from in
	line   int
	err    error
}

// lineAt returns the number of the line that holds the offset. The offsets must be asked for in ascending order.
func (c *lineCounter) lineAt(offset int64) int {
	if _, err := io.Copy(c, io.LimitReader(c.in, offset-c.offset)); err != nil {
		c.err = err
	}
	return c.line
}

// Write counts the bytes and lines of p.
func (c *lineCounter) Write(p []byte) (int, error) {
	c.offset += int64(len(p))
	c.line += bytes.Count(p, []byte("\n"))
	return len(p), nil
}
