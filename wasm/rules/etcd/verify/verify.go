// Package verify stands in for etcd's.
package verify

// Verify checks nothing.
func Verify(string, func() (bool, map[string]any)) {}
