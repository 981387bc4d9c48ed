// Package types replaces etcd's package of that name in the wasm build.
package types

import (
	"errors"
	"net/url"
)

// NewURLs fails: there is no etcd to reach.
func NewURLs([]string) ([]url.URL, error) { return nil, errors.ErrUnsupported }
