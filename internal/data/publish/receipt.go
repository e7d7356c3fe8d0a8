package publish

import (
	"context"
	"errors"
	"io"
	"io/fs"

	"github.com/babizoo/babizoo/internal/base/jsonio"
	"github.com/babizoo/babizoo/internal/base/store"
)

// SaveReceipt keeps the result of some work in the work area, until an output is published. The key is a hash of all
// that the work depended on. It does not sync: a receipt that is lost only costs that work.
func (f *Folder) SaveReceipt(ctx context.Context, key string, receipt any) error {
	saved, err := jsonio.Compress(receipt)
	if err != nil {
		return err
	}
	const durable = false
	return store.Put(ctx, f.store, f.receiptName(key), durable, func(out io.Writer) error {
		_, err := out.Write(saved)
		return err
	})
}

// LoadReceipt fills in the receipt that was saved under a key. It reports false if there is none, or if that is
// damaged.
func (f *Folder) LoadReceipt(ctx context.Context, key string, receipt any) (found bool, err error) {
	saved, err := store.ReadFile(ctx, f.store, f.receiptName(key))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	return jsonio.Decompress(saved, receipt) == nil, nil
}

func (f *Folder) receiptName(key string) string { return f.area.inBulk(receiptsName, key+".json.zst") }
