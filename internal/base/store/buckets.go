package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/logging"
	"gocloud.dev/blob"
	"gocloud.dev/blob/s3blob"
	"gocloud.dev/gcerrors"

	"github.com/babizoo/babizoo/internal/base/fault"
)

// attempts is how often a request is tried, unless AWS_MAX_ATTEMPTS says otherwise.
const attempts = 5

// buckets keeps each bucket open, with its connections and credentials, by its URL and the settings.
var buckets sync.Map

func openBucket(ctx context.Context, name string) (_ *blob.Bucket, key string, err error) {
	location, key := cutBucket(name)
	settings := slices.DeleteFunc(os.Environ(), func(setting string) bool { return !strings.HasPrefix(setting, "AWS_") })
	id := fmt.Sprint(location, settings)
	if known, ok := buckets.Load(id); ok {
		return known.(*blob.Bucket), key, nil
	}
	var bucket *blob.Bucket
	switch scheme, host, _ := strings.Cut(location, "://"); {
	case scheme != "s3" && scheme != "gs":
		return nil, "", fault.Usagef("%s: %s:// is not supported; name a path, or an s3:// or gs:// URL", name, scheme)
	case host == "" || strings.ContainsAny(host, "?@:"):
		return nil, "", fault.Usagef("write %s://BUCKET/KEY; the endpoint and the credentials come from the environment", scheme)
	case scheme == "s3":
		bucket, err = openS3(context.WithoutCancel(ctx), host)
	case !blob.DefaultURLMux().ValidBucketScheme(scheme):
		return nil, "", fault.Usagef(`%s: for gs://, the program must import _ "gocloud.dev/blob/gcsblob"`, name)
	default:
		bucket, err = blob.OpenBucket(context.WithoutCancel(ctx), location)
	}
	if err != nil {
		return nil, "", failure("open", name, err)
	}
	known, _ := buckets.LoadOrStore(id, bucket)
	return known.(*blob.Bucket), key, nil
}

func openS3(ctx context.Context, name string) (*blob.Bucket, error) {
	settings, err := config.LoadDefaultConfig(ctx, config.WithLogger(logging.Nop{}), config.WithRetryer(func() aws.Retryer {
		return retry.NewStandard(func(o *retry.StandardOptions) { o.MaxAttempts, o.RateLimiter = attempts, ratelimit.None })
	}))
	if err != nil {
		return nil, err
	}
	settings.Region = cmp.Or(settings.Region, "us-east-1")
	client := s3.NewFromConfig(settings, func(o *s3.Options) {
		o.UsePathStyle = o.BaseEndpoint != nil // other servers rarely have a host name for each bucket
	})
	return s3blob.OpenBucket(ctx, client, name, &s3blob.Options{RequestChecksumCalculation: settings.RequestChecksumCalculation})
}

// failure words an error of a bucket as one of a file, which fault.IsIO knows.
func failure(op, name string, err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	code, reply := gcerrors.Code(err), ""
	if answer, ok := errors.AsType[smithy.APIError](err); ok {
		reply = answer.ErrorCode()
	}
	request, unreached := errors.AsType[*url.Error](err)
	switch {
	case reply == "NoSuchBucket":
		err = errors.New("there is no such bucket")
	case reply == "PermanentRedirect" || reply == "MovedPermanently":
		err = errors.New("the bucket is in another region; set AWS_REGION")
	case code == gcerrors.NotFound:
		err = fs.ErrNotExist
	case code == gcerrors.PermissionDenied || reply == "InvalidAccessKeyId" || reply == "SignatureDoesNotMatch":
		err = fmt.Errorf("%w: the store refused it (%s); check the credentials, and what they may do there", fs.ErrPermission, cmp.Or(reply, "403"))
	case strings.Contains(err.Error(), "get credentials"): // the SDK has no type for this
		err = fmt.Errorf("found no credentials; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE (%w)", err)
	case unreached:
		err = fmt.Errorf("the store does not answer: %w", request.Err)
	}
	return &fs.PathError{Op: op, Path: name, Err: opaque{err}}
}

// opaque hides an io.EOF of the network, which a reader would take for the end of the file.
type opaque struct{ error }

func (o opaque) Is(target error) bool {
	return (target == fs.ErrNotExist || target == fs.ErrPermission) && errors.Is(o.error, target) //nolint:errorlint // targets are compared
}
