package storetest

import (
	"context"

	"github.com/babizoo/babizoo/internal/base/store"
)

// WithoutSync returns a context under which a job never waits for the disk to sync, which is most of the time
// that a small job takes. Only local files can be reached under it, not buckets.
func WithoutSync(ctx context.Context) context.Context {
	return store.Override(ctx, unsynced{Store: store.Local()})
}

// unsynced is a store that syncs neither files nor folders.
type unsynced struct {
	store.Store
}

func (u unsynced) Create(ctx context.Context, name string, _ bool) (store.Writer, error) {
	return u.Store.Create(ctx, name, false)
}

func (unsynced) Sync(context.Context, string) error {
	return nil
}
