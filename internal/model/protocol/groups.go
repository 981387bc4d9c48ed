package protocol

import (
	"errors"
	"slices"
	"strconv"
	"strings"
)

// Groups selects API groups. Each is a name, `*.SUFFIX` for the groups under a domain, or `*` for all.
type Groups []string

const allGroups = "*"

// Add takes true for all groups, false for none, or groups with commas between them, which replace an earlier true.
func (g *Groups) Add(text string) error {
	if all, err := strconv.ParseBool(text); err == nil {
		if *g = nil; all {
			*g = Groups{allGroups}
		}
		return nil
	}
	*g = slices.DeleteFunc(*g, func(group string) bool { return group == allGroups })
	for group := range strings.SplitSeq(text, ",") {
		group = strings.TrimSpace(group)
		// A CRD's group always has a dot.
		name := strings.TrimPrefix(group, "*.")
		if !strings.Contains(group, ".") || name == "" || strings.Trim(name, ".") != name || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789.-") != "" {
			return errors.New("it takes true, false, or API groups such as `cert-manager.io` and `*.fluxcd.io`")
		}
		*g = append(*g, group)
	}
	return nil
}

// Has reports whether a group is selected.
func (g Groups) Has(group string) bool {
	return slices.ContainsFunc(g, func(pattern string) bool {
		suffix, isPattern := strings.CutPrefix(pattern, "*")
		return pattern == group || isPattern && strings.HasSuffix(group, suffix)
	})
}
