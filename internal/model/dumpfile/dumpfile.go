// Package dumpfile is the format of `kindscope dump`, which the built-in releases use too.
// Files that users have stored must stay readable: add fields, or raise Version and migrate.
package dumpfile

import (
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Kind and Version mark a dump.
const (
	Kind    = "KindscopeDump"
	Version = 1
)

// Dump is what a cluster serves. It holds no credentials, server address or object data.
type Dump struct {
	Kind          string `json:"kind"`
	FormatVersion int    `json:"formatVersion"`
	ServerVersion string `json:"serverVersion,omitempty"`
	// Groups are in the order that kubectl sees.
	Groups    []metav1.APIGroup        `json:"groups"`
	Resources []metav1.APIResourceList `json:"resources"`
	// Warnings holds deprecation headers by "apiVersion kind".
	Warnings map[string]string `json:"warnings,omitempty"`
	// OpenAPI is 3, or 2 when the server has nothing newer. Definitions are its schemas, by name.
	OpenAPI     int                        `json:"openapi,omitempty"`
	Definitions map[string]json.RawMessage `json:"definitions,omitempty"`
	CRDs        []json.RawMessage          `json:"crds,omitempty"`
	// Missing names what the server refused or failed to give.
	Missing []string `json:"missing,omitempty"`
}
