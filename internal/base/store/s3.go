package store

import (
	"cmp"
	"context"
	"errors"
	"os"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go/logging"
	"github.com/aws/smithy-go/middleware"
	"gocloud.dev/blob/s3blob"

	"github.com/babizoo/babizoo/internal/base/store/guard"
)

const (
	// defaultRegion is used if none is configured. The SDK demands one, even for a server that has no regions.
	defaultRegion = "us-east-1"

	credentialsTimeout = time.Minute
	// abortTimeout is short, since the user is waiting for an interrupted command to end.
	abortTimeout = 3 * time.Second
)

func openS3(ctx context.Context, bucketName string) (*bucket, error) {
	settings, err := config.LoadDefaultConfig(ctx, config.WithLogger(logging.Nop{}))
	if err != nil {
		return nil, err
	}
	settings.Region = cmp.Or(settings.Region, defaultRegion)
	b := &bucket{attempts: cmp.Or(settings.RetryMaxAttempts, guard.Attempts), region: settings.Region}

	// Without credentials, a public bucket can still be read.
	b.noCredentials = findCredentials(ctx, settings)
	if b.noCredentials != nil {
		settings.Credentials = aws.AnonymousCredentials{}
	}

	client := s3.NewFromConfig(settings, func(o *s3.Options) {
		o.HTTPClient = guard.Transport{Send: o.HTTPClient.Do}
		o.Retryer = newRetryer(b.attempts)
		o.APIOptions = append(o.APIOptions, addCorrections)
		if o.BaseEndpoint != nil {
			fitOtherServers(o)
		}
	})
	options := &s3blob.Options{RequestChecksumCalculation: client.Options().RequestChecksumCalculation}
	b.Bucket, err = s3blob.OpenBucket(ctx, client, bucketName, options)
	return b, err
}

func findCredentials(ctx context.Context, settings aws.Config) error {
	ctx, cancel := context.WithTimeout(ctx, credentialsTimeout)
	defer cancel()
	_, err := settings.Credentials.Retrieve(ctx)
	return err
}

// newRetryer returns the SDK's standard retryer without its quota, which stops all retries after a run of failures.
func newRetryer(attempts int) aws.Retryer {
	return retry.NewStandard(func(o *retry.StandardOptions) {
		o.MaxAttempts = attempts
		o.RateLimiter = ratelimit.None
	})
}

// fitOtherServers sets the options for a server other than Amazon's. That rarely has a host name for each bucket, and
// may refuse a request with the CRC32 headers that the SDK adds by default.
func fitOtherServers(o *s3.Options) {
	o.UsePathStyle = true
	if os.Getenv("AWS_REQUEST_CHECKSUM_CALCULATION") == "" {
		o.RequestChecksumCalculation = aws.RequestChecksumCalculationWhenRequired
	}
	if os.Getenv("AWS_RESPONSE_CHECKSUM_VALIDATION") == "" {
		o.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenRequired
	}
}

// addCorrections adds what gocloud leaves out of its calls to the SDK.
func addCorrections(stack *middleware.Stack) error {
	return errors.Join(
		stack.Initialize.Add(middleware.InitializeMiddlewareFunc("FinishAbort", finishAbort), middleware.Before),
		stack.Initialize.Add(middleware.InitializeMiddlewareFunc("CheckPage", checkPage), middleware.Before),
	)
}

// finishAbort lets the request through that discards the parts of a cancelled upload. The SDK sends it with the very
// context that was cancelled, so the parts would stay, and be charged for.
func finishAbort(
	ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler,
) (middleware.InitializeOutput, middleware.Metadata, error) {
	if _, isAbort := in.Parameters.(*s3.AbortMultipartUploadInput); !isAbort {
		return next.HandleInitialize(ctx, in)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), abortTimeout)
	defer cancel()
	return next.HandleInitialize(ctx, in)
}

// checkPage refuses a page of a listing that is not the last and does not lead to the next. gocloud would take it
// for the last.
func checkPage(
	ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler,
) (middleware.InitializeOutput, middleware.Metadata, error) {
	out, metadata, err := next.HandleInitialize(ctx, in)
	page, isPage := out.Result.(*s3.ListObjectsV2Output)
	if err != nil || !isPage {
		return out, metadata, err
	}
	if aws.ToBool(page.IsTruncated) && aws.ToString(page.NextContinuationToken) == "" {
		err = errors.New("the store cut a listing short, with no way to go on; it must support ListObjectsV2")
	}
	return out, metadata, err
}
