// Package fault marks the errors that are the caller's doing. The data's faults are
// *unified.Finding; any other error is the machine's.
package fault

import (
	"errors"
	"fmt"
)

// ErrUsage matches, through errors.Is, every error that Usagef returns.
var ErrUsage = errors.New("invalid arguments or options")

type usage struct{ error }

func (usage) Is(target error) bool { return target == ErrUsage }

// Usagef returns an error that blames the arguments or options.
func Usagef(format string, args ...any) error { return usage{fmt.Errorf(format, args...)} }
