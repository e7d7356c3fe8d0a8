package input

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"github.com/babizoo/babizoo/unified"
)

// decoding says how to make plain UTF-8 of a file. The usual decoders put U+FFFD in the place of damaged text,
// which would lose it in silence. This one fails, with the line's number.
type decoding struct {
	utf16       binary.ByteOrder  // set for UTF-16
	legacy      encoding.Encoding // set for an encoding such as windows-1252
	crEndsLines bool
}

var errMalformed = errors.New("malformed text")

func (d decoding) changesNothing() bool { return d == decoding{} }

// decodePrefix decodes the start of a file as far as it can, since that may end in the middle of a character.
func (d decoding) decodePrefix(raw []byte) []byte {
	if d.changesNothing() {
		return raw
	}
	var text bytes.Buffer
	_ = d.copy(&text, bytes.NewReader(raw))
	return text.Bytes()
}

// copy writes the decoded text. After an error it has written all that came before the fault.
func (d decoding) copy(out io.Writer, in io.Reader) error {
	if d.legacy != nil {
		in = transform.NewReader(in, d.legacy.NewDecoder())
	}
	buffered := bufio.NewWriterSize(out, headBytes)
	copyErr := d.copyCharacters(buffered, bufio.NewReaderSize(in, headBytes))
	if err := buffered.Flush(); err != nil {
		return err
	}
	return copyErr
}

func (d decoding) copyCharacters(out *bufio.Writer, in *bufio.Reader) error {
	line := 1
	var previous rune
	for {
		character, err := d.readCharacter(in)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, errMalformed):
			return unified.Errorf(line, "encoding", "the line is not valid in the file's encoding: "+
				"the file is damaged or cut off, or --encoding is wrong")
		case err != nil:
			return err
		}

		endsCRLF := previous == '\r' && character == '\n'
		previous = character
		if d.crEndsLines && endsCRLF {
			continue // the CR has ended the line
		}
		if d.crEndsLines && character == '\r' {
			character = '\n'
		}
		if character == '\n' {
			line++
		}
		if err := d.writeCharacter(out, character); err != nil {
			return err
		}
	}
}

// readCharacter returns the next character. Where only the line endings change, it returns single bytes: invalid
// UTF-8 is then left for the scanner, which can reject one record in place of the whole file.
func (d decoding) readCharacter(in *bufio.Reader) (rune, error) {
	switch {
	case d.utf16 != nil:
		return d.readUTF16(in)
	case d.legacy != nil:
		character, _, err := in.ReadRune()
		if character == utf8.RuneError {
			return 0, errMalformed
		}
		return character, err
	}
	b, err := in.ReadByte()
	return rune(b), err
}

func (d decoding) writeCharacter(out *bufio.Writer, character rune) error {
	if d.utf16 == nil && d.legacy == nil {
		return out.WriteByte(byte(character))
	}
	_, err := out.WriteRune(character)
	return err
}

func (d decoding) readUTF16(in *bufio.Reader) (rune, error) {
	first, err := d.readCodeUnit(in)
	if err != nil || !utf16.IsSurrogate(first) {
		return first, err
	}

	second, err := d.readCodeUnit(in)
	if err != nil && !errors.Is(err, io.EOF) {
		return 0, err
	}
	character := utf16.DecodeRune(first, second)
	if character == utf8.RuneError {
		return 0, errMalformed
	}
	return character, nil
}

func (d decoding) readCodeUnit(in *bufio.Reader) (rune, error) {
	pair, err := in.Peek(2)
	if len(pair) == 1 && errors.Is(err, io.EOF) {
		return 0, errMalformed
	}
	if err != nil {
		return 0, err
	}
	unit := d.utf16.Uint16(pair)
	_, err = in.Discard(2)
	return rune(unit), err
}
