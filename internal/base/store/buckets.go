package store

import (
	"context"
	"os"
	"strings"
	"sync"

	"gocloud.dev/blob"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/store/guard"
)

// GuardedGCS is the scheme under which package gcs registers its way to open a gs:// bucket with gocloud.
const GuardedGCS = "babizoo-gs"

// bucket is an open bucket.
type bucket struct {
	*blob.Bucket
	// attempts is how often a request is tried.
	attempts int
	// region is the one that requests to S3 are made for.
	region string
	// noCredentials says why the requests to S3 are anonymous. It is nil if they are signed.
	noCredentials error
}

// object is a place in a bucket, where there may be an object, a folder, both or neither.
type object struct {
	*bucket
	key string
	// name is the URL, for messages.
	name string
}

// openBuckets maps a cacheKey to its *bucket. Like net/http's pool of connections it lasts as long as the
// process, because opening a bucket looks up credentials, which is far too slow to do for each operation.
var openBuckets sync.Map

// cacheKey identifies an open bucket. It includes the SDK's variables, so that a change to them takes effect.
type cacheKey struct {
	bucketURL   string
	environment string
}

// locate returns the place that a URL names.
func locate(ctx context.Context, name string) (object, error) {
	bucketURL, key := splitURL(name)
	id := cacheKey{bucketURL: bucketURL, environment: sdkEnvironment()}
	cached, isOpen := openBuckets.Load(id)
	if !isOpen {
		if err := checkURL(name); err != nil {
			return object{}, err
		}
		// The bucket outlives this operation, so it must not be cancelled with it.
		opened, err := openBucket(context.WithoutCancel(ctx), bucketURL)
		if err != nil {
			return object{}, pathError("open", name, err)
		}
		cached, _ = openBuckets.LoadOrStore(id, opened)
	}
	return object{bucket: cached.(*bucket), key: key, name: name}, nil
}

// sdkEnvironment returns the environment variables that configure the SDKs, as one string.
func sdkEnvironment() string {
	var settings []string
	for _, setting := range os.Environ() {
		for _, prefix := range []string{"AWS_", "GOOGLE_", "STORAGE_EMULATOR_"} {
			if strings.HasPrefix(setting, prefix) {
				settings = append(settings, setting)
			}
		}
	}
	return strings.Join(settings, "\n")
}

// checkURL returns a usage error if this program cannot open the bucket of a URL.
func checkURL(name string) error {
	bucketURL, _ := splitURL(name)
	scheme, host, _ := strings.Cut(bucketURL, "://")
	isLinked := blob.DefaultURLMux().ValidBucketScheme(scheme)
	isInMemory := scheme == "mem" && isLinked // only tests link that driver

	switch {
	case scheme != "s3" && scheme != "gs" && !isInMemory:
		return fault.Usagef("%s: %s:// is not supported; name a path, or an s3:// or gs:// URL", name, scheme)
	case host == "" || strings.ContainsAny(host, "?@:"):
		// This message leaves the URL out, since there may be a password in it.
		return fault.Usagef("write %s://BUCKET/KEY; the endpoint and the credentials come from the environment", scheme)
	case !isLinked:
		return fault.Usagef(`%s: for gs://, the program must import _ "github.com/babizoo/babizoo/gcs"`, name)
	}
	return nil
}

func openBucket(ctx context.Context, bucketURL string) (*bucket, error) {
	scheme, bucketName, _ := strings.Cut(bucketURL, "://")
	if scheme == "s3" {
		return openS3(ctx, bucketName)
	}
	// A program that imports only gocloud's own driver gets that, with the defaults of Google's SDK.
	if scheme == "gs" && blob.DefaultURLMux().ValidBucketScheme(GuardedGCS) {
		bucketURL = GuardedGCS + "://" + bucketName
	}
	opened, err := blob.OpenBucket(ctx, bucketURL)
	if err != nil {
		return nil, err
	}
	return &bucket{Bucket: opened, attempts: guard.Attempts}, nil
}
