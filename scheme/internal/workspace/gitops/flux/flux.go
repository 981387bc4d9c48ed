// Package flux reads Flux's Kustomizations and HelmReleases as its controllers do.
package flux

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"strings"

	"github.com/kindscope/kindscope/internal/model/secret"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/verdict/placeholder"
	"github.com/kindscope/kindscope/scheme/internal/workspace/gitops"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// The API groups.
const (
	kustomizeGroup = "kustomize.toolkit.fluxcd.io"
	helmGroup      = "helm.toolkit.fluxcd.io"
	sourceGroup    = "source.toolkit.fluxcd.io"
)

// controller is the name that messages use for both of Flux's controllers.
const controller = "Flux"

// Declares reports whether objects of a kind declare units.
func Declares(kind gitops.Ref) bool {
	return kind.Group == kustomizeGroup && kind.Kind == "Kustomization" || kind.Group == helmGroup && kind.Kind == "HelmRelease"
}

// Paths are those that an object names in its source.
func Paths(object *gitops.Object) []string {
	spec, field := object.Get("spec"), "path"
	if object.Kind == "HelmRelease" {
		spec, field = spec.Get("chart", "spec"), "chart"
	}
	if kind := spec.Text("sourceRef", "kind"); kind != "GitRepository" && kind != "OCIRepository" {
		return nil
	}
	return []string{spec.Text(field)}
}

// reader makes a unit of one object.
type reader struct {
	gitops.Surroundings
	*gitops.Unit
	object *gitops.Object
	spec   sourcefile.Node
}

// Units returns the unit that an object declares. An object that names no source declares none, and its own verdict reports that.
func Units(s gitops.Surroundings, object *gitops.Object) []*gitops.Unit {
	spec := object.Get("spec")
	r := reader{s, &gitops.Unit{Metadata: spec.Get("commonMetadata")}, object, spec}
	r.Destination = cmp.Or(spec.Text("kubeConfig", "secretRef", "name"), spec.Text("kubeConfig", "configMapRef", "name"))
	for _, dependency := range spec.Get("dependsOn").Items() {
		r.DependsOn = append(r.DependsOn, r.refTo(object.Group, object.Kind, dependency))
	}
	switch {
	case object.Kind == "Kustomization" && spec.Text("sourceRef", "name") != "":
		r.readKustomization()
	case object.Kind == "HelmRelease" && spec.Text("chartRef", "name")+spec.Text("chart", "spec", "sourceRef", "name") != "":
		r.readRelease()
	default:
		return nil
	}
	return []*gitops.Unit{r.Unit}
}

func (r reader) refTo(group, kind string, reference sourcefile.Node) gitops.Ref {
	return gitops.Ref{Group: group, Kind: kind, Namespace: cmp.Or(reference.Text("namespace"), r.object.Namespace), Name: reference.Text("name")}
}

// dataOf returns the keys of the ConfigMap or Secret that a reference names, or nil if the repository has no such object.
// An encrypted value is an unknown one.
func (r reader) dataOf(reference sourcefile.Node) map[string]sourcefile.Node {
	holder := r.Find(gitops.Ref{Kind: reference.Text("kind"), Namespace: r.object.Namespace, Name: reference.Text("name")})
	if holder == nil {
		return nil
	}
	data := map[string]sourcefile.Node{}
	for _, field := range []string{"data", "stringData"} {
		for key := range holder.Get(field).Fields() {
			node := holder.Get(field, key)
			text := node.Text()
			// Invalid base64 is reported in the Secret's own verdict.
			if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && holder.Kind == "Secret" && field == "data" {
				text, node = string(decoded), sourcefile.Fixed(string(decoded), node)
			}
			if placeholder.IsEncrypted(text) || secret.IsSOPS([]byte(text)) || holder.Kind == "Secret" && strings.Contains(text, "ENC[") {
				node = sourcefile.Fixed(r.unknown(key), node)
			}
			data[key] = node
		}
	}
	return data
}

// unknown returns a value that isn't known, which messages show as a variable of this name.
func (r reader) unknown(name string) string {
	return r.StandIns.Add("${" + notInVariableName().ReplaceAllString(name, "_") + "}")
}

// keepSecret notes a value that mustn't be printed, if it is a Secret's.
func (r reader) keepSecret(reference sourcefile.Node, value any) {
	fieldpath.Walk(value, func(_ fieldpath.Path, part any) bool {
		switch part.(type) {
		case string, int64, float64:
			if text := fmt.Sprint(part); reference.Text("kind") == "Secret" && text != "" && !placeholder.IsUnknown(text) {
				r.Secrets = append(r.Secrets, text)
			}
		}
		return true
	})
}
