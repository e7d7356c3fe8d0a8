// Package guard watches the HTTP requests that the cloud SDKs send. It gives each a deadline, which the SDKs do not,
// and checks that the answer to a request for a range is that range.
package guard

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

const (
	// Attempts is how often a request is tried.
	Attempts = 5

	// maxSilence is how long a request may go without sending or receiving a byte.
	maxSilence = 30 * time.Second
	// maxDuration ends a request whose bytes only trickle. None carries more than 16 MiB.
	maxDuration = 15 * time.Minute
)

// WithPatience returns a context under which a request may stay silent for so much longer. It is for work that a
// server does before it answers, such as a copy.
func WithPatience(ctx context.Context, extra time.Duration) context.Context {
	return context.WithValue(ctx, patienceKey{}, extra)
}

type patienceKey struct{}

// Transport is an http.RoundTripper, and the HTTPClient of Amazon's SDK.
type Transport struct {
	// Send sends one request.
	Send func(*http.Request) (*http.Response, error)
}

// Do is RoundTrip under the name that Amazon's SDK calls it by.
func (t Transport) Do(request *http.Request) (*http.Response, error) {
	return t.RoundTrip(request)
}

// RoundTrip sends a request. The deadline holds until the response's body is closed.
func (t Transport) RoundTrip(request *http.Request) (*http.Response, error) {
	w := startWatch(request.Context())
	request = request.WithContext(w.ctx)
	if request.Body != nil && request.Body != http.NoBody {
		request.Body = watchedBody{ReadCloser: request.Body, watch: w}
	}

	response, err := t.Send(request)
	if err != nil {
		defer w.stop()
		return nil, w.explain(err)
	}
	w.noteProgress()
	response.Body = responseBody{watchedBody{ReadCloser: response.Body, watch: w}}

	if err := checkRange(request, response); err != nil {
		response.Body.Close()
		return nil, err
	}
	return response, nil
}

// watch cancels one request when it is silent or has taken too long.
type watch struct {
	ctx        context.Context
	cancel     context.CancelCauseFunc
	maxSilence time.Duration
	silence    *time.Timer
	duration   *time.Timer
}

func startWatch(ctx context.Context) *watch {
	extra, _ := ctx.Value(patienceKey{}).(time.Duration)
	w := &watch{maxSilence: maxSilence + extra}
	w.ctx, w.cancel = context.WithCancelCause(ctx)
	w.silence = time.AfterFunc(w.maxSilence, func() {
		w.cancel(TimeoutError{fmt.Sprintf("it was silent for %v", w.maxSilence)})
	})
	w.duration = time.AfterFunc(maxDuration, func() {
		w.cancel(TimeoutError{fmt.Sprintf("a request took over %v", maxDuration)})
	})
	return w
}

func (w *watch) noteProgress() {
	w.silence.Reset(w.maxSilence)
}

func (w *watch) stop() {
	w.silence.Stop()
	w.duration.Stop()
	w.cancel(nil)
}

// explain replaces the error of a request that the watch has cancelled. An SDK does not repeat a cancelled request.
func (w *watch) explain(err error) error {
	if timeout, ok := context.Cause(w.ctx).(TimeoutError); ok { //nolint:errorlint // a cause is not wrapped
		return timeout
	}
	return err
}

// watchedBody is the body of a request or a response. Each read of it is a sign of life.
type watchedBody struct {
	io.ReadCloser
	watch *watch
}

func (b watchedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if n > 0 {
		b.watch.noteProgress()
	}
	if err != nil && err != io.EOF { //nolint:errorlint // a Reader returns io.EOF itself
		return n, b.watch.explain(err)
	}
	return n, err
}

// responseBody ends the watch when it is closed.
type responseBody struct{ watchedBody }

func (b responseBody) Close() error {
	defer b.watch.stop()
	return b.ReadCloser.Close()
}

// TimeoutError is the error of a request that has passed its deadline.
type TimeoutError struct{ message string }

func (e TimeoutError) Error() string { return e.message }

// RetryableError tells Amazon's SDK to try again.
func (TimeoutError) RetryableError() bool { return true }

// RangeError says that a server has sent other bytes of an object than those that were asked for.
type RangeError struct{ asked, sent string }

func (e RangeError) Error() string {
	return fmt.Sprintf("the store sent %s when asked for %s; it must support range requests", e.sent, e.asked)
}

// RetryableError tells Amazon's SDK not to try again.
func (RangeError) RetryableError() bool { return false }

// checkRange makes sure that the response starts where the request's range does. It may end elsewhere, since a reader
// counts the bytes that it takes.
func checkRange(request *http.Request, response *http.Response) error {
	asked, isRange := strings.CutPrefix(request.Header.Get("Range"), "bytes=")
	if !isRange {
		return nil
	}
	start, _, _ := strings.Cut(asked, "-")
	sent := response.Header.Get("Content-Range")

	switch {
	case response.StatusCode == http.StatusOK && sent == "" && start != "0":
		return RangeError{asked: "bytes " + asked, sent: "the whole object"}
	case response.StatusCode == http.StatusPartialContent && sent == "":
		return RangeError{asked: "bytes " + asked, sent: "a part that it did not name"}
	case response.StatusCode < http.StatusMultipleChoices && sent != "" && !strings.HasPrefix(sent, "bytes "+start+"-"):
		return RangeError{asked: "bytes " + asked, sent: sent}
	}
	return nil
}
