package packs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// The variables of the environment that bear on downloads.
const (
	mirrorVariable = "KINDSCOPE_PACKS_MIRROR"
	tokenVariable  = "GITHUB_TOKEN"
)

const (
	mostTries = 5
	// longestWait is the most that a server may ask for in Retry-After.
	longestWait = 5 * time.Minute
	// maxFileBytes limits a file whose size isn't known.
	maxFileBytes = 64 << 20
)

// errUnreachable means that no file can be had for now, so the remaining ones aren't tried.
var errUnreachable = errors.New("the download can be resumed by running the command again")

// Mirror is where the files of listed packs come from: GitHub, or a URL or a folder that has OWNER/REPO/COMMIT/PATH.
type Mirror struct {
	// Waiting, which may be nil, is told why there is a pause before the next try.
	Waiting func(cause error, pause time.Duration)

	custom, gitHub, token string
	firstPause            time.Duration
}

// NewMirror is the one that the environment names.
func NewMirror() *Mirror {
	return &Mirror{custom: os.Getenv(mirrorVariable), gitHub: "https://raw.githubusercontent.com", token: os.Getenv(tokenVariable), firstPause: time.Second / 2}
}

// Read returns the file at OWNER/REPO/COMMIT/PATH.
func (m *Mirror) Read(ctx context.Context, name string) ([]byte, error) {
	base := cmp.Or(m.custom, m.gitHub)
	if !strings.HasPrefix(base, "http://") && !strings.HasPrefix(base, "https://") {
		return os.ReadFile(filepath.Join(strings.TrimPrefix(base, "file://"), filepath.FromSlash(name)))
	}
	address, err := url.Parse(base)
	if err != nil {
		return nil, fmt.Errorf("%s isn't a valid URL", mirrorVariable)
	}
	address = address.JoinPath((&url.URL{Path: name}).EscapedPath())
	return retry(ctx, m, func() ([]byte, error) { return m.get(ctx, address) })
}

// retry tries again after a growing pause, unless the error is a backoff.PermanentError.
func retry[T any](ctx context.Context, m *Mirror, try backoff.Operation[T]) (T, error) {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.Multiplier = m.firstPause, 2
	return backoff.Retry(ctx, try, backoff.WithBackOff(pauses), backoff.WithMaxTries(mostTries), backoff.WithMaxElapsedTime(0), backoff.WithNotify(m.Waiting))
}

func (m *Mirror) get(ctx context.Context, address *url.URL) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, backoff.Permanent(err)
	}
	hasToken := m.custom == "" && m.token != ""
	if hasToken {
		request.Header.Set("Authorization", "Bearer "+m.token)
	}
	response, err := (&http.Client{Timeout: 5 * time.Minute, CheckRedirect: keepTokenAtItsHost}).Do(request)
	if err != nil {
		return nil, fmt.Errorf("%w; %w", err, errUnreachable)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, refusal(address, response, hasToken)
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, maxFileBytes))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", address.Redacted(), err)
	}
	return data, nil
}

// keepTokenAtItsHost is stricter than net/http, which passes the header on to subdomains and to other ports.
func keepTokenAtItsHost(next *http.Request, earlier []*http.Request) error {
	if first := earlier[0].URL; next.URL.Host != first.Host || next.URL.Scheme != first.Scheme {
		next.Header.Del("Authorization")
	}
	if len(earlier) >= 10 {
		return errors.New("there are too many redirects")
	}
	return nil
}

// askedToWait is a refusal with the pause that the server asks for.
type askedToWait struct {
	error
	pause *backoff.RetryAfterError
}

func (a askedToWait) Unwrap() []error { return []error{a.error, a.pause} }

func refusal(address *url.URL, response *http.Response, hasToken bool) error {
	err := fmt.Errorf("%s: %s", address.Redacted(), response.Status)
	pause, isAsked := retryAfter(response.Header.Get("Retry-After"))
	switch status := response.StatusCode; {
	case isAsked && pause > longestWait:
		return backoff.Permanent(fmt.Errorf("%w, and the server asks for a pause of %s; %w", err, pause.Round(time.Second), errUnreachable))
	case isAsked:
		return askedToWait{fmt.Errorf("%w; %w", err, errUnreachable), &backoff.RetryAfterError{Duration: pause}}
	case status == http.StatusTooManyRequests:
		return fmt.Errorf("%w; %w", err, errUnreachable)
	case status >= http.StatusInternalServerError || status == http.StatusRequestTimeout:
		return err
	case hasToken:
		return backoff.Permanent(fmt.Errorf("%w; is %s still valid?", err, tokenVariable))
	case status == http.StatusNotFound:
		err = fmt.Errorf("%s: %w", address.Redacted(), fs.ErrNotExist)
	}
	return backoff.Permanent(err)
}

// retryAfter reads the header, which is a number of seconds or a date.
func retryAfter(header string) (pause time.Duration, isValid bool) {
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	date, err := http.ParseTime(header)
	return max(time.Until(date), 0), err == nil
}
