// Package fault tells whose fault an error is, which decides the command's exit status.
//
// A mistake in the arguments or options matches ErrUsage. A mistake in the data is a *unified.Finding. Any other error
// is a failure of the machine, such as a full disk.
package fault

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// ErrUsage matches, through errors.Is, every error that Usagef returns.
var ErrUsage = errors.New("invalid arguments or options")

// usageError matches ErrUsage without having that error's text in its message.
type usageError struct{ error }

func (usageError) Is(target error) bool {
	return target == ErrUsage
}

func (e usageError) Unwrap() error {
	return e.error
}

// Usagef returns an error that says that the arguments or options are wrong.
func Usagef(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// IsIO reports whether a disk or a bucket failed, as opposed to what was read from it being wrong.
func IsIO(err error) bool {
	_, isPathError := errors.AsType[*fs.PathError](err)
	_, isLinkError := errors.AsType[*os.LinkError](err)
	return isPathError || isLinkError
}
