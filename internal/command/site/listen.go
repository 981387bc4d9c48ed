package site

import (
	"net"
	"net/http"
	"strings"
)

// DefaultAddress has a fixed port, because a browser keeps the editor's text by address.
const DefaultAddress = "127.0.0.1:8473"

// Listen listens at an address. Without one it takes the default or, if that is taken, a free port.
func Listen(address string) (net.Listener, error) {
	if address != "" {
		return net.Listen("tcp", address)
	}
	if listener, err := net.Listen("tcp", DefaultAddress); err == nil {
		return listener, nil
	}
	return net.Listen("tcp", "127.0.0.1:0")
}

// OnlyLocalNames keeps a website that points its own name at loopback from reading the sources.
func OnlyLocalNames(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host, _, err := net.SplitHostPort(r.Host)
		if err != nil {
			host = strings.Trim(r.Host, "[]")
		}
		if net.ParseIP(host) == nil && host != "localhost" && !strings.HasSuffix(host, ".localhost") {
			http.Error(w, "On a loopback address, Kindscope answers only requests for localhost. To serve other host names, use --listen.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}
