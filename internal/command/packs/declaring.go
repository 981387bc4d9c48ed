package packs

import (
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/packlist"
)

// Declaring names the projects whose newest version has a kind with some name: its own, its plural or a short one.
func (c *Cache) Declaring(name string) (projects []string) {
	// If the lock list couldn't be read, the caller's question has already failed.
	index, _ := c.List.Index()
	answersTo := func(crd packlist.CRD) bool {
		names := append([]string{crd.Names.Kind, crd.Names.Plural}, crd.Names.ShortNames...)
		return slices.ContainsFunc(names, func(own string) bool { return strings.EqualFold(own, name) })
	}
	for _, entry := range index {
		if slices.ContainsFunc(entry.CRDs, answersTo) {
			projects = append(projects, entry.Name)
		}
	}
	return projects
}
