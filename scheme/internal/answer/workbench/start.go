package workbench

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/explain"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/text/splice"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
)

//go:embed examples/*.yaml
var examples embed.FS

// Examples are what an empty workbench offers.
func Examples() ([]protocol.BenchExample, error) {
	names, err := fs.Glob(examples, "examples/*.yaml")
	found := make([]protocol.BenchExample, len(names))
	for i, name := range names {
		text, readErr := examples.ReadFile(name)
		err = errors.Join(err, readErr, yaml.UnmarshalStrict(text, &found[i]))
	}
	return found, err
}

// StartingFrom fills a workbench from the editor's object at the cursor: a CRD, a policy, or a custom resource.
// What the editor has keeps its own text, with its comments.
func StartingFrom(ctx context.Context, s *workspace.Snapshot, chosen workspace.Selection) (bench protocol.Bench, _ error) {
	var all []*manifest.Object
	if err := s.Objects(ctx, "", func(_ workspace.Placed, object *manifest.Object) { all = append(all, object) }); err != nil {
		return bench, err
	}
	object := chosen.Object
	if isAdmission(object, policyKind) {
		texts := []string{textOf(object)}
		for _, other := range all {
			if binds(other, object) || other.GVK == paramKindOf(object) {
				texts = append(texts, textOf(other))
			}
		}
		return protocol.Bench{Definition: strings.Join(texts, "---\n")}, nil
	}
	if crd, err := openapi.ParseCRD(object.Body()); err == nil {
		bench.Definition = textOf(object)
		if at := slices.IndexFunc(all, func(other *manifest.Object) bool { return defines(crd, other) }); at >= 0 {
			bench.Object = textOf(all[at])
		} else {
			// A CRD that a server would refuse has no starter.
			bench.Object, _ = explain.Starter(s.Checker, protocol.GVK{Group: crd.Group, Version: crd.Versions[0].Name, Kind: crd.Kind})
		}
		return bench, nil
	}
	if openapi.IsCRD(object.GVK) {
		return protocol.Bench{Definition: textOf(object)}, nil
	}
	bench.Object = textOf(object)
	if view := chosen.Applied.View; view != nil && view.Old.Written() != nil {
		bench.Old = textOf(view.Old.Written())
	}
	if entry := s.Checker.Catalog.Map(object.GVK); entry != nil && entry.CRD != nil && entry.CRD.Raw() != nil {
		bench.Definition = splice.Plain(manifest.Decode(entry.CRD.Raw()))
	}
	for _, other := range all {
		if crd, err := openapi.ParseCRD(other.Body()); err == nil && defines(crd, object) {
			bench.Definition = textOf(other)
		}
	}
	return bench, nil
}

func defines(crd *openapi.CRD, object *manifest.Object) bool {
	return crd.Group == object.GVK.Group && crd.Kind == object.GVK.Kind
}

// textOf is an object as the user wrote it, unless it is an item of a list.
func textOf(object *manifest.Object) string {
	if len(object.Base) > 0 {
		return splice.Plain(object.Value)
	}
	return strings.TrimSpace(strings.TrimPrefix(string(object.Document.Text), "---")) + "\n"
}
