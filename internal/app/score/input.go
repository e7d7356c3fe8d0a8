package score

import (
	"context"
	"path/filepath"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/data/input"
)

// openInput opens the only input file under a name, as UTF-8 text. It is read like any input, so it may be compressed,
// in a folder or an archive, and in any of the detected encodings. Temporary files go into the folder spool.
//
// shown is the file's name for messages. It is set as soon as the file is found, even if an error follows.
func openInput(ctx context.Context, name, spool string, o Options) (text store.Reader, shown string, err error) {
	finder := &input.Finder{
		Store:        store.Any(),
		Spool:        filepath.ToSlash(spool),
		Stdin:        o.Stdin,
		MaxExpansion: o.MaxExpansion,
	}
	files, err := finder.Find(ctx, filepath.ToSlash(name))
	if err != nil {
		return nil, "", err
	}
	if len(files) != 1 {
		return nil, "", fault.Usagef("%s must be one file of JSON lines", name)
	}

	file := files[0]
	if file.Fault != nil {
		return nil, file.Shown, file.Fault
	}
	decoded, err := finder.Decode(ctx, file, nil)
	if err != nil {
		return nil, file.Shown, err
	}
	text, err = finder.Store.Open(ctx, decoded)
	return text, file.Shown, err
}
