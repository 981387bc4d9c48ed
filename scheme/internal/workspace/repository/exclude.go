package repository

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/kindscope/kindscope/internal/model/filetree"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// excludes are globs that match a path if they match any sequence of its consecutive segments.
type excludes []string

func newExcludes(patterns []string) (all excludes, _ error) {
	for _, pattern := range patterns {
		cleaned := strings.Trim(filepath.ToSlash(filepath.Clean(pattern)), "/")
		// Folders such as {{name}} exist, so braces match themselves as well as their alternatives.
		literal := crossing(strings.NewReplacer(`\`, `\\`, "{", `\{`, "}", `\}`).Replace(cleaned))
		if !doublestar.ValidatePattern(literal) {
			return nil, fmt.Errorf("the glob %s has malformed brackets, so it excludes nothing", pattern)
		}
		for _, form := range slices.Compact([]string{literal, crossing(cleaned)}) {
			all = append(all, "**/"+form, "**/"+form+"/**/*")
		}
	}
	return all, nil
}

// crossing rewrites a pattern so that ** matches across folders wherever it appears. In doublestar
// it does so only as a whole segment, and as the last segment it would also match the folder itself.
func crossing(pattern string) string {
	segments := strings.Split(pattern, "/")
	for i, segment := range segments {
		if segment != "**" || i == len(segments)-1 {
			segments[i] = strings.ReplaceAll(segment, "**", "{*,*/**/*}")
		}
	}
	return strings.Join(segments, "/")
}

func (e excludes) match(path string) bool {
	path = strings.TrimPrefix(filepath.ToSlash(path), "/")
	return slices.ContainsFunc(e, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, path) })
}

// matchAllIn reports whether anything in a folder would match, whatever its name.
func (e excludes) matchAllIn(folder string) bool {
	return e.match(folder+"/\x00") && e.match(folder+"/\x00\x00")
}

// Skipper returns a test for the entries that a walk of a folder skips: the excluded ones, and the folders that contain no manifests.
func Skipper(open protocol.Open) (func(filetree.Entry) bool, error) {
	globs, err := newExcludes(open.Exclude)
	return func(entry filetree.Entry) bool {
		return entry.IsDir() && whyNotEntered(entry) != "" || globs.match(open.Name(entry.Path))
	}, err
}
