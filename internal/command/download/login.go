package download

import (
	"crypto/tls"
	"encoding/base64"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/kindscope/kindscope/internal/model/filetree"
)

// Login is how the user is known to one server. No other host, port or scheme gets any of it, also after a redirect.
type Login struct {
	// Server is nil if there is nothing to send.
	Server *url.URL
	// Authorization is the header's value, and TLS may be nil.
	Authorization string
	TLS           *tls.Config
	// Advice is added to a refusal.
	Advice string
}

// LoginIn has the user and password of a URL, if it has any.
func LoginIn(address *url.URL) Login {
	login := Login{Server: address}
	if address.User != nil {
		password, _ := address.User.Password()
		login.Authorization = Basic(address.User.Username(), password)
	}
	return login
}

// Basic is the value of an Authorization header.
func Basic(user, password string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
}

// HTTPClient sends the login to its server. It reaches no link-local address, and follows no redirect from HTTPS to HTTP.
func (l Login) HTTPClient() *http.Client {
	own := transport()
	if l.TLS != nil {
		own = own.Clone()
		own.TLSClientConfig = l.TLS
	}
	return &http.Client{Transport: loginTransport{l, own}, Timeout: 5 * time.Minute, CheckRedirect: checkRedirect}
}

type loginTransport struct {
	Login
	own *http.Transport
}

func (t loginTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	// With a proxy, the dialer never sees the host.
	if err := CheckHost(request.URL.Hostname()); err != nil {
		return nil, err
	}
	if t.Server == nil || !strings.EqualFold(request.URL.Host, t.Server.Host) || request.URL.Scheme != t.Server.Scheme {
		return transport().RoundTrip(request)
	}
	if t.Authorization != "" {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", t.Authorization)
	}
	return t.own.RoundTrip(request)
}

var transport = sync.OnceValue(func() *http.Transport {
	dialer := &net.Dialer{Timeout: 30 * time.Second, Control: func(_, address string, _ syscall.RawConn) error {
		host, _, _ := net.SplitHostPort(address)
		return CheckHost(host)
	}}
	return &http.Transport{
		Proxy: http.ProxyFromEnvironment, DialContext: dialer.DialContext, ForceAttemptHTTP2: true,
		TLSHandshakeTimeout: 30 * time.Second, ResponseHeaderTimeout: time.Minute, IdleConnTimeout: time.Minute,
	}
})

// CheckHost refuses a link-local address, at which a cloud serves its machine's credentials.
func CheckHost(host string) error {
	if address, err := netip.ParseAddr(host); err == nil && address.Unmap().IsLinkLocalUnicast() {
		return filetree.RefusedError("Kindscope downloads nothing from a link-local address")
	}
	return nil
}

// checkRedirect is stricter than net/http, which passes a header on to subdomains and to other ports.
func checkRedirect(next *http.Request, earlier []*http.Request) error {
	first := earlier[0].URL
	if next.URL.Host != first.Host || next.URL.Scheme != first.Scheme {
		next.Header.Del("Authorization")
	}
	// It would tell the next server a token in the query.
	next.Header.Del("Referer")
	switch {
	case first.Scheme == "https" && next.URL.Scheme != "https":
		return filetree.RefusedError("the server redirects from HTTPS to plain HTTP")
	case len(earlier) >= 10:
		return filetree.RefusedError("there are too many redirects")
	}
	return nil
}

var (
	userInURL  = regexp.MustCompile(`://[^/\s'"]*@`)
	queryInURL = regexp.MustCompile(`(://[^\s'"?]*)\?[^\s'"]*[^\s'":;,]`)
)

// Redact removes the user, the password and the query from each URL in a text.
func Redact(text string) string {
	return queryInURL.ReplaceAllString(userInURL.ReplaceAllString(text, "://"), "$1")
}
