package scan

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/shape"
	"github.com/babizoo/babizoo/unified"
)

// Member is a list that is a member of a file's one JSON object.
type Member struct {
	Key   string
	Start Position
	End   int64
}

// Members finds the lists of a file in the layout JSONSplits.
func Members(file io.ReaderAt) (members []Member, _ error) {
	whole := func() *bufio.Reader { return bufio.NewReaderSize(io.NewSectionReader(file, 0, 1<<62), chunkBytes) }
	text, skipped := whole(), int64(0)
	if head, _ := text.Peek(len(bom)); string(head) == bom { // a failure comes again
		skipped = int64(len(bom))
		_, _ = text.Discard(len(bom))
	}
	in := jsontext.NewDecoder(text, jsontext.AllowInvalidUTF8(true))
	members, err := readMembers(in)
	if fault.IsIO(err) {
		return nil, err
	}
	lines := lineCounter{in: whole(), line: 1}
	if err != nil {
		at := in.InputOffset()
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			at = syntax.ByteOffset
		}
		return nil, unified.Errorf(lines.at(skipped+at), "json", "%s", shape.SyntaxMessage(err))
	}
	for i := range members {
		m := &members[i]
		m.Start.Offset, m.End = m.Start.Offset+skipped, m.End+skipped
		m.Start.Line = lines.at(m.Start.Offset)
	}
	return members, lines.err
}

func readMembers(in *jsontext.Decoder) (members []Member, err error) {
	if _, err := in.ReadToken(); err != nil {
		return nil, err
	}
	for in.PeekKind() != '}' {
		key, err := in.ReadToken()
		if err != nil {
			return nil, err
		}
		m := Member{Key: key.String()}
		if opening, err := in.ReadToken(); err != nil {
			return nil, err
		} else if opening.Kind() != '[' {
			return nil, errors.New("each member of the file's object must be a list, under the name of a split")
		}
		m.Start.Offset = in.InputOffset() - 1
		for in.StackDepth() > 1 {
			if _, err := in.ReadToken(); err != nil {
				return nil, err
			}
		}
		m.End = in.InputOffset()
		members = append(members, m)
	}
	if _, err = in.ReadToken(); err != nil {
		return nil, err
	}
	if _, err = in.ReadToken(); err == nil {
		return nil, errors.New("more text follows the file's object")
	} else if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return members, nil
}

// lineCounter gives the lines of ascending offsets.
type lineCounter struct {
	in     io.Reader
	offset int64
	line   int
	err    error
}

func (c *lineCounter) at(offset int64) int {
	if _, err := io.Copy(c, io.LimitReader(c.in, offset-c.offset)); err != nil {
		c.err = err
	}
	return c.line
}

func (c *lineCounter) Write(p []byte) (int, error) {
	c.offset, c.line = c.offset+int64(len(p)), c.line+bytes.Count(p, []byte("\n"))
	return len(p), nil
}
