package download

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/babizoo/babizoo/internal/base/fault"
)

// maxDoublings limits how often the pause between retries doubles.
const maxDoublings = 6

// permanentError is a failure that a retry would only repeat, such as a 404.
type permanentError struct{ error }

func isRetryable(err error) bool {
	_, permanent := errors.AsType[permanentError](err)
	return !permanent && !fault.IsIO(err)
}

// transferWithRetries completes the partial file from a link. The count of failures starts over whenever the file
// has grown, so a connection that breaks often but makes progress gets to the end.
func (c *Client) transferWithRetries(ctx context.Context, l link, partial string) error {
	failures := 0
	largestSize := sizeOf(partial)
	for {
		err := c.transfer(ctx, l.url, partial)
		if err == nil {
			return nil
		}
		if size := sizeOf(partial); size > largestSize {
			largestSize = size
			failures = 0
		}
		if !isRetryable(err) || failures == c.Retries || ctx.Err() != nil {
			return err
		}

		c.Warn(fmt.Sprintf("%s: %v; trying again", l.redacted(), err))
		select {
		case <-time.After(c.Pause << min(failures, maxDoublings)):
			failures++
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// transfer makes one request for the bytes that the partial file lacks.
func (c *Client) transfer(ctx context.Context, url, partial string) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stallTimer := time.AfterFunc(c.Stall, func() {
		cancel(fmt.Errorf("the server sent nothing for %v", c.Stall))
	})
	defer stallTimer.Stop()

	offset := sizeOf(partial)
	response, err := get(ctx, url, offset)
	if err != nil {
		return err
	}
	defer response.Body.Close()

	if offset > 0 && response.StatusCode == http.StatusRequestedRangeNotSatisfiable {
		return nil // the file is complete already
	}
	if err := checkStatus(response); err != nil {
		return err
	}
	mode := os.O_APPEND
	if response.StatusCode == http.StatusOK { // the body is the whole file, even if we asked for a range
		mode = os.O_TRUNC
		offset = 0
	}

	file, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE|mode, 0o666)
	if err != nil {
		return err
	}
	monitor := &monitor{client: c, stallTimer: stallTimer, done: offset}
	if response.ContentLength >= 0 {
		monitor.total = offset + response.ContentLength
	}
	_, copyErr := io.Copy(io.MultiWriter(file, monitor), response.Body)
	if copyErr != nil {
		copyErr = causeOr(ctx, copyErr)
		_ = syncAndClose(file) // a retry continues from these bytes, and the checksum shows if they were lost
		return copyErr
	}
	return syncAndClose(file)
}

// get requests a URL's content from an offset on.
func get(ctx context.Context, url string, offset int64) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, permanentError{err}
	}
	// By default, net/http would decompress a .tar.gz that is served with Content-Encoding: gzip.
	request.Header.Set("Accept-Encoding", "identity")
	if offset > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}

	response, err := http.DefaultClient.Do(request)
	if err != nil {
		// Drop the *url.Error around it, since our messages name the URL already.
		return nil, causeOr(ctx, errors.Unwrap(err))
	}
	return response, nil
}

// checkStatus returns an error unless the response has the content.
func checkStatus(response *http.Response) error {
	status := response.StatusCode
	if status == http.StatusOK || status == http.StatusPartialContent {
		return nil
	}

	err := errors.New(response.Status)
	isServerError := status >= http.StatusInternalServerError
	if isServerError || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout {
		return err
	}
	return permanentError{err}
}

// causeOr returns why the context was cancelled, such as a stall, or err if it was not.
func causeOr(ctx context.Context, err error) error {
	if cause := context.Cause(ctx); cause != nil {
		return cause
	}
	return err
}

func syncAndClose(file *os.File) error {
	if err := file.Sync(); err != nil {
		file.Close()
		return err
	}
	return file.Close()
}

// monitor is a writer that stores nothing. For each write, it reports the progress and restarts the stall timer.
type monitor struct {
	client     *Client
	stallTimer *time.Timer
	done       int64
	total      int64
}

func (m *monitor) Write(p []byte) (int, error) {
	m.stallTimer.Reset(m.client.Stall)
	m.done += int64(len(p))
	m.client.Progress(m.done, m.total)
	return len(p), nil
}
