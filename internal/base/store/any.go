package store

import (
	"context"
	"io"
)

// Any returns the Store of every name that a user can give: s3:// and gs:// URLs, and this machine's files.
func Any() Store {
	return router{}
}

// Override returns a context under which the Store of Any passes every operation to s. Tests use it to inject
// failures into a whole job.
func Override(ctx context.Context, s Store) context.Context {
	return context.WithValue(ctx, overrideKey{}, s)
}

type overrideKey struct{}

// router passes each operation to the Store that holds the name.
type router struct{}

func storeOf(ctx context.Context, name string) Store {
	if s, ok := ctx.Value(overrideKey{}).(Store); ok {
		return s
	}
	return backendOf(name)
}

func backendOf(name string) Store {
	if IsURL(name) {
		return remote{}
	}
	return local{}
}

func (router) Stat(ctx context.Context, name string) (Info, error) {
	return storeOf(ctx, name).Stat(ctx, name)
}

func (router) List(ctx context.Context, folder string) ([]Info, error) {
	return storeOf(ctx, folder).List(ctx, folder)
}

func (router) Open(ctx context.Context, name string) (Reader, error) {
	return storeOf(ctx, name).Open(ctx, name)
}

func (router) OpenRange(ctx context.Context, name string, offset, length int64) (io.ReadCloser, error) {
	return storeOf(ctx, name).OpenRange(ctx, name, offset, length)
}

func (router) Create(ctx context.Context, name string, durable bool) (Writer, error) {
	return storeOf(ctx, name).Create(ctx, name, durable)
}

func (router) Move(ctx context.Context, from, to string) error {
	return storeOf(ctx, from).Move(ctx, from, to)
}

func (router) CheckMove(ctx context.Context, fromFolder, toFolder string) error {
	return storeOf(ctx, fromFolder).CheckMove(ctx, fromFolder, toFolder)
}

func (router) DeleteIfEmpty(ctx context.Context, folder string) error {
	return storeOf(ctx, folder).DeleteIfEmpty(ctx, folder)
}

func (router) Delete(ctx context.Context, name string) error {
	return storeOf(ctx, name).Delete(ctx, name)
}

func (router) DeleteAll(ctx context.Context, folder string) error {
	return storeOf(ctx, folder).DeleteAll(ctx, folder)
}

func (router) Sync(ctx context.Context, folder string) error {
	return storeOf(ctx, folder).Sync(ctx, folder)
}

func (router) Lock(ctx context.Context, name string) (Lock, error) {
	return storeOf(ctx, name).Lock(ctx, name)
}

func (router) Resolve(name string) (absolute, target string) {
	return backendOf(name).Resolve(name)
}
