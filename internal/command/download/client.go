package download

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/kindscope/kindscope/internal/model/filetree"
)

const (
	// TokenVariable names the variable with a token for github.com.
	TokenVariable = "GITHUB_TOKEN"
	// MaxFileBytes limits a file whose size isn't known.
	MaxFileBytes = 64 << 20
	// longestWait is the most that a server may ask for in Retry-After.
	longestWait = 5 * time.Minute
)

// ErrUnreachable means that a server is unavailable for now.
var ErrUnreachable = errors.New("the download can be resumed by running the command again")

// Client downloads, and tries again after a failure that may be temporary.
type Client struct {
	// Waiting, which may be nil, is told why there is a pause before the next try.
	Waiting func(cause error, pause time.Duration)
	// FirstPause doubles with each of the Tries.
	FirstPause time.Duration
	Tries      uint
	// GitHubToken may be empty.
	GitHubToken string
	// NeverPrompts keeps Git from asking for a password.
	NeverPrompts bool
}

// NewClient has the environment's token.
func NewClient() *Client {
	return &Client{FirstPause: time.Second / 2, Tries: 5, GitHubToken: os.Getenv(TokenVariable)}
}

// retry tries again after a growing pause, unless the error is a backoff.PermanentError.
func (c *Client) retry(ctx context.Context, try backoff.Operation[[]byte]) ([]byte, error) {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.Multiplier = c.FirstPause, 2
	return backoff.Retry(ctx, try, backoff.WithBackOff(pauses), backoff.WithMaxTries(c.Tries), backoff.WithMaxElapsedTime(0), backoff.WithNotify(c.Waiting))
}

// Get returns a file of at most some bytes.
func (c *Client) Get(ctx context.Context, address *url.URL, login Login, limit int) ([]byte, error) {
	bare, client := *address, login.HTTPClient()
	bare.User = nil
	return c.retry(ctx, func() ([]byte, error) { return get(ctx, client, &bare, login.Advice, limit) })
}

func get(ctx context.Context, client *http.Client, address *url.URL, advice string, limit int) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, backoff.Permanent(err)
	}
	name := Redact(address.String())
	response, err := client.Do(request)
	if err != nil {
		if err = fmt.Errorf("%s: %w", name, errors.Unwrap(err)); isLasting(err) {
			return nil, backoff.Permanent(err)
		}
		return nil, fmt.Errorf("%w; %w", err, ErrUnreachable)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, refusal(name, response, advice)
	}
	data, err := filetree.ReadAll(response.Body, max(response.ContentLength, 0), limit)
	if err == nil {
		return data, nil
	}
	if err = fmt.Errorf("%s: %w", name, err); isLasting(err) {
		return nil, backoff.Permanent(err)
	}
	return nil, err
}

// isLasting is true of a failure that another try won't change.
func isLasting(err error) bool {
	return filetree.IsRefused(err) || errors.Is(err, http.ErrSchemeMismatch) || errors.As(err, new(*tls.CertificateVerificationError))
}

// askedToWait is a refusal with the pause that the server asks for.
type askedToWait struct {
	error
	pause *backoff.RetryAfterError
}

func (a askedToWait) Unwrap() []error { return []error{a.error, a.pause} }

// notFound is fs.ErrNotExist in the server's words.
type notFound struct{ error }

func (notFound) Is(target error) bool { return target == fs.ErrNotExist }

func refusal(name string, response *http.Response, advice string) error {
	err := fmt.Errorf("%s: %s", name, response.Status)
	pause, isAsked := retryAfter(response.Header.Get("Retry-After"))
	switch status := response.StatusCode; {
	case isAsked && pause > longestWait:
		return backoff.Permanent(fmt.Errorf("%w, and the server asks for a pause of %s; %w", err, pause.Round(time.Second), ErrUnreachable))
	case isAsked:
		return askedToWait{fmt.Errorf("%w; %w", err, ErrUnreachable), &backoff.RetryAfterError{Duration: pause}}
	case status == http.StatusTooManyRequests:
		return fmt.Errorf("%w; %w", err, ErrUnreachable)
	case status >= http.StatusInternalServerError || status == http.StatusRequestTimeout:
		return err
	case advice != "":
		return backoff.Permanent(fmt.Errorf("%w; %s", err, advice))
	case status == http.StatusNotFound:
		err = notFound{err}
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
