package input

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"compress/bzip2"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/unified"
)

const (
	headBytes = 64 << 10
	maxDepth  = 2 // of archives
	maxLayers = 6 // of archives and compressions: a file can decompress to itself
	// maxZstdWindow bounds a decoder's memory. It is what zstd --long uses.
	maxZstdWindow = 128 << 20
)

// unpacker reads one of the user's files, and all that is packed in it.
type unpacker struct {
	*Finder
	judge Judge
	files []*File
}

// nesting counts what a stream lies within.
type nesting struct{ archives, layers int }

func (n *Finder) open(ctx context.Context, f *File, judge Judge) ([]*File, error) {
	in := n.Stdin
	if f.Location != "" {
		info, err := n.Store.Stat(ctx, f.Location)
		if err != nil {
			return nil, err
		}
		file, err := n.Store.Open(ctx, f.Location)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		if in = file; info.Special {
			f.Location = ""
		}
	}
	u := unpacker{Finder: n, judge: judge}
	whole := *f
	err := u.read(ctx, f, in, nesting{})
	if err == nil || fault.IsIO(err) || ctx.Err() != nil {
		return u.files, err
	}
	var isFinding bool
	if whole.Fault, isFinding = errors.AsType[*unified.Finding](err); !isFinding {
		whole.Fault = whole.Errorf("archive", "the archive is damaged or cut off (%v); get a fresh copy", err)
	}
	return []*File{&whole}, nil
}

// read tells what a stream is by its first bytes. If f has a Location, the stream is that file.
func (u *unpacker) read(ctx context.Context, f *File, stream io.Reader, within nesting) error {
	in := bufio.NewReaderSize(stream, headBytes)
	head, err := in.Peek(headBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	isTar := len(head) >= 512 && string(head[257:262]) == "ustar" && bytes.IndexByte(head[:512], 0) >= 0
	isZip := bytes.HasPrefix(head, []byte("PK\x03\x04")) || bytes.HasPrefix(head, []byte("PK\x05\x06"))
	if (isTar || isZip) && within.archives == maxDepth || within.layers > maxLayers {
		return f.Errorf("limit", "archives are nested deeper than the limit of %d; unpack the outer one", maxDepth)
	}
	inner := nesting{within.archives + 1, within.layers + 1}
	switch {
	case isTar:
		return u.readTar(ctx, f, in, inner)
	case isZip:
		return u.readZip(ctx, f, in, inner)
	case bytes.HasPrefix(head, []byte("PAR1")):
		return u.readParquet(ctx, f, in)
	}
	plain, err := decompress(head, in)
	if err != nil {
		return err
	}
	if plain == nil {
		u.files = append(u.files, f)
		if !u.judge(f, decodeHead(head)) {
			return nil
		}
		return u.keep(ctx, f, in)
	}
	defer plain.Close()
	f.Location, f.Path = "", compressionSuffix.ReplaceAllString(f.Path, "")
	return u.read(ctx, f, plain, nesting{within.archives, within.layers + 1})
}

var (
	compressionSuffix = regexp.MustCompile(`(?i)\.(gz|zstd?|bz2)$`)
	bzip2Magic        = regexp.MustCompile(`^BZh[1-9]1AY&SY`)
)

// decompress returns nil for a stream that is not compressed.
func decompress(head []byte, in io.Reader) (plain io.ReadCloser, err error) {
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		return gzip.NewReader(in)
	case bzip2Magic.Match(head[:min(len(head), 10)]):
		return io.NopCloser(bzip2.NewReader(in)), nil
	// Parallel compressors start with a skippable frame.
	case bytes.HasPrefix(head, []byte("\x28\xb5\x2f\xfd")), bytes.HasPrefix(head, []byte("\x50\x2a\x4d\x18")):
		decoder, err := zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	}
	return plain, nil
}

// keep gives f a Location, if it has none.
func (u *unpacker) keep(ctx context.Context, f *File, in io.Reader) (err error) {
	if f.Location == "" {
		f.Location, err = u.spool(ctx, func(out io.Writer) error {
			_, err := io.Copy(out, in)
			return err
		})
	}
	return err
}

// member returns the File for a name in an archive. Nothing is ever written under that name.
func member(archive *File, name string) *File {
	name = path.Clean("/" + strings.ReplaceAll(name, `\`, "/"))[1:]
	f := &File{Name: archive.Name + ":" + name, Shown: archive.Shown + ":" + name, Path: archive.Path + "/" + name}
	if slices.ContainsFunc(strings.Split(name, "/"), isLitter) {
		f.Ignored = litter
	}
	return f
}

func (u *unpacker) readMember(ctx context.Context, f *File, in io.Reader, within nesting) error {
	if f.Ignored != "" {
		u.files = append(u.files, f)
		return ctx.Err()
	}
	return u.read(ctx, f, in, within)
}

// counter counts the bytes read through it.
type counter struct {
	io.Reader
	bytes int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.bytes += int64(n)
	return n, err
}

func (u *unpacker) readTar(ctx context.Context, archive *File, stream io.Reader, within nesting) error {
	const endBlocks = 1024
	in := &counter{Reader: stream}
	members := tar.NewReader(in)
	links := map[*File]string{}
	var linkOrder []*File
	for {
		before := in.bytes
		header, err := members.Next()
		if errors.Is(err, io.EOF) {
			if in.bytes-before < endBlocks { // the tar package takes a cut between members for the end
				return errors.New("it lacks the blocks that end a tar file")
			}
			break
		}
		if err != nil {
			return err
		}
		f := member(archive, header.Name)
		switch header.Typeflag {
		case tar.TypeReg, tar.TypeGNUSparse:
			err = u.readMember(ctx, f, members, within)
		case tar.TypeLink:
			links[f], linkOrder = member(archive, header.Linkname).Name, append(linkOrder, f)
		case tar.TypeSymlink:
			links[f], linkOrder = member(archive, path.Join(path.Dir(header.Name), header.Linkname)).Name, append(linkOrder, f)
		}
		if err == nil {
			_, err = io.Copy(io.Discard, members)
		}
		if err != nil {
			return err
		}
	}
	// Reading to the end makes a decompressor verify its checksum.
	if _, err := io.Copy(onlyZeros{}, in); err != nil {
		return err
	}
	for _, f := range linkOrder {
		if err := u.readLink(ctx, f, links[f], within); err != nil {
			return err
		}
	}
	return nil
}

type onlyZeros struct{}

func (onlyZeros) Write(p []byte) (int, error) {
	if bytes.Count(p, []byte{0}) != len(p) {
		return 0, errors.New("more data follows the end of the tar file")
	}
	return len(p), nil
}

// readLink reads a link as a copy of the member that it leads to: bAbI's folders share files.
func (u *unpacker) readLink(ctx context.Context, f *File, target string, within nesting) error {
	i := slices.IndexFunc(u.files, func(other *File) bool { return other.Name == target && other.Location != "" })
	if i < 0 {
		f.Ignored = "a link to something that was not read"
		return u.readMember(ctx, f, nil, within)
	}
	f.Location = u.files[i].Location
	in, err := u.Store.Open(ctx, f.Location)
	if err != nil {
		return err
	}
	defer in.Close()
	return u.readMember(ctx, f, in, within)
}

// openWhole is for the formats whose index is at their end.
func (u *unpacker) openWhole(ctx context.Context, f *File, stream io.Reader) (store.Reader, int64, error) {
	if err := u.keep(ctx, f, stream); err != nil {
		return nil, 0, err
	}
	info, err := u.Store.Stat(ctx, f.Location)
	if err != nil {
		return nil, 0, err
	}
	file, err := u.Store.Open(ctx, f.Location)
	return file, info.Size, err
}

func (u *unpacker) readZip(ctx context.Context, archive *File, stream io.Reader, within nesting) error {
	file, size, err := u.openWhole(ctx, archive, stream)
	if err != nil {
		return err
	}
	defer file.Close()
	index, err := zip.NewReader(file, size)
	if err != nil {
		return err
	}
	for _, entry := range index.File {
		f := member(archive, entry.Name)
		switch encrypted := entry.Flags&1 != 0; {
		case entry.Mode().IsDir():
			continue
		case encrypted:
			return f.Errorf("archive", "the file is encrypted; unpack the archive first")
		case !entry.Mode().IsRegular():
			f.Ignored = "a link"
		}
		in, err := entry.Open()
		if err == nil {
			err = errors.Join(u.readMember(ctx, f, in, within), in.Close())
		}
		if err != nil {
			return fmt.Errorf("%s: %w", entry.Name, err)
		}
	}
	return nil
}
