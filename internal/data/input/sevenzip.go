package input

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"strings"

	"github.com/bodgit/sevenzip"
)

func isSevenZip(head []byte) bool {
	return bytes.HasPrefix(head, []byte("7z\xbc\xaf\x27\x1c"))
}

func (u *unpacker) readSevenZip(ctx context.Context, archive *File, stream io.Reader, within nesting) error {
	in, size, err := u.openByRange(ctx, archive, stream)
	if err != nil {
		return err
	}
	defer in.Close()

	err = u.readSevenZipEntries(ctx, archive, io.NewSectionReader(in, 0, size), within)
	if readErr, ok := errors.AsType[*sevenzip.ReadError](err); ok && readErr.Encrypted {
		return archive.Errorf("archive", "the archive is encrypted; unpack it first")
	}
	if err != nil && strings.Contains(err.Error(), "unsupported compression") { // the library exports no such error
		return archive.Errorf("archive", "the archive has a compression that babizoo does not read; unpack it first")
	}
	return err
}

func (u *unpacker) readSevenZipEntries(ctx context.Context, archive *File, in *io.SectionReader, within nesting) error {
	index, err := sevenzip.NewReader(in, in.Size())
	if err != nil {
		return err
	}
	for _, entry := range index.File {
		if entry.Mode().IsDir() {
			continue
		}
		member := newMember(archive, entry.Name)
		if !entry.Mode().IsRegular() {
			member.Ignored = lostLinkReason
		}
		if err := u.readSevenZipEntry(ctx, member, entry, within); err != nil {
			return fmt.Errorf("%s: %w", entry.Name, err)
		}
	}
	return nil
}

// readSevenZipEntry reads even an unwanted member to its end. The members share one compressed stream, so the library
// would otherwise unpack that from its start again for the next. And it leaves the checksum to its caller.
func (u *unpacker) readSevenZipEntry(ctx context.Context, member *File, entry *sevenzip.File, within nesting) error {
	in, err := entry.Open()
	if err != nil {
		return err
	}
	defer in.Close()

	checksum := crc32.NewIEEE()
	content := io.TeeReader(unpackedReader{in: in, expansion: u.expansion}, checksum)
	if err := u.readMember(ctx, member, content, within); err != nil {
		return err
	}
	if _, err := io.Copy(io.Discard, content); err != nil {
		return err
	}

	hasChecksum := entry.CRC32 != 0
	if hasChecksum && checksum.Sum32() != entry.CRC32 {
		return errors.New("its checksum is wrong")
	}
	return nil
}
