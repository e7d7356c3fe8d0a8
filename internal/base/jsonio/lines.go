package jsonio

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
)

// MaxLineBytes is the limit on the length of a line of JSONL, with its newline.
const MaxLineBytes = 64 << 20

// ErrLineTooLong is the error for a line that is longer than MaxLineBytes.
var ErrLineTooLong = errors.New("the line is longer than the limit of 64 MiB")

const byteOrderMark = "\ufeff"

// Line is a line of JSONL that is not blank.
type Line struct {
	// Number counts from 1, and counts blank lines too.
	Number int
	// Text has no white space around it. It is valid only until the next line is read.
	Text []byte
}

// Lines yields the lines of a JSONL file that are not blank. It removes a byte order mark from the start of any
// line, since files that were concatenated have several.
//
// An error ends the sequence. It is ErrLineTooLong or the reader's own, and comes with the Number of the line that
// could not be read.
func Lines(in io.Reader) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		scanner := newLineScanner(in)
		number := 0
		for scanner.Scan() {
			number++
			text := bytes.TrimSpace(bytes.TrimPrefix(scanner.Bytes(), []byte(byteOrderMark)))
			if len(text) == 0 {
				continue
			}
			if !yield(Line{Number: number, Text: text}, nil) {
				return
			}
		}

		err := scanner.Err()
		if errors.Is(err, bufio.ErrTooLong) {
			err = ErrLineTooLong
		}
		if err != nil {
			yield(Line{Number: number + 1}, err)
		}
	}
}

// newLineScanner returns a scanner of lines that drops a line which a failed read has cut short. A plain Scanner
// returns that line, and its invalid JSON would then be blamed on the data.
func newLineScanner(in io.Reader) *bufio.Scanner {
	scanner := bufio.NewScanner(in)
	scanner.Buffer(nil, MaxLineBytes)
	scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		return bufio.ScanLines(data, atEOF && scanner.Err() == nil)
	})
	return scanner
}
