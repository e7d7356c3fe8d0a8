package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"strings"

	"github.com/aws/smithy-go"
	"gocloud.dev/gcerrors"
)

// pathError turns a bucket's error into an *fs.PathError, so that callers and fault.IsIO can treat it like that of a
// local file. It returns nil and context.Canceled as they are.
func pathError(op, name string, err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	return &fs.PathError{Op: op, Path: name, Err: opaqueError{explain(err)}}
}

// explain replaces the SDKs' long messages for common failures with ones that say what to do.
func explain(err error) error {
	code := gcerrors.Code(err)
	s3Code := ""
	if apiErr, ok := errors.AsType[smithy.APIError](err); ok {
		s3Code = apiErr.ErrorCode()
	}
	badCredentials := s3Code == "InvalidAccessKeyId" || s3Code == "SignatureDoesNotMatch"
	requestErr, requestFailed := errors.AsType[*url.Error](err)

	switch {
	case s3Code == "NoSuchBucket":
		return errors.New("there is no such bucket")
	case s3Code == "PermanentRedirect" || s3Code == "MovedPermanently":
		return errors.New("the bucket is in another region; set AWS_REGION")
	case code == gcerrors.NotFound:
		return fs.ErrNotExist
	case code == gcerrors.PermissionDenied || badCredentials:
		return fmt.Errorf("%w: the store refused it (%s); check the credentials, and what they may do there",
			fs.ErrPermission, cmp.Or(s3Code, "403"))
	case strings.Contains(err.Error(), "get credentials"): // the SDK has no type for this
		return fmt.Errorf("found no credentials; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE (%w)",
			err)
	case requestFailed:
		return fmt.Errorf("the store does not answer: %w", requestErr.Err)
	default:
		return err
	}
}

// opaqueError hides from errors.Is all that an error wraps, except fs.ErrNotExist and fs.ErrPermission. A dropped
// connection wraps io.EOF, which a reader would otherwise take for the end of the file.
type opaqueError struct{ error }

//nolint:errorlint // an Is method compares its target directly
func (e opaqueError) Is(target error) bool {
	isVisible := target == fs.ErrNotExist || target == fs.ErrPermission
	return isVisible && errors.Is(e.error, target)
}
