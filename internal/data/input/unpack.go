package input

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"iter"
	"regexp"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/data/findings"
)

const (
	// maxArchives is how deep archives may lie within each other.
	maxArchives = 2
	// maxLayers is the same for archives and compressions together. A crafted file can decompress to itself.
	maxLayers = 6
)

// Entry is a file as Unpack meets it.
type Entry struct {
	*File
	// Head is the start of the file, if that is Readable.
	Head Head

	reader *headReader // nil where the Head has been read on already
}

// ReadOn returns a longer Head if that says too little. It may be called only in the loop's body.
func (e Entry) ReadOn() Head {
	if e.reader == nil {
		return e.Head
	}
	return e.reader.readOn()
}

// Unpack yields the files within one that List returned, in their order in the archive. A plain file yields
// itself. The argument is not changed.
//
// An archive can be read only once, from start to end. So the loop's body decides about each member while it is at
// hand: a member that is still Readable when the body ends is copied to the spool, and gets its Location.
//
// An error ends the sequence. If it is a finding, the archive is damaged, and nothing that it has yielded can
// be trusted.
func (f *Finder) Unpack(ctx context.Context, listed *File) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		file := *listed
		if !file.Readable() {
			yield(Entry{File: &file}, nil)
			return
		}

		u := &unpacker{finder: f, yield: yield, locations: map[string]string{}}
		u.expansion = &expansion{finder: f, file: &file}
		err := u.readListed(ctx, &file)
		if err != nil && !errors.Is(err, errStopped) {
			yield(Entry{}, err)
		}
	}
}

// spreadsheetName matches the names of workbooks. They are zip files, whose members are of no use to us.
var spreadsheetName = regexp.MustCompile(`(?i)\.(xlsx|xlsm|ods)$`)

// errStopped unwinds an unpacker whose caller has left the loop.
var errStopped = errors.New("the caller wants no more files")

// unpacker reads one listed file, and all that is packed in it.
type unpacker struct {
	finder *Finder
	yield  func(Entry, error) bool
	// locations has the Location of each member so far, by Name, for the links that lead to them.
	locations map[string]string
	expansion *expansion
}

// nesting counts what a stream lies within.
type nesting struct{ archives, layers int }

func (n nesting) inArchive() nesting     { return nesting{n.archives + 1, n.layers + 1} }
func (n nesting) inCompression() nesting { return nesting{n.archives, n.layers + 1} }

func (u *unpacker) readListed(ctx context.Context, file *File) error {
	if file.Location == "" {
		return u.readPipe(ctx, file, u.finder.Stdin)
	}

	info, err := u.finder.Store.Stat(ctx, file.Location)
	if err != nil {
		return err
	}
	in, err := u.finder.Store.Open(ctx, file.Location)
	if err != nil {
		return err
	}
	defer in.Close()

	if info.Special {
		file.Location = "" // a pipe can be read only once, so it must go to the spool
		return u.readPipe(ctx, file, in)
	}
	u.expansion.packed = info.Size
	return u.readOutermost(ctx, file, in)
}

// readPipe is readOutermost for a stream whose reads can block for ever. They are left to a goroutine, so that an
// interrupted job can still end, and clean up.
func (u *unpacker) readPipe(ctx context.Context, file *File, stream io.Reader) error {
	in, out := io.Pipe()
	defer in.CloseWithError(nil) // ends the goroutine at its next write
	stopWatching := context.AfterFunc(ctx, func() { out.CloseWithError(ctx.Err()) })
	defer stopWatching()

	go func() {
		_, err := io.Copy(out, stream)
		out.CloseWithError(err)
	}()
	return u.readOutermost(ctx, file, packedReader{in: in, expansion: u.expansion})
}

// readOutermost is read, with the errors of archive readers and decompressors turned into findings.
func (u *unpacker) readOutermost(ctx context.Context, file *File, stream io.Reader) error {
	err := u.read(ctx, file, stream, nesting{})
	switch {
	case err == nil || errors.Is(err, errStopped) || fault.IsIO(err):
		return err
	case ctx.Err() != nil:
		return ctx.Err()
	case findings.As(err) != nil:
		return findings.As(err)
	}
	return file.Errorf("archive", "the archive is damaged or cut off (%v); get a fresh copy", err)
}

// read tells what a stream is by its first bytes, and unpacks it. If the file has a Location, the stream is the
// content of that location.
func (u *unpacker) read(ctx context.Context, file *File, stream io.Reader, within nesting) error {
	in := bufio.NewReaderSize(stream, headBytes)
	head, err := in.Peek(headBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}

	isArchive := isTar(head) || isZip(head) || isSevenZip(head)
	tooManyArchives := isArchive && within.archives == maxArchives
	if tooManyArchives || within.layers > maxLayers {
		return file.Errorf("limit",
			"archives are nested deeper than the limit of %d; unpack the outer one", maxArchives)
	}

	switch {
	case isTar(head):
		return u.readTar(ctx, file, in, within.inArchive())
	case isZip(head) && spreadsheetName.MatchString(file.Path):
		file.Ignored = "a spreadsheet, which babizoo does not read: save it as CSV"
		return u.emit(Entry{File: file})
	case isZip(head):
		return u.readZip(ctx, file, in, within.inArchive())
	case isSevenZip(head):
		return u.readSevenZip(ctx, file, in, within.inArchive())
	case bytes.HasPrefix(head, []byte(parquetMagic)):
		return u.readParquet(ctx, file, in)
	case compressionOf(head) != uncompressed:
		return u.readCompressed(ctx, file, compressionOf(head), in, within.inCompression())
	}
	return u.readPlain(ctx, file, &headReader{in: in})
}

func (u *unpacker) readPlain(ctx context.Context, file *File, in *headReader) error {
	if err := u.emit(Entry{File: file, Head: in.peek(headBytes), reader: in}); err != nil {
		return err
	}
	if file.Readable() {
		if err := u.keepText(ctx, file, in); err != nil {
			return err
		}
	}
	u.noteLocation(file)
	return nil
}

// emit hands a file to the caller's loop.
func (u *unpacker) emit(entry Entry) error {
	if !u.yield(entry, nil) {
		return errStopped
	}
	return nil
}

// noteLocation lets later links lead to the file. Of two members with one name, the first counts.
func (u *unpacker) noteLocation(file *File) {
	if u.locations[file.Name] == "" {
		u.locations[file.Name] = file.Location
	}
}

// keepText is keep for a file of text. A line that is too long is that file's Fault, and not its archive's.
func (u *unpacker) keepText(ctx context.Context, file *File, stream io.Reader) error {
	if file.MaxLineBytes == 0 {
		return u.keep(ctx, file, stream)
	}
	lines := &lineWatcher{maxBytes: file.MaxLineBytes}
	err := u.keep(ctx, file, io.TeeReader(stream, lines))
	if lines.fault == nil {
		return err
	}
	file.Location = ""
	file.Fault = lines.fault
	file.Fault.File = file.Shown
	return nil
}

// keep copies the stream to the spool, unless the file has a Location already.
func (u *unpacker) keep(ctx context.Context, file *File, stream io.Reader) error {
	if file.Location != "" {
		return nil
	}
	var err error
	file.Location, err = u.finder.spool(ctx, func(out io.Writer) error {
		_, err := io.Copy(out, stream)
		return err
	})
	return err
}

// openByRange opens a file whose index is at its end, as in zip, 7z and Parquet, and returns its size too.
func (u *unpacker) openByRange(ctx context.Context, file *File, stream io.Reader) (store.Reader, int64, error) {
	if err := u.keep(ctx, file, stream); err != nil {
		return nil, 0, err
	}
	info, err := u.finder.Store.Stat(ctx, file.Location)
	if err != nil {
		return nil, 0, err
	}
	in, err := u.finder.Store.Open(ctx, file.Location)
	return in, info.Size, err
}
