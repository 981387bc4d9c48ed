package repository

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict/placeholder"
	"github.com/kindscope/kindscope/scheme/internal/workspace/gitops"
	"github.com/kindscope/kindscope/scheme/internal/workspace/origin"
)

// holding is the objects in one file or one build that a controller may read.
type holding struct {
	// from is that file or result.
	from    any
	objects []*heldObject
	crds    []heldCRD
	// problems are those of the unit's variables.
	problems []diag.Problem
}

type heldObject struct {
	*gitops.Object
	from any
	// secrets are the values of Secrets that may have gone into it.
	secrets []string
	// reading is nil until the object is followed.
	reading *reading
}

// isSameObject treats equal objects from the same build as the same, since a unit may take variables from its own objects.
func isSameObject(a, b *heldObject) bool {
	return a == b || a.from == b.from && reflect.DeepEqual(a.Value, b.Value)
}

// heldCRD is parsed only when a chart asks about a group that it names.
type heldCRD struct {
	text []byte
	spec func() any
}

// isRead reports whether a controller follows or looks for objects of a kind.
func isRead(kind string) bool {
	return slices.Contains(strings.Fields("ConfigMap Secret Kustomization HelmRelease HelmChart GitRepository OCIRepository HelmRepository ArtifactGenerator Application ApplicationSet"), kind)
}

func (w *walk) holdingOf(n *node) *holding {
	var from any = w.sources.File(n.entry.path)
	if n.target != nil {
		built := w.resultOf(n)
		if from = built; built == nil || built.Failure != nil {
			return &holding{}
		}
	}
	if n.held = w.following.held[from]; n.target != nil && n.declared != nil {
		n.held = n.declared.held
	}
	if n.held != nil && n.held.from == from {
		return n.held
	}
	if n.held = w.hold(n, from); n.target != nil && n.declared != nil {
		n.declared.held = n.held
	} else {
		w.following.held[from] = n.held
	}
	return n.held
}

// hold is no method of walk, since the result outlives the walk and must not keep it in memory.
func (r *Repository) hold(n *node, from any) *holding {
	held, variables := &holding{from: from}, r.options.Builds.Placeholders
	var docs []builtDocument
	if built, isBuilt := from.(*result); isBuilt {
		docs = r.documentsOf(n.target, built, nil, variables.Any())
	} else {
		file := r.sources.File(n.entry.path)
		for doc := range document.NewFile(file.Text(), r.sources.MaxBytes).Documents() {
			docs = append(docs, builtDocument{Document: doc, kind: r.kindOf(doc), locator: origin.OfFile(r.sources, file, doc, origin.Builder{})})
		}
	}
	for _, doc := range docs {
		if doc.isUnsent {
			continue
		}
		held.problems = append(held.problems, doc.problems...)
		parse := func() *document.Parsed {
			return placeholder.Substitute(doc.Document, variables).Parse(r.sources.MaxBytes)
		}
		if doc.kind == openapi.CRDKind {
			held.crds = append(held.crds, heldCRD{doc.Text, sync.OnceValue(func() any { return fieldpath.Path{"spec"}.Map(parse().Value) })})
		} else if isRead(doc.kind) && !doc.isTest {
			parsed := parse()
			maps.Copy(r.following.standIns, parsed.StandIns())
			if objects, _ := manifest.Read(parsed); len(objects) == 1 {
				object := objectOf(doc.locator.Node(objects[0].Value), doc.Applied().Namespace)
				if declares(object.Ref) && object.Get("sops").Exists() {
					r.following.standIns.ReplaceEncrypted(object.Value)
				}
				held.objects = append(held.objects, &heldObject{Object: object, from: from, secrets: doc.Secrets()})
			}
		}
	}
	return held
}
