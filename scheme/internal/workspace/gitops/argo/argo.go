// Package argo reads Argo CD's Applications and ApplicationSets as its controllers do.
package argo

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/remote"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/workspace/gitops"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

const (
	group      = "argoproj.io"
	controller = "Argo CD"
)

// Declares reports whether objects of a kind declare units.
func Declares(kind gitops.Ref) bool {
	return kind.Group == group && (kind.Kind == "Application" || kind.Kind == "ApplicationSet")
}

// Paths are those that an Application names in its sources.
func Paths(object *gitops.Object) (paths []string) {
	for _, source := range sourcesOf(object.Get("spec")) {
		if source.Text("path") != "" {
			paths = append(paths, source.Text("path"))
		}
	}
	return paths
}

func sourcesOf(spec sourcefile.Node) []sourcefile.Node {
	if several := spec.Get("sources").Items(); len(several) > 0 {
		return several
	}
	return spec.All("source")
}

// reader makes a unit of one source of an Application.
type reader struct {
	gitops.Surroundings
	*gitops.Unit
	object       *gitops.Object
	spec, source sourcefile.Node
	// root is the top of the source.
	root string
}

// Units returns a unit for each source of an Application that produces objects, or one unit for an ApplicationSet.
func Units(s gitops.Surroundings, object *gitops.Object) (units []*gitops.Unit) {
	if object.Kind == "ApplicationSet" {
		return readSet(s, object)
	}
	spec := object.Get("spec")
	for i, source := range sourcesOf(spec) {
		if source.Text("repoURL") == "" || source.Text("ref") != "" && source.Text("path")+source.Text("chart") == "" {
			continue
		}
		r := reader{Surroundings: s, Unit: &gitops.Unit{}, object: object, spec: spec, source: source}
		r.Part = fmt.Sprint("source ", i+1)
		r.readSync()
		r.readSource()
		units = append(units, r.Unit)
	}
	if len(units) > 0 {
		units[0].Part = ""
	}
	return units
}

func (r reader) readSync() {
	destination := r.spec.Get("destination")
	r.Destination = cmp.Or(destination.Text("name"), destination.Text("server"))
	if r.Destination == "in-cluster" || strings.Contains(r.Destination, "//kubernetes.default.svc") {
		r.Destination = ""
	}
	r.Apply = document.Apply{Controller: controller, Manager: "argocd-controller", Namespace: destination.Text("namespace"), NeedsNamespace: destination.Text("namespace") == ""}
	for _, option := range r.spec.All("syncPolicy", "syncOptions") {
		setOption(&r.Apply, option.Text())
	}
	automated := r.spec.Get("syncPolicy", "automated")
	r.Adjust, r.Prunes = adjust, automated.Get("prune").Value == true && automated.Get("enabled").Value != false
	r.DeletesWithItself = slices.ContainsFunc(r.object.All("metadata", "finalizers"), func(finalizer sourcefile.Node) bool {
		return strings.HasPrefix(finalizer.Text(), "resources-finalizer.argocd.argoproj.io")
	})
}

func setOption(apply *document.Apply, option string) {
	switch name, value, _ := strings.Cut(strings.TrimSpace(option), "="); name {
	case "ServerSideApply":
		apply.IsServerSide = value == "true"
	case "Replace":
		apply.IsReplacing = value == "true"
	case "Force":
		apply.Recreates = value == "true"
	case "Validate":
		apply.SkipsValidation = value == "false"
	case "SkipDryRunOnMissingResource":
		apply.AwaitsCRD = value == "true"
	case "CreateNamespace":
		apply.CreatesNamespace = value == "true"
	}
}

func adjust(annotations map[string]any, sent *document.Build) (isSent bool) {
	options, _ := annotations["argocd.argoproj.io/sync-options"].(string)
	for option := range strings.SplitSeq(options, ",") {
		setOption(&sent.Apply, option)
	}
	own, _ := annotations["argocd.argoproj.io/hook"].(string)
	helms, _ := annotations["helm.sh/hook"].(string)
	sent.IsCreatedAnew = own != "" || helms != "" && helms != "crd-install"
	// Argo CD has no phase for Helm's tests and rollbacks.
	hasPhase := strings.Contains(helms, "install") || strings.Contains(helms, "upgrade") || strings.Contains(helms, "delete")
	return own != "Skip" && (own != "" || helms == "" || hasPhase)
}

// remoteOf is what a source must download, unless it is the repository itself.
func remoteOf(source, revision sourcefile.Node) gitops.Source {
	url, chart, version := source.Text("repoURL"), source.Text("chart"), revision.Text()
	named := remote.Source{Kind: remote.Git, URL: url, Revision: version}
	switch isOCI := strings.HasPrefix(url, "oci://"); {
	case chart != "" && strings.HasPrefix(url, "http"):
		named = remote.Source{Kind: remote.Chart, URL: url, Name: chart, Versions: version}
	case chart != "" && !isOCI:
		named = remote.Source{Kind: remote.OCI, URL: "oci://" + path.Join(url, chart), Versions: version}
	case isOCI && strings.HasPrefix(version, "sha256:"):
		named = remote.Source{Kind: remote.OCI, URL: url, Digest: version}
	case isOCI && chart != "" && path.Base(url) != chart:
		named = remote.Source{Kind: remote.OCI, URL: strings.TrimSuffix(url, "/") + "/" + chart, Versions: version}
	case isOCI:
		named.Kind = remote.OCI
	case version == "HEAD":
		named.Revision = ""
	}
	if strings.ContainsAny(named.Revision, "*<>^~ ") {
		named.Revision, named.Versions = "", version
	}
	return gitops.Source{Remote: named, At: gitops.Or(source.Get("chart"), source.Get("repoURL"))}
}

func (r reader) readSource() {
	r.Source = gitops.Or(r.source.Get("chart"), r.source.Get("path"), r.source.Get("repoURL"))
	from, found := remoteOf(r.source, r.source.Get("targetRevision")), false
	if r.source.Text("chart") != "" {
		r.root, found = r.Copy(from, "", r.Unit)
	} else {
		r.root, found = r.Root(from, r.source.Text("path"), r.Unit)
	}
	folder := r.root
	if found && r.source.Text("chart") == "" {
		folder, found = r.FindFolder(r.root, r.source.Get("path"), r.Unit)
	}
	if !found {
		return
	}
	r.source = r.withOverrides(folder)
	has := func(tool string) bool { return r.source.Get(tool).Value != nil }
	own := r.KustomizationIn(folder)
	switch r.Folder = folder; {
	case has("plugin"):
		r.Folder, r.Claimed = "", folder
		r.Report(r.source.Get("plugin"), diag.NotFollowed, "a plugin builds `"+r.source.Text("path")+"`, but Kindscope doesn't run plugins, so it isn't checked")
	case has("helm") || !has("kustomize") && !has("directory") && own == nil && r.File(path.Join(folder, "Chart.yaml")).Err == nil:
		r.readChart()
	case has("kustomize") && own == nil:
		r.Folder = ""
		r.Report(r.source.Get("kustomize"), diag.RenderFailed, "the folder `"+r.source.Text("path")+"` has no kustomization.yaml")
	case own != nil && !has("directory"):
		r.readKustomization(own)
	default:
		r.readDirectory()
	}
}

// withOverrides returns the source with the settings from the .argocd-source files in its folder.
func (r reader) withOverrides(folder string) sourcefile.Node {
	source := r.source
	for _, name := range []string{".argocd-source.yaml", ".argocd-source-" + r.object.Name + ".yaml"} {
		over, fields := r.File(path.Join(folder, name)).Root(), source.Fields()
		for _, tool := range []string{"helm", "kustomize", "directory", "plugin"} {
			if settings := source.Get(tool).Fields(); over.Get(tool).Exists() {
				maps.Copy(settings, over.Get(tool).Fields())
				fields[tool] = settings
			}
		}
		if over.Exists() {
			source = sourcefile.Compose(fields, source)
		}
	}
	return source
}

// expand fills in the variables of Argo CD's build environment. Any other variable is empty.
func (r reader) expand(text string) string {
	return os.Expand(text, func(name string) string {
		if strings.HasPrefix(name, "ARGOCD_APP_REVISION") {
			return r.StandIns.Add("${" + name + "}")
		}
		return map[string]string{
			"$": "$", "ARGOCD_APP_NAME": r.object.Name, "ARGOCD_APP_NAMESPACE": r.Apply.Namespace, "ARGOCD_APP_PROJECT_NAME": r.spec.Text("project"),
			"ARGOCD_APP_SOURCE_PATH": r.source.Text("path"), "ARGOCD_APP_SOURCE_REPO_URL": r.source.Text("repoURL"), "ARGOCD_APP_SOURCE_TARGET_REVISION": r.source.Text("targetRevision"),
		}[name]
	})
}
