// Package fault marks the errors that are the caller's doing. The data's faults are
// *unified.Finding; any other error is the machine's.
package fault

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// ErrUsage matches, through errors.Is, every error that Usagef returns.
var ErrUsage = errors.New("invalid arguments or options")

type usage struct{ error }

func (usage) Is(target error) bool { return target == ErrUsage }

// Usagef returns an error that blames the arguments or options.
func Usagef(format string, args ...any) error { return usage{fmt.Errorf(format, args...)} }

// IsIO reports whether a disk or a bucket failed, as opposed to what was read from it being wrong.
func IsIO(err error) bool {
	_, isPathError := errors.AsType[*fs.PathError](err)
	_, isLinkError := errors.AsType[*os.LinkError](err)
	return isPathError || isLinkError
}
