package catalog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/release"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

// Absence is why a catalog doesn't serve a kind.
type Absence struct {
	Code    diag.Code
	Message string
	// Instead is the kind that was probably meant, or that replaces it.
	Instead *Entry
	// Meant is set rather than Instead when that kind is in a pack that isn't loaded.
	Meant protocol.GVK
	// Excused is the severity that an unknown kind keeps when missing schemas are ignored. Empty means a note.
	Excused diag.Severity
	// IsGone is set for an unknown kind that the cluster is known not to have. Otherwise, its CRD may just not be loaded.
	IsGone bool
}

// WhyAbsent determines the cause of a "no matches for kind" error.
func (c *Catalog) WhyAbsent(kind protocol.GVK) Absence {
	if strings.Contains(kind.String(), "{{") || strings.Contains(kind.String(), "${") {
		return Absence{Code: diag.Template, Message: fmt.Sprintf("`%s` isn't an API object: it is a template that hasn't been rendered", kind)}
	}
	if reader := readerOf(kind); reader != "" {
		return Absence{Code: diag.NotAManifest, Message: fmt.Sprintf("`%s` isn't an API object: it is %s", kind, reader)}
	}
	c = c.Answering(kind.Group)
	if why := c.unserved[protocol.GVK{Group: kind.Group, Kind: kind.Kind}]; why != "" && sameGroup(c, kind) == nil {
		return Absence{Code: diag.CRDNotEstablished, IsGone: true, Message: fmt.Sprintf("`%s` isn't served, because %s", kind, why)}
	}
	if c.BuiltIn(kind.Group) || strings.HasSuffix(kind.Group, ".k8s.io") {
		if absence := c.absentInRelease(kind); absence.Code != "" {
			return absence
		}
	}
	if absence := c.absentButDeclared(kind); absence.Code != "" {
		return absence
	}
	absence := c.misspelling(kind)
	if !c.couldBeCustom(kind) {
		return absence
	}
	if absence.Code = diag.UnknownKind; absence.Instead != nil {
		absence.Excused = c.excuseFor(kind, absence.Instead.GVK)
	} else if typo := c.typoOfPackKind(kind); typo.Code != "" {
		return typo
	}
	return absence
}

// IsCustom reports whether a kind is one that a CRD defines: neither Kubernetes' own, nor a program's configuration.
func (c *Catalog) IsCustom(kind protocol.GVK) bool {
	return !c.BuiltIn(kind.Group) && readerOf(kind) == ""
}

// couldBeCustom reports whether a CRD could supply a kind: its group isn't Kubernetes' own, and no loaded CRD defines it.
func (c *Catalog) couldBeCustom(kind protocol.GVK) bool {
	defined := sameGroup(c, kind)
	return !c.BuiltIn(kind.Group) && (defined == nil || defined.CRD == nil)
}

func sameGroup(c *Catalog, kind protocol.GVK) *Entry {
	return append(slices.DeleteFunc(c.Named(kind.Kind), func(e *Entry) bool { return e.Group != kind.Group }), nil)[0]
}

// absentInRelease explains a kind that another release serves. It is zero when none does.
func (c *Catalog) absentInRelease(kind protocol.GVK) (absence Absence) {
	absence.Code, absence.Message = historyOf(c, kind)
	if absence.Instead = sameKindElsewhere(c, kind); absence.Instead != nil {
		absence.Message += "; use `" + absence.Instead.APIVersion() + "`"
	} else if kind.Kind == "PodSecurityPolicy" {
		absence.Message += "; Pod Security Admission's namespace labels replace it"
	}
	return absence
}

func (c *Catalog) misspelling(kind protocol.GVK) Absence {
	if elsewhere := sameKindElsewhere(c, kind); elsewhere != nil {
		message := fmt.Sprintf("wrong group: %s is in `%s`", kind.Kind, elsewhere.Group)
		switch {
		case elsewhere.Group == kind.Group && elsewhere.CRD != nil:
			message = fmt.Sprintf("the CRD `%s` doesn't serve version `%s`", elsewhere.CRD.Name(), kind.Version)
		case elsewhere.Group == kind.Group:
			message = fmt.Sprintf("%s doesn't serve %s in version `%s`", c.Name(), kind.Kind, kind.Version)
		case elsewhere.Group == "":
			message = fmt.Sprintf("wrong group: %s is in the core group, which has no name", kind.Kind)
		}
		return Absence{Code: diag.WrongAPIVersion, Instead: elsewhere, Message: message + "; use `" + elsewhere.APIVersion() + "`"}
	}
	if near := nearKind(c, kind); near != nil {
		return Absence{Code: diag.WrongKind, Instead: near, Message: fmt.Sprintf("there is no kind `%s`; did you mean `%s` (`%s`)?", kind.Kind, near.Kind, near.APIVersion())}
	}
	if c.BuiltIn(kind.Group) {
		return Absence{Code: diag.WrongKind, Message: fmt.Sprintf("%s has no kind `%s` in `%s`; if it is an alpha or beta API, it may need to be enabled", c.Name(), kind.Kind, kind.APIVersion())}
	}
	return Absence{Code: diag.UnknownKind, Message: fmt.Sprintf("`%s` is a custom kind whose CRD isn't loaded; add the CRD to the input, or load the CRD or a dump of the cluster as a source", kind)}
}

// readerOf recognises files that have TypeMeta but are read by a program rather than sent to a server.
func readerOf(kind protocol.GVK) string {
	switch {
	case kind.Group == "kustomize.config.k8s.io":
		return "a kustomization.yaml; check the output of `kubectl kustomize` instead"
	case kind.Group == "" && kind.Kind == "Config":
		return "a kubeconfig"
	case kind.Group == "" && (kind.Kind == "Status" || strings.HasPrefix(kind.Kind, "API")), kind.Group == "apidiscovery.k8s.io":
		return "a server's response; if it is discovery data, load it as a source"
	case strings.HasSuffix(kind.Group, ".config.k8s.io"), slices.Contains([]string{"kubeadm.k8s.io", "kind.x-k8s.io", "audit.k8s.io", "skaffold", "eksctl.io", "k3d.io"}, kind.Group):
		return "the configuration file of a program"
	}
	return ""
}

// historyOf says which releases serve a kind, or returns no code when none does.
func historyOf(c *Catalog, kind protocol.GVK) (diag.Code, string) {
	serving, err := c.Library.Serving(kind)
	if err != nil {
		return diag.UnservedAPI, fmt.Sprintf("%s doesn't serve `%s`, and the other releases couldn't be read to find out why", c.Name(), kind)
	}
	if len(serving) == 0 {
		// These were removed before the oldest built-in release.
		if slices.Contains([]string{"extensions/v1beta1", "apps/v1beta1", "apps/v1beta2"}, kind.APIVersion()) &&
			slices.Contains([]string{"Deployment", "DaemonSet", "ReplicaSet", "StatefulSet", "NetworkPolicy", "PodSecurityPolicy"}, kind.Kind) {
			return diag.RemovedAPI, fmt.Sprintf("`%s` was removed in 1.16", kind)
		}
		return "", ""
	}
	first, last, current := release.Number(serving[0]), release.Number(serving[len(serving)-1]), release.Number(c.Release.Name)
	switch {
	case last < current:
		return diag.RemovedAPI, fmt.Sprintf("`%s` was removed in 1.%d (served in %s)", kind, last+1, release.Ranges(serving))
	case first > current:
		return diag.UnservedAPI, fmt.Sprintf("`%s` is newer than %s (served in %s)", kind, c.Release.Name, release.Ranges(serving))
	}
	return diag.UnservedAPI, fmt.Sprintf("%s doesn't list `%s`, although a default server has it in %s", c.Name(), kind, release.Ranges(serving))
}

// sameKindElsewhere finds the kind in another version or group. An unknown custom group is
// more likely a missing CRD than a misspelling, unless it is very close to a known group.
func sameKindElsewhere(c *Catalog, kind protocol.GVK) *Entry {
	named := c.Named(kind.Kind)
	for _, plausible := range []func(*Entry) bool{
		func(e *Entry) bool { return e.Group == kind.Group },
		func(e *Entry) bool {
			return spelling.Nearest(kind.Group, []string{e.Group}) != "" || isTypo(kind.Group, e.Group, ".")
		},
		func(*Entry) bool { return c.BuiltIn(kind.Group) },
	} {
		if at := slices.IndexFunc(named, plausible); at >= 0 {
			return named[at]
		}
	}
	return nil
}

func nearKind(c *Catalog, kind protocol.GVK) *Entry {
	for _, ownGroup := range []bool{true, false} {
		var names []string
		entries := map[string]*Entry{}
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
