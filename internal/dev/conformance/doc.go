// Package conformance compares Kindscope with a real API server. `make conformance` runs it.
package conformance
