package world

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/jsonio"
)

const (
	// programPrefix starts the name of an agent that is a command.
	programPrefix = "exec:"

	// ProgramName stands for a program in outputs and saved files. The command itself is never written, because it
	// may hold a private path, and because loading a file must not run anything.
	ProgramName = "exec"

	maxReplyMiB = 1

	// stderrDelay is how long to wait for a program's children to close standard error after the program has ended.
	stderrDelay = time.Second
)

var errTimeout = errors.New("timed out")

// Programs says how users' programs are run.
type Programs struct {
	// Timeout is how long a program may take to reply, or to end.
	Timeout time.Duration
	// Stderr gets the programs' standard error.
	Stderr io.Writer
}

// Program is an agent that is a user's command. It reads events as JSON lines, and answers each Act with one line.
type Program struct {
	ctx     context.Context // of the simulation
	name    string          // for messages
	timeout time.Duration
	kill    context.CancelFunc

	stdin   *os.File // our end of the pipe
	stdout  *os.File // our end of the pipe
	replies *bufio.Scanner
	pending bytes.Buffer // the events that are sent with the next Act
	failed  bool         // whether the last Act failed

	exited  chan struct{} // closed when the process has ended
	exitErr error         // valid once exited is closed
}

// IsProgram reports whether an agent's name is that of a Program.
func IsProgram(agent string) bool {
	return strings.HasPrefix(agent, programPrefix)
}

// Start runs the agent "exec:COMMAND" through the shell. Errors name it by its role. Dismiss ends it.
func (o Programs) Start(ctx context.Context, role, agent string) (Agent, error) {
	command := strings.TrimPrefix(agent, programPrefix)
	if strings.TrimSpace(command) == "" || o.Timeout <= 0 {
		return nil, fault.Usagef("exec: needs a command after it, and a --timeout above 0")
	}

	processCtx, kill := context.WithCancel(ctx)
	p := &Program{
		ctx:     ctx,
		name:    fmt.Sprintf("the %s %q", role, command),
		timeout: o.Timeout,
		kill:    kill,
		exited:  make(chan struct{}),
	}
	cmd := shell(processCtx, command)
	cmd.Stderr = o.Stderr
	cmd.WaitDelay = stderrDelay
	if err := p.start(cmd); err != nil {
		p.release()
		return nil, err
	}
	return p, nil
}

// start connects the pipes and starts the process. It does not use cmd.StdoutPipe, because cmd.Wait closes that pipe
// when the process ends, and its last reply could be lost.
func (p *Program) start(cmd *exec.Cmd) error {
	childStdin, stdin, err := os.Pipe()
	if err != nil {
		return err
	}
	defer childStdin.Close()
	cmd.Stdin = childStdin
	p.stdin = stdin

	stdout, childStdout, err := os.Pipe()
	if err != nil {
		return err
	}
	defer childStdout.Close()
	cmd.Stdout = childStdout
	p.stdout = stdout
	p.replies = bufio.NewScanner(stdout)
	p.replies.Buffer(nil, maxReplyMiB<<20)

	if err := cmd.Start(); err != nil {
		return err
	}
	go func() {
		p.exitErr = cmd.Wait()
		close(p.exited)
	}()
	return nil
}

// Observe implements Agent. It only queues the event, so it never blocks.
func (p *Program) Observe(e Event) {
	// This cannot fail: an event holds only texts and finite numbers, and is written to memory.
	_ = jsonio.NewEncoder(&p.pending).Encode(e)
}

// Act implements Agent.
func (p *Program) Act(e Event) (string, error) {
	p.Observe(e)
	reply, err := p.awaitReply(e.ID)
	p.failed = err != nil
	return reply, err
}

func (p *Program) awaitReply(id string) (string, error) {
	err := p.withTimeout(p.exchange)
	switch {
	case p.ctx.Err() != nil:
		return "", p.ctx.Err()
	case errors.Is(err, errTimeout):
		return "", fmt.Errorf("%s did not answer %s within %v; it must flush each reply, and --timeout gives it longer",
			p.name, id, p.timeout)
	case errors.Is(err, io.EOF):
		return "", fmt.Errorf("%s ended (%w) before it answered %s", p.name, p.exitStatus(), id)
	case err != nil:
		return "", fmt.Errorf("%s answered %s with a line that cannot be read, or is longer than %d MiB: %w",
			p.name, id, maxReplyMiB, err)
	}

	line := p.replies.Bytes()
	reply, ok := parseReply(line, id)
	if !ok {
		return "", fmt.Errorf(`%s answered %.100q, but must write one line {"id": %q, "text": "..."} for each act, `+
			"and anything else to standard error", p.name, line, id)
	}
	return reply, nil
}

// exchange sends the pending events, and advances p.replies to the next line that is not blank. If the output ends
// first, it waits for the process and returns io.EOF.
func (p *Program) exchange() error {
	// A write fails if the program has stopped reading. Its output or its exit status then explains more.
	_, _ = p.pending.WriteTo(p.stdin)

	for p.replies.Scan() {
		if len(bytes.TrimSpace(p.replies.Bytes())) > 0 {
			return nil
		}
	}
	if err := p.replies.Err(); err != nil {
		return err
	}
	<-p.exited
	return io.EOF
}

// parseReply returns the text of a reply. The reply must repeat the id of its Act, so that a stray line cannot shift
// all later replies by one.
func parseReply(line []byte, id string) (text string, ok bool) {
	var reply struct {
		ID   string  `json:"id"`
		Text *string `json:"text"`
	}
	if !utf8.Valid(line) || json.Unmarshal(line, &reply) != nil {
		return "", false
	}
	if reply.ID != id || reply.Text == nil {
		return "", false
	}
	return *reply.Text, true
}

// rejectChoice marks the program as failed, for a reply that is not among the event's choices.
func (p *Program) rejectChoice(e Event, reply string) error {
	p.failed = true
	return fmt.Errorf("%s answered %s with %.100q, which is none of its choices %q", p.name, e.ID, reply, e.Choices)
}

// exitStatus describes how the process ended, even if it succeeded.
func (p *Program) exitStatus() error {
	if p.exitErr == nil {
		return errors.New("exit status 0")
	}
	return p.exitErr
}

// withTimeout runs a step that may block on the program. After a timeout or a cancellation, the step goes on in the
// background until release unblocks it.
func (p *Program) withTimeout(step func() error) error {
	timer := time.NewTimer(p.timeout)
	defer timer.Stop()
	done := make(chan error, 1)
	go func() { done <- step() }()

	select {
	case err := <-done:
		return err
	case <-timer.C:
		return errTimeout
	case <-p.ctx.Done():
		return p.ctx.Err()
	}
}

// close ends the process. A program that has not failed gets its last events, and time to end by itself.
func (p *Program) close() error {
	var err error
	if !p.failed {
		err = p.withTimeout(p.endInput)
	}
	p.release()
	<-p.exited

	if errors.Is(err, errTimeout) {
		return fmt.Errorf("%s did not end within %v after its input did", p.name, p.timeout)
	}
	if err != nil {
		return fmt.Errorf("%s failed after its last answer: %w", p.name, err)
	}
	return nil
}

// endInput sends the pending events, closes the program's input, and waits for the process.
func (p *Program) endInput() error {
	_, _ = p.pending.WriteTo(p.stdin) // a program is free to end after its last reply
	p.stdin.Close()

	// Discard any further output, so that the program cannot block on a full pipe.
	go func() { _, _ = io.Copy(io.Discard, p.stdout) }()
	<-p.exited
	return p.exitErr
}

// release kills the process if it is still running, and closes the pipes.
func (p *Program) release() {
	p.kill()
	p.stdin.Close()
	p.stdout.Close()
}
