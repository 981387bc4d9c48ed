package packs

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kindscope/kindscope/internal/model/packlist"
)

// numbered matches the numbers at the end of a tag, such as those of knative-v1.23.0.
var numbered = regexp.MustCompile(`^(.*?)(\d+(?:\.\d+)+)$`)

// SplitVersion splits a tag into its prefix and its numbers. A tag that doesn't end in numbers has none.
func SplitVersion(tag string) (prefix string, numbers []int) {
	match := numbered.FindStringSubmatch(tag)
	if match == nil {
		return tag, nil
	}
	for digits := range strings.SplitSeq(match[2], ".") {
		// A number that is too long counts as the largest.
		number, _ := strconv.Atoi(digits)
		numbers = append(numbers, number)
	}
	return match[1], numbers
}

// CompareVersions orders tags by their numbers, and what has none after them. The argument otherwise breaks ties.
func CompareVersions(a, b string, otherwise int) int {
	_, first := SplitVersion(a)
	_, second := SplitVersion(b)
	if (first == nil) != (second == nil) {
		return len(second) - len(first)
	}
	return cmp.Or(slices.Compare(first, second), otherwise, strings.Compare(a, b))
}

// findVersion also takes a version without its tag's prefix, and MAJOR.MINOR for the newest patch.
func findVersion(entry *packlist.Entry, typed string) (string, error) {
	var versions []string
	for _, stamp := range entry.Versions {
		versions = append(versions, stamp.Version)
	}
	if slices.Contains(versions, typed) {
		return typed, nil
	}
	_, wanted := SplitVersion(typed)
	for _, version := range versions {
		if _, numbers := SplitVersion(version); wanted != nil && slices.Equal(numbers[:min(len(wanted), len(numbers))], wanted) {
			return version, nil
		}
	}
	return "", fmt.Errorf("the pack %s has no version %q; its versions are %s. `kindscope packs add %s@TAG` downloads any other tag from its repository",
		entry.Name, typed, strings.Join(versions, ", "), cmp.Or(entry.Website(), entry.Repository))
}
