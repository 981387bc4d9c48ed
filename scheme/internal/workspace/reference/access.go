package reference

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
	"github.com/kindscope/kindscope/scheme/internal/verdict/placeholder"
)

func (f *Facts) readAccess(root node) {
	if f.Kind.Group != rbacGroup {
		return
	}
	granted := root.at("roleRef")
	kind := Kind{rbacGroup, granted.at("kind").text()}
	f.use(use{kind: kind, name: granted.at("name").located(), local: kind == role, verb: "grants"})
	for _, subject := range root.at("subjects").items() {
		if subject.at("kind").text() == serviceAccount.Name {
			f.use(use{kind: serviceAccount, name: subject.at("name").located(), namespace: subject.at("namespace").text(), verb: "grants to"})
		}
	}
	for _, written := range root.at("rules").items() {
		var next rule
		for _, group := range written.at("apiGroups").items() {
			next.groups = append(next.groups, group.text())
		}
		for _, resource := range written.at("resources").items() {
			next.resources = append(next.resources, resource.located())
		}
		f.rules = append(f.rules, next)
	}
}

// onlyAuthorized has the resource names that a server uses in authorization, although it doesn't serve them.
var onlyAuthorized = map[string][]string{
	"":                      {"users", "groups"},
	"authentication.k8s.io": {"userextras", "uids", "users", "groups", "serviceaccounts", "nodes"},
	"certificates.k8s.io":   {"signers"},
}

// checkRule returns a problem if none of a rule's groups has a resource. Otherwise the code is empty.
func checkRule(c *catalog.Catalog, groups []string, written string) (code diag.Code, message string) {
	resource, _, _ := strings.Cut(written, "/")
	if resource == "*" || len(groups) == 0 || placeholder.IsUnknown(written) ||
		slices.ContainsFunc(groups, func(group string) bool {
			return placeholder.IsUnknown(group) || slices.Contains(onlyAuthorized[group], resource)
		}) {
		return "", ""
	}
	if slices.ContainsFunc(groups, func(group string) bool { return !c.BuiltIn(group) }) {
		c = c.WithOffers()
	}
	var own, elsewhere []string
	served := map[string]bool{}
	for _, entry := range c.Entries {
		inRule := slices.Contains(groups, entry.Group) || slices.Contains(groups, "*")
		switch served[entry.Group] = true; {
		case inRule && entry.Resource.Resource == resource:
			return "", ""
		case inRule:
			own = append(own, entry.Resource.Resource)
		case entry.Resource.Resource == resource:
			elsewhere = append(elsewhere, entry.Group)
		}
	}
	// Without a dump, the cluster may have more custom kinds than are loaded, even in a known group.
	custom := slices.IndexFunc(groups, func(group string) bool { return group == "*" || !c.BuiltIn(group) })
	near := spelling.Nearest(resource, own)
	if custom >= 0 && c.Dump == nil && (near == "" || !served[groups[custom]]) {
		return diag.OutsideReference, fmt.Sprintf("no CRD for `%s` in `%s` is loaded, so Kindscope didn't check that the resource exists", resource, groups[custom])
	}
	message = fmt.Sprintf("%s has no resource `%s` in %s, so this grants nothing", c.Name(), resource, groupNames(groups))
	if len(elsewhere) > 0 {
		message += "; it is in " + groupNames(slices.Compact(elsewhere))
	} else if near != "" {
		message += "; did you mean `" + near + "`?"
	}
	return diag.UnknownResource, message
}

func groupNames(groups []string) string {
	names := make([]string, len(groups))
	for i, group := range groups {
		if names[i] = "`" + group + "`"; group == "" {
			names[i] = "the core group"
		}
	}
	return spelling.Join(names, "or")
}
