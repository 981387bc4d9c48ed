//go:build kindscope_light

package server

// IsLight is described in notlight.go.
const IsLight = true
