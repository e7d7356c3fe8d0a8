package store

import (
	"cmp"
	"context"
	"os"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go/logging"
	"gocloud.dev/blob"
	"gocloud.dev/blob/s3blob"

	"github.com/babizoo/babizoo/internal/base/fault"
)

const (
	// maxAttempts is how often a request is tried.
	maxAttempts = 5

	// defaultRegion is used if none is configured. The SDK demands one, even for a server that has no regions.
	defaultRegion = "us-east-1"
)

// openBuckets maps a cacheKey to its *blob.Bucket. Like net/http's pool of connections it lasts as long as the
// process, because opening a bucket looks up credentials, which is far too slow to do for each operation.
var openBuckets sync.Map

// cacheKey identifies an open bucket. It includes the AWS_ variables, so that a change to them takes effect.
type cacheKey struct {
	bucketURL   string
	environment string
}

// bucketOf returns the bucket that a URL names, and the URL's key within it.
func bucketOf(ctx context.Context, name string) (bucket *blob.Bucket, key string, err error) {
	bucketURL, key := splitURL(name)
	id := cacheKey{bucketURL: bucketURL, environment: awsEnvironment()}
	if cached, ok := openBuckets.Load(id); ok {
		return cached.(*blob.Bucket), key, nil
	}

	if err := checkURL(name); err != nil {
		return nil, "", err
	}
	// The bucket outlives this operation, so it must not be cancelled with it.
	bucket, err = openBucket(context.WithoutCancel(ctx), bucketURL)
	if err != nil {
		return nil, "", pathError("open", name, err)
	}
	cached, _ := openBuckets.LoadOrStore(id, bucket)
	return cached.(*blob.Bucket), key, nil
}

// awsEnvironment returns the environment variables that configure the AWS SDK, as one string.
func awsEnvironment() string {
	var settings []string
	for _, setting := range os.Environ() {
		if strings.HasPrefix(setting, "AWS_") {
			settings = append(settings, setting)
		}
	}
	return strings.Join(settings, "\n")
}

// checkURL returns a usage error if this program cannot open the bucket of a URL.
func checkURL(name string) error {
	bucketURL, _ := splitURL(name)
	scheme, host, _ := strings.Cut(bucketURL, "://")
	if scheme != "s3" && scheme != "gs" {
		return fault.Usagef("%s: %s:// is not supported; name a path, or an s3:// or gs:// URL", name, scheme)
	}
	if host == "" || strings.ContainsAny(host, "?@:") {
		// This message leaves the URL out, since there may be a password in it.
		return fault.Usagef("write %s://BUCKET/KEY; the endpoint and the credentials come from the environment", scheme)
	}
	if scheme == "gs" && !blob.DefaultURLMux().ValidBucketScheme(scheme) {
		return fault.Usagef(`%s: for gs://, the program must import _ "gocloud.dev/blob/gcsblob"`, name)
	}
	return nil
}

func openBucket(ctx context.Context, bucketURL string) (*blob.Bucket, error) {
	if bucketName, ok := strings.CutPrefix(bucketURL, "s3://"); ok {
		return openS3(ctx, bucketName)
	}
	return blob.OpenBucket(ctx, bucketURL)
}

func openS3(ctx context.Context, bucketName string) (*blob.Bucket, error) {
	settings, err := config.LoadDefaultConfig(ctx, config.WithLogger(logging.Nop{}), config.WithRetryer(newRetryer))
	if err != nil {
		return nil, err
	}
	settings.Region = cmp.Or(settings.Region, defaultRegion)

	client := s3.NewFromConfig(settings, func(o *s3.Options) {
		// A server other than Amazon's rarely has a host name for each bucket.
		o.UsePathStyle = o.BaseEndpoint != nil
	})
	options := &s3blob.Options{RequestChecksumCalculation: settings.RequestChecksumCalculation}
	return s3blob.OpenBucket(ctx, client, bucketName, options)
}

// newRetryer returns the SDK's standard retryer without its quota, which stops all retries after a run of failures.
func newRetryer() aws.Retryer {
	return retry.NewStandard(func(o *retry.StandardOptions) {
		o.MaxAttempts = maxAttempts
		o.RateLimiter = ratelimit.None
	})
}
