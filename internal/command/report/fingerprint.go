package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// identity distinguishes a problem from the others of a run, and stays the same while its file is edited around it. It has
// no position and none of Kindscope's wording. Nor has it a Secret's values, since a problem quotes no line of a Secret.
type identity struct {
	hash string
	// order ranks the problems that have one hash, so that their numbers don't depend on the order of the documents.
	order []string
}

var (
	listIndex = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[\d+\]`) })
	// contentHash matches what Kustomize appends to a generated name. It changes with the values, which may be a Secret's.
	contentHash = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`-[2456789bcdfghkmt]{10}$`) })
)

// identityOf takes the zero Object for a problem that belongs to none.
func identityOf(p diag.Problem, of protocol.Object) identity {
	isBuilt, object := of.BuiltBy != "" || of.Unit != "", ""
	if isBuilt {
		of.Name = contentHash().ReplaceAllString(of.Name, "")
	}
	if of.Kind != "" {
		object = of.Kind + " " + of.Namespace + "/" + of.Name
	}
	// An item's index is a position too.
	path, line := listIndex().ReplaceAllString(p.Path, "[]"), strings.TrimSpace(strings.TrimLeft(p.Excerpt, " \t-"))
	parts := []string{fileURI(p.File), object, string(p.Code), path, p.Release}
	if isBuilt {
		// A unit's title gains its cluster when the repository gains a second one.
		unit, _, _ := strings.Cut(of.Unit, " (")
		parts = append(parts, fileURI(cmp.Or(of.BuiltWith, of.BuiltBy)), unit)
	}
	switch {
	case p.Subject != "":
		parts = append(parts, p.Subject)
	// Where no name and path say which line is meant, its text does.
	case of.Name == "" || path != p.Path:
		parts = append(parts, line)
	}
	return identity{fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q", parts))), []string{of.Group, of.Unit, line}}
}

// numberFingerprints gives each result its hash and its number among those with that hash, which is the form of GitHub's own fingerprints.
func numberFingerprints(results []*sarifResult) {
	counts := map[string]int{}
	for _, result := range slices.SortedStableFunc(slices.Values(results), func(a, b *sarifResult) int { return slices.Compare(a.order, b.order) }) {
		counts[result.hash]++
		result.fingerprint = fmt.Sprintf("%s:%d", result.hash, counts[result.hash])
	}
}
