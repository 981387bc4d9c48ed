// Package verify replaces etcd's package of that name in the wasm build.
package verify

// Verify checks nothing.
func Verify(string, func() (bool, map[string]any)) {}
