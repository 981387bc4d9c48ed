package workbench

import (
	"fmt"
	"slices"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/source"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
)

const (
	admissionGroup = "admissionregistration.k8s.io"
	policyKind     = "ValidatingAdmissionPolicy"
	bindingKind    = policyKind + "Binding"
)

// pane is the text of one editor.
type pane struct {
	name      string
	documents []*document.Parsed
	objects   []*manifest.Object
}

func readPane(name, text string, maxBytes int) pane {
	read := pane{name: name}
	decoded, _ := document.Decode([]byte(text))
	for doc := range document.NewFile(decoded, maxBytes).Documents() {
		parsed := doc.Parse(maxBytes)
		objects, _ := manifest.Read(parsed)
		read.documents, read.objects = append(read.documents, parsed), append(read.objects, objects...)
	}
	return read
}

// definitions is what the first editor holds.
type definitions struct {
	pane
	crds     []writtenCRD
	policies []policy
	// supposed has a binding for each policy that lacks one.
	supposed pane
	// cluster serves the CRDs.
	cluster *cluster.Cluster
}

type writtenCRD struct {
	*openapi.CRD
	written *manifest.Object
}

type policy struct {
	*manifest.Object
	// supposed describes the binding that was made up for it, if one was.
	supposed string
}

func isAdmission(object *manifest.Object, kind string) bool {
	return object.GVK.Group == admissionGroup && object.GVK.Kind == kind
}

func readDefinitions(text string, base *verdict.Checker) *definitions {
	d := &definitions{pane: readPane(protocol.DefinitionPane, text, base.MaxDocumentBytes)}
	installed := &source.Source{Source: protocol.Source{Name: "the workbench"}}
	var bindings []byte
	for _, object := range d.objects {
		if crd, err := openapi.ParseCRD(object.Body()); err == nil && openapi.IsCRD(object.GVK) {
			d.crds, installed.CRDs = append(d.crds, writtenCRD{crd, object}), append(installed.CRDs, crd)
		}
		if !isAdmission(object, policyKind) {
			continue
		}
		found := policy{Object: object}
		if !slices.ContainsFunc(d.objects, func(other *manifest.Object) bool { return binds(other, object) }) {
			var binding map[string]any
			binding, found.supposed = d.bindingFor(object)
			bindings = append(bindings, manifest.Encode(binding)...)
		}
		d.policies = append(d.policies, found)
	}
	d.supposed, d.cluster = readPane("", string(bindings), base.MaxDocumentBytes), base.With(installed)
	return d
}

func binds(binding, policy *manifest.Object) bool {
	return isAdmission(binding, bindingKind) && fieldpath.Text(binding.Value, "spec", "policyName") == policy.Meta("name")
}

func paramKindOf(policy *manifest.Object) protocol.GVK {
	return protocol.ParseGVK(fieldpath.Text(policy.Value, "spec", "paramKind", "apiVersion"), fieldpath.Text(policy.Value, "spec", "paramKind", "kind"))
}

// bindingFor lets a policy be tried before it has a binding.
func (d *definitions) bindingFor(policy *manifest.Object) (binding map[string]any, described string) {
	spec := map[string]any{"policyName": policy.Meta("name"), "validationActions": []any{"Deny"}}
	described = "The policy has no binding here, and a server would ignore it. It was run with a binding whose action is Deny"
	paramKind := paramKindOf(policy)
	if at := slices.IndexFunc(d.objects, func(object *manifest.Object) bool { return object.GVK == paramKind }); at >= 0 {
		param := d.objects[at]
		spec["paramRef"] = map[string]any{"name": param.Meta("name"), "namespace": param.Meta("namespace"), "parameterNotFoundAction": "Deny"}
		described += fmt.Sprintf(", with the %s `%s` as `params`", paramKind.Kind, param.Meta("name"))
	} else if paramKind.Kind != "" {
		described += fmt.Sprintf(". `params` is null until you add a %s below the policy", paramKind.Kind)
	}
	return map[string]any{
		"apiVersion": admissionGroup + "/v1", "kind": bindingKind, "metadata": map[string]any{"name": policy.Meta("name") + "-binding"}, "spec": spec,
	}, described + "."
}

// placeOf is where a definition, which may be nil, has a path.
func placeOf(object *manifest.Object, path fieldpath.Path) protocol.Place {
	if object == nil {
		return protocol.Place{}
	}
	return object.Place(protocol.DefinitionPane, path)
}
