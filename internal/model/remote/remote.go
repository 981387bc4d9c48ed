// Package remote names what a repository takes from elsewhere. The engine says what it lacks, and only the command downloads.
package remote

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// Kind is the protocol that a source is downloaded with.
type Kind string

// The kinds.
const (
	// Git is a revision of a Git repository.
	Git Kind = "git"
	// Chart is a chart that the index of a Helm repository lists.
	Chart Kind = "chart"
	// OCI is a chart or another artifact in a registry. Its URL starts with oci://, and ends with the artifact's name.
	OCI Kind = "oci"
	// File is one file on a web server.
	File Kind = "file"
)

// Source is one thing to download. Two equal values have the same copy in the cache.
type Source struct {
	Kind Kind   `json:"kind"`
	URL  string `json:"url"`
	// Name is that of a Chart.
	Name string `json:"name,omitempty"`
	// Revision is a branch, tag, reference or commit of Git, or a tag in a registry. Versions is a version or a range of
	// them, which picks the highest tag or chart that fits. With neither, it is HEAD, the newest chart, or the tag `latest`.
	Revision string `json:"revision,omitempty"`
	Versions string `json:"versions,omitempty"`
	// Digest is that of a manifest in a registry, such as sha256:0123. It overrides Revision and Versions.
	Digest string `json:"digest,omitempty"`
	// MediaType picks a layer of an artifact. Without it, a chart's content counts, and else the first layer.
	MediaType string `json:"mediaType,omitempty"`
	// IsPlainHTTP is set for a registry that the repository marks as insecure.
	IsPlainHTTP bool `json:"plainHTTP,omitempty"`
}

// WithoutUser removes the user and the password from a URL.
func WithoutUser(url string) string {
	scheme, rest, hasScheme := strings.Cut(url, "://")
	if !hasScheme {
		return url
	}
	host, _, _ := strings.Cut(rest, "/")
	// A colon that no port follows starts a password with a slash in it, which should have been escaped.
	if _, port, _ := strings.Cut(host[strings.LastIndexAny(host, "@]")+1:], ":"); strings.Trim(port, "0123456789") != "" {
		host = rest
	}
	return scheme + "://" + rest[strings.LastIndex(host, "@")+1:]
}

// String names the source in a message, without the credentials that its URL may hold.
func (s Source) String() string {
	name, _, _ := strings.Cut(WithoutUser(s.URL), "?")
	if s.Name != "" {
		name = strings.TrimSuffix(name, "/") + "/" + s.Name
	}
	for _, version := range []string{s.Digest, s.Versions, s.Revision} {
		if version != "" {
			return name + "@" + version
		}
	}
	return name
}

// Mask puts asterisks in the place of the credentials in a line's URLs, so that its columns stay the same.
func Mask(line string) string {
	for _, pattern := range []string{`(https?://|oci://)([^/\s]+)(@)`, `(?i)([?&][\w-]*(?:token|key|sig|secret|password)[\w-]*=)([^&\s'",\]}]+)()`} {
		credentials := regexp.MustCompile(pattern)
		line = credentials.ReplaceAllStringFunc(line, func(found string) string {
			parts := credentials.FindStringSubmatch(found)
			return parts[1] + strings.Repeat("*", utf8.RuneCountInString(parts[2])) + parts[3]
		})
	}
	return line
}
