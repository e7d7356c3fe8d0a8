//go:build !unix

package world

import (
	"context"
	"os/exec"
)

// shell returns a command that runs through cmd.exe.
func shell(ctx context.Context, command string) *exec.Cmd {
	return exec.CommandContext(ctx, "cmd", "/C", command)
}
