//go:build unix

package world

import (
	"context"
	"os/exec"
	"syscall"
)

// shell returns a command that runs in a process group of its own. Cancelling the context kills the whole group, so
// that no child of the shell is left running.
func shell(ctx context.Context, command string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "sh", "-c", command)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd
}
