package guard

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"time"
)

// firstPause is the longest wait before the second attempt. It doubles with each further one.
const firstPause = time.Second

// Retrier is an http.RoundTripper that tries each request up to Attempts times. It is for Google's SDK, which repeats
// some requests never and others without end.
type Retrier struct {
	Next http.RoundTripper
}

// RoundTrip returns the first answer that is worth having, or else the last.
func (r Retrier) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx := request.Context()
	hasBody := request.Body != nil && request.Body != http.NoBody
	canRepeat := !hasBody || request.GetBody != nil

	for attempt := 1; ; attempt++ {
		response, err := r.Next.RoundTrip(request)
		if attempt == Attempts || !canRepeat || !isTransient(response, err) {
			return response, err
		}
		if err == nil {
			response.Body.Close()
		}
		if err := Pause(ctx, attempt); err != nil {
			return nil, err
		}

		if hasBody {
			request = request.Clone(ctx)
			request.Body, err = request.GetBody()
			if err != nil {
				return nil, err
			}
		}
	}
}

func isTransient(response *http.Response, err error) bool {
	if err != nil {
		_, isWrongRange := errors.AsType[RangeError](err)
		return !isWrongRange
	}
	switch response.StatusCode {
	case http.StatusRequestTimeout, http.StatusTooManyRequests, http.StatusInternalServerError,
		http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return true
	}
	return false
}

// Pause waits after the given number of failed attempts. The time is random, so that many workers do not all come back
// at once.
func Pause(ctx context.Context, failures int) error {
	longest := firstPause << (min(failures, Attempts) - 1)
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(rand.N(longest)):
		return nil
	}
}
