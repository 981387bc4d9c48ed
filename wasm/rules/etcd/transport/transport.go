// Package transport replaces etcd's package of that name in the wasm build.
package transport

import (
	"crypto/tls"
	"errors"

	"go.uber.org/zap"
)

// TLSInfo has the fields that etcd's client and the API server set.
type TLSInfo struct {
	CertFile, KeyFile, TrustedCAFile, ServerName string
	Logger                                       *zap.Logger
}

// ClientConfig fails: there is no etcd to reach.
func (TLSInfo) ClientConfig() (*tls.Config, error) { return nil, errors.ErrUnsupported }
