// Package logutil replaces etcd's package of that name in the wasm build.
package logutil

import (
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
)

// CreateDefaultZapLogger returns a logger that writes nothing.
func CreateDefaultZapLogger(zapcore.Level) (*zap.Logger, error) { return zap.NewNop(), nil }
