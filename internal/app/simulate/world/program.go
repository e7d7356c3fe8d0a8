package world

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/babizoo/babizoo/internal/base/fault"
)

const maxReplyBytes = 1 << 20

// Programs says how users' programs are run.
type Programs struct {
	// Timeout is how long one may take over a reply, or to end.
	Timeout time.Duration
	Stderr  io.Writer
}

// Program is an agent that is a user's command. It reads events as JSON lines, and answers each act with one.
type Program struct {
	ctx     context.Context
	name    string
	timeout time.Duration
	stop    context.CancelFunc
	in, out *os.File
	replies *bufio.Scanner
	pending bytes.Buffer // events, which go out with the next act
	ended   chan struct{}
	status  error // once it has ended
	failed  bool
}

// IsProgram reports whether an agent's name is that of a Program.
func IsProgram(agent string) bool { return strings.HasPrefix(agent, "exec:") }

// Start runs the agent "exec:COMMAND" through the shell. The role names it in errors.
func (o Programs) Start(ctx context.Context, role, agent string) (_ *Program, err error) {
	command := strings.TrimPrefix(agent, "exec:")
	if strings.TrimSpace(command) == "" || o.Timeout <= 0 {
		return nil, fault.Usagef("exec: needs a command after it, and a --timeout above 0")
	}
	p := &Program{ctx: ctx, name: fmt.Sprintf("the %s %q", role, command), timeout: o.Timeout, ended: make(chan struct{})}
	ctx, p.stop = context.WithCancel(ctx)
	cmd := shell(ctx, command)
	stdin, in, inErr := os.Pipe()
	out, stdout, outErr := os.Pipe()
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = stdin, stdout, o.Stderr, time.Second
	if err = errors.Join(inErr, outErr); err == nil {
		err = cmd.Start()
	}
	stdin.Close()
	stdout.Close()
	if p.in, p.out = in, out; err != nil {
		p.release()
		return nil, err
	}
	p.replies = bufio.NewScanner(out)
	p.replies.Buffer(nil, maxReplyBytes)
	go func() {
		p.status = cmd.Wait()
		close(p.ended)
	}()
	return p, nil
}

// Observe implements Agent.
func (p *Program) Observe(e Event) {
	encoder := json.NewEncoder(&p.pending)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(e) // texts and finite numbers, to memory
}

var errSilent = errors.New("silent")

// within runs a step that waits for the program, and gives up on it after the timeout.
func (p *Program) within(step func() error) error {
	done, timer := make(chan error, 1), time.NewTimer(p.timeout)
	defer timer.Stop()
	go func() { done <- step() }()
	select {
	case err := <-done:
		return err
	case <-timer.C:
		return errSilent
	case <-p.ctx.Done():
		return p.ctx.Err()
	}
}

// Act implements Agent. The reply must repeat the act's id, so that a stray line cannot shift all later ones.
func (p *Program) Act(e Event) (text string, err error) {
	defer func() { p.failed = err != nil }()
	p.Observe(e)
	err = p.within(func() error {
		_, _ = p.pending.WriteTo(p.in) // if it has stopped reading, what it says or how it ended tells more
		for p.replies.Scan() {
			if len(bytes.TrimSpace(p.replies.Bytes())) > 0 {
				return nil
			}
		}
		if p.replies.Err() != nil {
			return p.replies.Err()
		}
		<-p.ended
		return io.EOF
	})
	switch {
	case p.ctx.Err() != nil:
		return "", p.ctx.Err()
	case errors.Is(err, errSilent):
		return "", fmt.Errorf("%s did not answer %s within %v; it must flush each reply, and --timeout gives it longer", p.name, e.ID, p.timeout)
	case errors.Is(err, io.EOF):
		return "", fmt.Errorf("%s ended (%w) before it answered %s", p.name, cmp.Or(p.status, errors.New("exit status 0")), e.ID)
	case err != nil:
		return "", fmt.Errorf("%s answered %s with a line that cannot be read, or is longer than %d MiB: %w", p.name, e.ID, maxReplyBytes>>20, err)
	}
	var reply struct {
		ID   string  `json:"id"`
		Text *string `json:"text"`
	}
	if line := p.replies.Bytes(); json.Unmarshal(line, &reply) != nil || !utf8.Valid(line) || reply.ID != e.ID || reply.Text == nil {
		return "", fmt.Errorf(`%s answered %.100q, but must write one line {"id": %q, "text": "..."} for each act, `+
			"and anything else to standard error", p.name, line, e.ID)
	}
	return *reply.Text, nil
}

// Choose is Act for an agent whose reply must be one of the event's choices.
func Choose(agent Agent, e Event) (string, error) {
	text, err := agent.Act(e)
	if p, isProgram := agent.(*Program); isProgram && err == nil && !slices.Contains(e.Choices, text) {
		p.failed = true
		return "", fmt.Errorf("%s answered %s with %.100q, which is none of its choices %q", p.name, e.ID, text, e.Choices)
	}
	return text, err
}

// close lets a program that has not failed hear the last events, and end by itself.
func (p *Program) close() (err error) {
	if !p.failed {
		err = p.within(func() error {
			_, _ = p.pending.WriteTo(p.in) // it may have ended after its last reply
			p.in.Close()
			go func() { _, _ = io.Copy(io.Discard, p.out) }()
			<-p.ended
			return p.status
		})
	}
	p.release()
	<-p.ended
	switch {
	case errors.Is(err, errSilent):
		return fmt.Errorf("%s did not end within %v after its input did", p.name, p.timeout)
	case err != nil:
		return fmt.Errorf("%s failed after its last answer: %w", p.name, err)
	}
	return nil
}

func (p *Program) release() {
	p.stop()
	p.in.Close()
	p.out.Close()
}
