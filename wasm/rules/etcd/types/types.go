// Package types stands in for etcd's.
package types

import (
	"errors"
	"net/url"
)

// NewURLs fails: there is no etcd to reach.
func NewURLs([]string) ([]url.URL, error) { return nil, errors.ErrUnsupported }
