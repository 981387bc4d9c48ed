package verdict

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/protocol"
	"github.com/kindscope/kindscope/scheme/internal/catalog"
	"github.com/kindscope/kindscope/scheme/internal/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/release"
	"github.com/kindscope/kindscope/scheme/internal/spelling"
)

// Absence is why a catalog doesn't serve a kind.
type Absence struct {
	Message string
	// Instead is the kind that was probably meant, or that replaces it.
	Instead *catalog.Entry
}

func (h *hearing) unknownKind() protocol.Problem {
	kind, doc, base := h.object.GVK, h.object.Document, h.object.Base
	absence := WhyAbsent(h.Catalog, kind)
	field := "apiVersion"
	var fix *protocol.Fix
	if instead := absence.Instead; instead != nil {
		fix = doc.ReplaceString(base.Child(field), instead.APIVersion())
		if instead.Kind != kind.Kind {
			versionFix := fix
			field, fix = "kind", doc.ReplaceString(base.Child("kind"), instead.Kind)
			if fix != nil && versionFix != nil && instead.APIVersion() != kind.APIVersion() {
				fix.Title, fix.Edits = "Change to "+instead.String(), append(versionFix.Edits, fix.Edits...)
			}
		}
	}
	problem := h.object.Refusal(fieldpath.Path{field}, absence.Message, fmt.Sprintf("no matches for kind %q in version %q", kind.Kind, kind.APIVersion()))
	problem.Path, problem.Fix = "", fix
	return problem
}

// WhyAbsent tells apart the five causes of "no matches for kind".
func WhyAbsent(c *catalog.Catalog, kind protocol.GVK) Absence {
	if reader := readerOf(kind); reader != "" {
		return Absence{Message: fmt.Sprintf("`%s` is no API object: it is %s", kind, reader)}
	}
	groupKnown := c.BuiltIn(kind.Group) || slices.ContainsFunc(c.Entries, func(e *catalog.Entry) bool { return e.Group == kind.Group })
	elsewhere := sameKindElsewhere(c, kind)
	if c.BuiltIn(kind.Group) || strings.HasSuffix(kind.Group, ".k8s.io") {
		if history := historyOf(c, kind); history != "" {
			if elsewhere != nil {
				history += "; use `" + elsewhere.APIVersion() + "`"
			} else if kind.Kind == "PodSecurityPolicy" {
				history += "; Pod Security Admission's namespace labels replace it"
			}
			return Absence{Message: history, Instead: elsewhere}
		}
	}
	switch {
	case elsewhere != nil && elsewhere.Group == kind.Group:
		return Absence{Instead: elsewhere, Message: fmt.Sprintf("%s doesn't serve %s in version `%s`; use `%s`", c.Name(), kind.Kind, kind.Version, elsewhere.APIVersion())}
	case elsewhere != nil && elsewhere.Group == "":
		return Absence{Instead: elsewhere, Message: fmt.Sprintf("wrong group: %s is in the core group, which has no name; use `%s`", kind.Kind, elsewhere.Version)}
	case elsewhere != nil:
		return Absence{Instead: elsewhere, Message: fmt.Sprintf("wrong group: %s is in `%s`; use `%s`", kind.Kind, elsewhere.Group, elsewhere.APIVersion())}
	}
	if near := nearKind(c, kind); near != nil && groupKnown {
		return Absence{Instead: near, Message: fmt.Sprintf("there is no kind `%s`; did you mean `%s` (`%s`)?", kind.Kind, near.Kind, near.APIVersion())}
	}
	if c.BuiltIn(kind.Group) {
		return Absence{Message: fmt.Sprintf("%s has no kind `%s` in `%s`; an alpha or beta API may need switching on", c.Name(), kind.Kind, kind.APIVersion())}
	}
	return Absence{Message: fmt.Sprintf("`%s` is a custom kind whose CRD isn't loaded; add the CRD to the input, or load it or the cluster's dump as a source (`--from`)", kind)}
}

// readerOf recognises files that have TypeMeta but are read by a program rather than sent to a server.
func readerOf(kind protocol.GVK) string {
	switch {
	case strings.Contains(kind.String(), "{{") || strings.Contains(kind.String(), "${"):
		return "a template that hasn't been rendered; check the output of `helm template` instead"
	case kind.Group == "kustomize.config.k8s.io":
		return "a kustomization.yaml; check the output of `kubectl kustomize` instead"
	case kind.Group == "" && kind.Kind == "Config":
		return "a kubeconfig"
	case kind.Group == "" && (kind.Kind == "Status" || strings.HasPrefix(kind.Kind, "API")), kind.Group == "apidiscovery.k8s.io":
		return "a server's reply; load discovery as a source (`--from`)"
	case strings.HasSuffix(kind.Group, ".config.k8s.io"), slices.Contains([]string{"kubeadm.k8s.io", "kind.x-k8s.io", "audit.k8s.io", "skaffold", "eksctl.io", "k3d.io"}, kind.Group):
		return "the configuration file of a program"
	}
	return ""
}

// historyOf says which releases serve a kind, or returns "" when none does.
func historyOf(c *catalog.Catalog, kind protocol.GVK) string {
	serving, err := c.Library.Serving(kind)
	if err != nil {
		return fmt.Sprintf("%s doesn't serve `%s`, and the other releases couldn't be read to say why", c.Name(), kind)
	}
	if len(serving) == 0 {
		// These went before the oldest built-in release.
		if slices.Contains([]string{"extensions/v1beta1", "apps/v1beta1", "apps/v1beta2"}, kind.APIVersion()) &&
			slices.Contains([]string{"Deployment", "DaemonSet", "ReplicaSet", "StatefulSet", "NetworkPolicy", "PodSecurityPolicy"}, kind.Kind) {
			return fmt.Sprintf("`%s` was removed in 1.16", kind)
		}
		return ""
	}
	first, last, current := release.Number(serving[0]), release.Number(serving[len(serving)-1]), release.Number(c.Release.Name)
	switch {
	case last < current:
		return fmt.Sprintf("`%s` was removed in 1.%d (served in %s)", kind, last+1, release.Ranges(serving))
	case first > current:
		return fmt.Sprintf("`%s` is newer than %s (served in %s)", kind, c.Release.Name, release.Ranges(serving))
	}
	return fmt.Sprintf("%s doesn't list `%s`, although a default server has it in %s", c.Name(), kind, release.Ranges(serving))
}

// sameKindElsewhere finds the kind in another version or group. An unknown custom group is more
// likely a missing CRD than a slip, unless it is nearly the right one.
func sameKindElsewhere(c *catalog.Catalog, kind protocol.GVK) *catalog.Entry {
	named := c.Named(kind.Kind)
	for _, plausible := range []func(*catalog.Entry) bool{
		func(e *catalog.Entry) bool { return e.Group == kind.Group },
		func(e *catalog.Entry) bool { return spelling.Nearest(kind.Group, []string{e.Group}) != "" },
		func(*catalog.Entry) bool { return c.BuiltIn(kind.Group) },
	} {
		if at := slices.IndexFunc(named, plausible); at >= 0 {
			return named[at]
		}
	}
	return nil
}

func nearKind(c *catalog.Catalog, kind protocol.GVK) *catalog.Entry {
	for _, ownGroup := range []bool{true, false} {
		var names []string
		entries := map[string]*catalog.Entry{}
		for _, entry := range c.Entries {
			if related := entry.Group == kind.Group || !ownGroup && c.BuiltIn(kind.Group) && c.BuiltIn(entry.Group); !related {
				continue
			}
			if slices.Contains(entry.ShortNames, strings.ToLower(kind.Kind)) {
				return entry
			}
			if entries[entry.Kind] == nil || entry.APIVersion() == kind.APIVersion() {
				names, entries[entry.Kind] = append(names, entry.Kind), entry
			}
		}
		if near := spelling.Nearest(kind.Kind, names); near != "" {
			return entries[near]
		}
	}
	return nil
}
