package input

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
)

const (
	tarBlockBytes  = 512
	tarMagic       = "ustar"
	tarMagicOffset = 257
	// zipEncrypted is a bit of a zip entry's flags.
	zipEncrypted = 1
)

// isTar asks for a NUL in the first block too, since a text may have "ustar" at that place by chance.
func isTar(head []byte) bool {
	if len(head) < tarBlockBytes {
		return false
	}
	return bytes.HasPrefix(head[tarMagicOffset:], []byte(tarMagic)) && slices.Contains(head[:tarBlockBytes], 0)
}

// isZip knows a zip file by the header of its first member, or by the end record of one that has none.
func isZip(head []byte) bool {
	return bytes.HasPrefix(head, []byte("PK\x03\x04")) || bytes.HasPrefix(head, []byte("PK\x05\x06"))
}

// newMember returns the File for a name in an archive. Nothing is ever written under that name, so a name such as
// "../x" does no harm.
func newMember(archive *File, name string) *File {
	name = cleanName(name)
	member := &File{
		Name:    archive.Name + ":" + name,
		OwnPath: archive.OwnPath + "/" + name,
		Shown:   archive.Shown + ":" + name,
		Path:    archive.Path + "/" + name,
		Input:   archive.Input,
	}
	if slices.ContainsFunc(strings.Split(name, "/"), isLitter) {
		member.Ignored = litterReason
	}
	return member
}

func cleanName(name string) string {
	return path.Clean("/" + strings.ReplaceAll(name, `\`, "/"))[1:]
}

func (u *unpacker) readMember(ctx context.Context, member *File, in io.Reader, within nesting) error {
	if member.Ignored == "" {
		return u.read(ctx, member, in, within)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return u.emit(Entry{File: member})
}

func (u *unpacker) readTar(ctx context.Context, archive *File, stream io.Reader, within nesting) error {
	in := &countingReader{reader: stream}
	members := tar.NewReader(in)
	links := newArchiveLinks(archive)
	for {
		header, err := nextTarHeader(members, in)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return err
		}

		if isSparse(header) {
			if err := u.expansion.add(header.Size); err != nil {
				return err
			}
		}
		switch header.Typeflag {
		case tar.TypeReg, tar.TypeGNUSparse:
			links.addFile(header.Name)
			if err := u.readMember(ctx, newMember(archive, header.Name), members, within); err != nil {
				return err
			}
		case tar.TypeLink:
			links.addHard(header.Name, header.Linkname)
		case tar.TypeSymlink:
			links.addSymbolic(header.Name, header.Linkname)
		}
		if _, err := io.Copy(io.Discard, members); err != nil {
			return err
		}
	}

	// Reading to the end also makes a decompressor verify its checksum.
	if _, err := io.Copy(zerosOnly{}, in); err != nil {
		return err
	}
	return u.readLinks(ctx, links, within)
}

// isSparse reports whether a member has holes, which take no room in the archive.
func isSparse(header *tar.Header) bool {
	for key := range header.PAXRecords {
		if strings.HasPrefix(key, "GNU.sparse.") {
			return true
		}
	}
	return header.Typeflag == tar.TypeGNUSparse
}

// nextTarHeader is members.Next, but tells a file that is cut off between two members from a whole one, which
// ends in two blocks of zeros. Package tar returns io.EOF for both.
func nextTarHeader(members *tar.Reader, in *countingReader) (*tar.Header, error) {
	before := in.count
	header, err := members.Next()
	if errors.Is(err, io.EOF) && in.count-before < 2*tarBlockBytes {
		return nil, errors.New("it lacks the blocks that end a tar file")
	}
	return header, err
}

func (u *unpacker) readZip(ctx context.Context, archive *File, stream io.Reader, within nesting) error {
	in, size, err := u.openByRange(ctx, archive, stream)
	if err != nil {
		return err
	}
	defer in.Close()

	index, err := zip.NewReader(in, size)
	if err != nil {
		return err
	}
	links := newArchiveLinks(archive)
	for _, entry := range index.File {
		member := newMember(archive, entry.Name)
		switch {
		case entry.Mode().IsDir():
			continue
		case entry.Flags&zipEncrypted != 0:
			return member.Errorf("archive", "the file is encrypted; unpack the archive first")
		case entry.Method != zip.Store && entry.Method != zip.Deflate:
			return member.Errorf("archive", "the file is compressed with %s, which babizoo does not read in a zip "+
				"archive; unpack the archive first", zipMethodName(entry.Method))
		case entry.Mode()&fs.ModeSymlink != 0:
			err = addZipLink(links, entry)
		default:
			links.addFile(entry.Name)
			err = u.readZipEntry(ctx, member, entry, within)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", entry.Name, err)
		}
	}
	return u.readLinks(ctx, links, within)
}

func zipMethodName(method uint16) string {
	names := map[uint16]string{9: "Deflate64", 12: "bzip2", 14: "LZMA", 93: "zstd", 95: "xz"}
	return cmp.Or(names[method], fmt.Sprintf("method %d", method))
}

// addZipLink adds an entry whose content is its target.
func addZipLink(links *archiveLinks, entry *zip.File) error {
	const maxTargetBytes = 4096
	in, err := entry.Open()
	if err != nil {
		return err
	}
	target, err := io.ReadAll(io.LimitReader(in, maxTargetBytes))
	links.addSymbolic(entry.Name, string(target))
	return errors.Join(err, in.Close())
}

func (u *unpacker) readZipEntry(ctx context.Context, member *File, entry *zip.File, within nesting) error {
	in, err := entry.Open()
	if err != nil {
		return err
	}
	err = u.readMember(ctx, member, unpackedReader{in: in, expansion: u.expansion}, within)
	return errors.Join(err, in.Close())
}

// countingReader counts the bytes that are read through it.
type countingReader struct {
	reader io.Reader
	count  int64
}

func (c *countingReader) Read(p []byte) (int, error) {
	n, err := c.reader.Read(p)
	c.count += int64(n)
	return n, err
}

// zerosOnly takes the padding after a tar file, and refuses anything else.
type zerosOnly struct{}

func (zerosOnly) Write(p []byte) (int, error) {
	if bytes.Count(p, []byte{0}) != len(p) {
		return 0, errors.New("more data follows the end of the tar file")
	}
	return len(p), nil
}
