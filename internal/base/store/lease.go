package store

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"gocloud.dev/blob"
	"gocloud.dev/gcerrors"
)

// A bucket has no lock that ends with a process, so the lock named "lock" is a lease: the object "lock.1", which is
// created only if it is absent, and which its holder writes again every few seconds. One that has not been written for
// leaseTime is stale. It is taken over by creating "lock.2", again only if absent, so that of several takers one wins.
//
// Whoever has written a lease lists them afterwards, and gives up if another is alive. That settles the races that a
// conditional write leaves open, such as a holder that wakes up while its lease is being taken over.
//
// Ages are measured by the server's clock alone, since those of two machines can differ by minutes.

const (
	leaseTime     = time.Minute
	renewInterval = 10 * time.Second
	// trustTime is how long after a renewal Check asks no further. The rest of leaseTime is for the request
	// that follows.
	trustTime = 15 * time.Second
)

var (
	errLeaseLost = errors.New("the lease ran out, and another babizoo has taken over")
	errExists    = errors.New("it exists already")
)

// lease is the Lock of a bucket.
type lease struct {
	// lock has the name that all leases of this lock start with, and own is this holder's lease.
	lock, own object
	// token is the content of this holder's lease.
	token string
	// unconditional says that the server ignores or refuses the condition "only if absent".
	unconditional bool

	stopRenewing context.CancelFunc
	renewing     sync.WaitGroup

	mutex   sync.Mutex // guards what follows, and keeps two renewals apart
	renewed time.Time  // when the last write began, by this machine's clock
	lost    bool
}

func (remote) Lock(ctx context.Context, name string) (Lock, error) {
	o, err := locate(ctx, name)
	if err != nil {
		return nil, err
	}
	l := &lease{lock: o, token: rand.Text()}
	if err := l.acquire(ctx); err != nil {
		_ = l.deleteOwn(ctx) // one that stays will go stale
		return nil, err
	}

	// The lease must last through the clean-up after an interruption, so only Close ends the renewals.
	ctx, l.stopRenewing = context.WithCancel(context.WithoutCancel(ctx))
	l.renewing.Go(func() { l.keepRenewing(ctx) })
	return l, nil
}

func (l *lease) acquire(ctx context.Context) error {
	stale, err := l.listLeases(ctx)
	if err != nil {
		return err
	}
	if err := l.checkAllAreStale(ctx, stale); err != nil {
		return err
	}

	last := 0
	for number := range stale {
		last = max(last, number)
	}
	l.own = l.numbered(last + 1)
	l.renewed = wallClock()
	if err := l.create(ctx); err != nil {
		return err
	}
	return l.confirm(ctx, stale)
}

// wallClock returns the time without its monotonic reading, which stands still while a laptop sleeps.
func wallClock() time.Time {
	return time.Now().Round(0)
}

func (l *lease) numbered(number int) object {
	return l.lock.withKey(l.lock.key + "." + strconv.Itoa(number))
}

// listLeases returns the time at which each lease was last written, by its number.
func (l *lease) listLeases(ctx context.Context) (map[int]time.Time, error) {
	prefix := l.lock.key + "."
	entries, err := l.lock.list(ctx, &blob.ListOptions{Prefix: prefix})
	if err != nil {
		return nil, err
	}
	leases := map[int]time.Time{}
	for _, entry := range entries {
		if number, err := strconv.Atoi(strings.TrimPrefix(entry.Key, prefix)); err == nil {
			leases[number] = entry.ModTime
		}
	}
	return leases, nil
}

func (l *lease) checkAllAreStale(ctx context.Context, leases map[int]time.Time) error {
	if len(leases) == 0 {
		return nil
	}
	now, err := l.serverTime(ctx)
	if err != nil {
		return err
	}
	for _, written := range leases {
		if now.Sub(written) < leaseTime {
			return ErrLocked
		}
	}
	return nil
}

// serverTime writes an object, to see what time the server gives it.
func (l *lease) serverTime(ctx context.Context) (time.Time, error) {
	probe := l.lock.withKey(l.lock.key + "-" + l.token)
	if err := l.write(ctx, probe, false); err != nil {
		return time.Time{}, probe.fail("write", err)
	}
	attributes, statErr := probe.Attributes(ctx, probe.key)
	if err := errors.Join(probe.fail("stat", statErr), probe.delete(context.WithoutCancel(ctx))); err != nil {
		return time.Time{}, err
	}
	return attributes.ModTime, nil
}

// write writes the token. Its error is the SDK's, or errExists.
func (l *lease) write(ctx context.Context, o object, onlyIfAbsent bool) error {
	options := &blob.WriterOptions{ContentType: contentType, IfNotExist: onlyIfAbsent}
	err := o.WriteAll(ctx, o.key, []byte(l.token), options)

	// S3 answers Conflict if another conditional write is under way.
	status := answerIn(err).status
	isThere := status == http.StatusPreconditionFailed || status == http.StatusConflict
	if onlyIfAbsent && (isThere || gcerrors.Code(err) == gcerrors.FailedPrecondition) {
		return errExists
	}
	return err
}

// create writes the lease if it is absent, and finds out whether the server knows that condition.
func (l *lease) create(ctx context.Context) error {
	err := l.write(ctx, l.own, true)
	status := answerIn(err).status
	switch {
	case errors.Is(err, errExists):
		return nil // it may be ours, from an attempt whose answer was lost; confirm will tell
	case status == http.StatusNotImplemented || status == http.StatusBadRequest:
		l.unconditional = true
		return l.own.fail("write", l.write(ctx, l.own, false))
	case err != nil:
		return l.own.fail("write", err)
	}

	// A server that heeds the condition refuses the same write now.
	err = l.write(ctx, l.own, true)
	l.unconditional = err == nil
	if errors.Is(err, errExists) {
		return nil
	}
	return l.own.fail("write", err)
}

// confirm makes sure that the new lease is ours, and that no other has been written since the stale ones were listed.
// Then it deletes those.
func (l *lease) confirm(ctx context.Context, stale map[int]time.Time) error {
	isOurs, err := l.isOurs(ctx)
	if err != nil {
		return err
	}
	if !isOurs {
		return ErrLocked
	}

	others, err := l.listOthers(ctx)
	if err != nil {
		return err
	}
	for number, written := range others {
		if !written.Equal(stale[number]) {
			return ErrLocked
		}
	}
	for number := range others {
		if err := l.numbered(number).delete(ctx); err != nil {
			return err
		}
	}
	return nil
}

// listOthers is listLeases without this holder's own.
func (l *lease) listOthers(ctx context.Context) (map[int]time.Time, error) {
	leases, err := l.listLeases(ctx)
	for number := range leases {
		if l.numbered(number).key == l.own.key {
			delete(leases, number)
		}
	}
	return leases, err
}

// isOurs reports whether the lease exists and has this holder's token.
func (l *lease) isOurs(ctx context.Context) (bool, error) {
	content, err := l.own.ReadAll(ctx, l.own.key)
	err = l.own.failOrMissing(ctx, "read", err)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return string(content) == l.token, err
}

// deleteOwn deletes the lease, unless it is someone else's.
func (l *lease) deleteOwn(ctx context.Context) error {
	if l.own.bucket == nil { // none has been written
		return nil
	}
	ctx = context.WithoutCancel(ctx)
	isOurs, err := l.isOurs(ctx)
	if err != nil || !isOurs {
		return err
	}
	return l.own.delete(ctx)
}

func (l *lease) keepRenewing(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(renewInterval):
			// A renewal that Close had cancelled could still arrive after the lease is deleted, so it runs to its end.
			// If it fails, the next one may not, and Check has the last word.
			_ = l.renewIfOlder(context.WithoutCancel(ctx), 0)
		}
	}
}

// renewIfOlder writes the lease again, unless that was done within the given time.
func (l *lease) renewIfOlder(ctx context.Context, age time.Duration) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if !l.lost && time.Since(l.renewed) >= age {
		if err := l.renew(ctx); err != nil {
			return err
		}
	}
	if l.lost {
		return pathError("renew", l.own.name, errLeaseLost)
	}
	return nil
}

// renew sets either renewed or lost, unless it fails.
func (l *lease) renew(ctx context.Context) error {
	start := wallClock()
	isOurs, err := l.isOurs(ctx)
	if err != nil {
		return err
	}
	if !isOurs {
		l.lost = true
		return nil
	}

	if err := l.write(ctx, l.own, false); err != nil {
		return l.own.fail("write", err)
	}
	others, err := l.listOthers(ctx)
	if err != nil {
		return err
	}
	l.lost = len(others) > 0
	l.renewed = start
	return nil
}

func (l *lease) Check(ctx context.Context) error {
	return l.renewIfOlder(ctx, trustTime)
}

func (l *lease) Weakness() string {
	if l.unconditional {
		return "the server has no conditional writes"
	}
	return ""
}

func (l *lease) Close() error {
	l.stopRenewing()
	l.renewing.Wait()
	return l.deleteOwn(context.Background())
}
