package store

import (
	"context"
	"io"
	"path"
	"regexp"
	"strings"
)

// Any returns the Store of every name that a user can give: s3:// and gs:// URLs, and this machine's files.
func Any() Store { return router{} }

var urlStart = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]+://`)

// IsURL reports whether a name is not one of this machine's files.
func IsURL(name string) bool { return strings.Contains(name, "://") && urlStart.MatchString(name) }

// Join is path.Join for names that may be URLs.
func Join(folder string, steps ...string) string {
	if !IsURL(folder) {
		return path.Join(append([]string{folder}, steps...)...)
	}
	bucket, key := cutBucket(folder)
	return strings.TrimSuffix(bucket+path.Join(append([]string{"/", key}, steps...)...), "/")
}

// cutBucket cuts s3://bucket/key at the slash after the bucket.
func cutBucket(name string) (bucket, key string) {
	scheme, rest, _ := strings.Cut(name, "://")
	bucket, key, _ = strings.Cut(rest, "/")
	return scheme + "://" + bucket, strings.TrimRight(key, "/")
}

type router struct{}

type overrideKey struct{}

// Override returns a context under which the Store of Any passes every operation to s. Tests use it to inject
// failures into a whole job.
func Override(ctx context.Context, s Store) context.Context {
	return context.WithValue(ctx, overrideKey{}, s)
}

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

func (router) List(ctx context.Context, name string) ([]Info, error) {
	return storeOf(ctx, name).List(ctx, name)
}

func (router) Open(ctx context.Context, name string) (Reader, error) {
	return storeOf(ctx, name).Open(ctx, name)
}

func (router) Create(ctx context.Context, name string, durable bool) (Writer, error) {
	return storeOf(ctx, name).Create(ctx, name, durable)
}

func (router) Move(ctx context.Context, from, to string) error {
	return storeOf(ctx, from).Move(ctx, from, to)
}
func (router) Delete(ctx context.Context, name string) error {
	return storeOf(ctx, name).Delete(ctx, name)
}
func (router) DeleteAll(ctx context.Context, name string) error {
	return storeOf(ctx, name).DeleteAll(ctx, name)
}
func (router) Sync(ctx context.Context, name string) error { return storeOf(ctx, name).Sync(ctx, name) }

func (router) Lock(ctx context.Context, name string) (io.Closer, error) {
	return storeOf(ctx, name).Lock(ctx, name)
}

func (router) Resolve(name string) (absolute, target string) { return backendOf(name).Resolve(name) }
