package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"strconv"

	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"
	"gocloud.dev/gcerrors"
	"google.golang.org/api/googleapi"

	"github.com/babizoo/babizoo/internal/base/store/guard"
)

// pathError makes an *fs.PathError, so that callers and fault.IsIO can treat a bucket's error like that of a local
// file. It returns nil and context.Canceled as they are.
func pathError(op, name string, err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	return &fs.PathError{Op: op, Path: name, Err: opaqueError{err}}
}

// fail is pathError for what an SDK has returned.
func (o object) fail(op string, err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	return pathError(op, o.name, o.explain(err))
}

// explain replaces the SDKs' long messages for common failures with ones that say what to do.
func (b *bucket) explain(err error) error {
	answer := answerIn(err)
	if wrongRange, ok := errors.AsType[guard.RangeError](err); ok {
		return wrongRange
	}
	if timeout, ok := errors.AsType[guard.TimeoutError](err); ok {
		return fmt.Errorf("the store does not answer: %w", timeout)
	}
	if requestErr, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("the store does not answer: %w", requestErr.Err)
	}

	// The status comes before gocloud's code, which is NotFound for a redirect and for a refusal by GCS too.
	isMisdirected := answer.status == http.StatusBadRequest || answer.isRedirect()
	switch {
	case answer.code == "NoSuchBucket":
		return errors.New("there is no such bucket")
	case isMisdirected && answer.region != "" && answer.region != b.region:
		return fmt.Errorf("the bucket is in the region %s; set AWS_REGION=%[1]s", answer.region)
	case answer.isRedirect():
		return errors.New("the bucket is in another region; set AWS_REGION")
	case answer.isRefusal() && b.noCredentials != nil:
		return fmt.Errorf("%w: found no credentials, and the bucket is not open to all; "+
			"set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE (%s)",
			fs.ErrPermission, b.noCredentials.Error())
	case answer.isRefusal():
		return fmt.Errorf("%w: the store refused it (%s); check the credentials, and what they may do there",
			fs.ErrPermission, cmp.Or(answer.code, strconv.Itoa(answer.status)))
	case gcerrors.Code(err) == gcerrors.NotFound:
		return fs.ErrNotExist
	}
	return err
}

// answer is what a server has said in a failure. It is zero if none has answered.
type answer struct {
	status int
	// code is S3's name for the failure, and region the bucket's, if S3 has told them.
	code, region string
}

func answerIn(err error) answer {
	if gcsErr, ok := errors.AsType[*googleapi.Error](err); ok {
		return answer{status: gcsErr.Code}
	}

	var a answer
	if responseErr, ok := errors.AsType[*smithyhttp.ResponseError](err); ok {
		a.status = responseErr.HTTPStatusCode()
		a.region = responseErr.Response.Header.Get("X-Amz-Bucket-Region")
	}
	if apiErr, ok := errors.AsType[smithy.APIError](err); ok {
		a.code = apiErr.ErrorCode()
	}
	return a
}

func (a answer) isRefusal() bool {
	return a.status == http.StatusUnauthorized || a.status == http.StatusForbidden
}

func (a answer) isRedirect() bool {
	return a.status == http.StatusMovedPermanently || a.status == http.StatusTemporaryRedirect
}

// opaqueError hides from errors.Is all that an error wraps, except fs.ErrNotExist and fs.ErrPermission. A dropped
// connection wraps io.EOF, which a reader would otherwise take for the end of the file.
type opaqueError struct{ error }

//nolint:errorlint // an Is method compares its target directly
func (e opaqueError) Is(target error) bool {
	isVisible := target == fs.ErrNotExist || target == fs.ErrPermission
	return isVisible && errors.Is(e.error, target)
}
