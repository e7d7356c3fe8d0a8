package guard_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/retry"

	"github.com/babizoo/babizoo/internal/base/store/guard"
)

// The tests run on a simulated clock.

// drip is a body that gives a byte after each pause, until its request is cancelled.
type drip struct {
	ctx   context.Context
	pause time.Duration
	bytes int
}

func (d *drip) Read(p []byte) (int, error) {
	if d.bytes == 0 {
		return 0, io.EOF
	}
	select {
	case <-d.ctx.Done():
		return 0, d.ctx.Err()
	case <-time.After(d.pause):
		d.bytes--
		return copy(p, "x"), nil
	}
}

// slowServer answers after a delay, with a body that drips.
type slowServer struct {
	delay, pause time.Duration
	bytes        int
}

func (s slowServer) send(request *http.Request) (*http.Response, error) {
	if _, err := io.ReadAll(&drip{ctx: request.Context(), pause: s.delay, bytes: 1}); err != nil {
		return nil, err
	}
	body := &drip{ctx: request.Context(), pause: s.pause, bytes: s.bytes}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(body)}, nil
}

func fetch(ctx context.Context, transport http.RoundTripper) error {
	body := strings.NewReader("body")
	request, err := http.NewRequestWithContext(ctx, http.MethodPut, "http://bucket.invalid/a", body)
	if err != nil {
		return err
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	_, err = io.ReadAll(response.Body)
	return err
}

func TestDeadlines(t *testing.T) {
	const never = 1000 * time.Hour
	tests := []struct {
		name                   string
		delay, pause, patience time.Duration
		bytes                  int
		wantTime               time.Duration
		wantTimeout            bool
	}{
		{name: "no answer", delay: never, wantTime: 30 * time.Second, wantTimeout: true},
		{name: "a body that stalls", pause: never, bytes: 1, wantTime: 30 * time.Second, wantTimeout: true},
		{name: "a slow body", pause: 20 * time.Second, bytes: 9, wantTime: 3 * time.Minute},
		{name: "an endless trickle", pause: 7 * time.Second, bytes: 1e6, wantTime: 15 * time.Minute, wantTimeout: true},
		{name: "a long copy", delay: time.Minute, patience: time.Minute, wantTime: time.Minute},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				start := time.Now()
				ctx := guard.WithPatience(t.Context(), test.patience)
				server := slowServer{delay: test.delay, pause: test.pause, bytes: test.bytes}
				err := fetch(ctx, guard.Transport{Send: server.send})

				if _, isTimeout := errors.AsType[guard.TimeoutError](err); isTimeout != test.wantTimeout {
					t.Errorf("got the error %v; want a timeout: %t", err, test.wantTimeout)
				}
				if test.wantTimeout && !retry.NewStandard().IsErrorRetryable(err) {
					t.Error("Amazon's SDK would not try again")
				}
				if got := time.Since(start); got != test.wantTime {
					t.Errorf("it took %v, want %v", got, test.wantTime)
				}
			})
		})
	}
}

func TestRetrier(t *testing.T) {
	const dropped = 0
	tests := []struct {
		name         string
		status       int
		wantAttempts int
	}{
		{"success", http.StatusOK, 1},
		{"a refusal", http.StatusForbidden, 1},
		{"too many requests", http.StatusTooManyRequests, guard.Attempts},
		{"a server's failure", http.StatusBadGateway, guard.Attempts},
		{"a dropped connection", dropped, guard.Attempts},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var bodies strings.Builder
				send := func(request *http.Request) (*http.Response, error) {
					_, _ = io.Copy(&bodies, request.Body)
					if test.status == dropped {
						return nil, io.ErrUnexpectedEOF
					}
					return &http.Response{StatusCode: test.status, Body: http.NoBody}, nil
				}
				_ = fetch(t.Context(), guard.Retrier{Next: guard.Transport{Send: send}})

				if got, want := bodies.String(), strings.Repeat("body", test.wantAttempts); got != want {
					t.Errorf("the server got %q, want %q", got, want)
				}
			})
		})
	}
}
