package kustomize

import (
	"bytes"
	"encoding/json"
	"errors"
	"path"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/filetree"
)

// edited is a view of a repository in which a controller has rewritten one kustomization.
type edited struct {
	build.Files
	path    string
	content []byte
}

func withKustomization(files build.Files, folder string, written build.Kustomization) (_ build.Files, err error) {
	content := written.JSON
	if written.DropsUnknownFields {
		var known types.Kustomization
		if err := yaml.Unmarshal(content, &known); err != nil {
			return nil, err
		}
		// Kustomize refuses an empty kustomization, and this is how Flux gets around that.
		if len(known.Resources) == 0 && len(known.BuildMetadata) == 0 {
			known.BuildMetadata = []string{types.OriginAnnotations}
		}
		content, err = json.Marshal(known)
	}
	return edited{files, path.Join(folder, written.File), content}, err
}

func (e edited) Stat(name string) (filetree.Entry, error) {
	if name == e.path {
		return filetree.Entry{Path: name, Real: name}, nil
	}
	return e.Files.Stat(name)
}

func (e edited) Read(name string) ([]byte, error) {
	if name == e.path {
		return e.content, nil
	}
	return e.Files.Read(name)
}

// PostRender passes a chart's output through some kustomizations in order, as Flux does. They can't read any files.
func PostRender(rendered []build.Rendered, kustomizations [][]byte) ([]build.Object, error) {
	globalSchema.Lock()
	defer globalSchema.Unlock()
	var texts [][]byte
	for _, document := range rendered {
		// A chart's CRDs are installed separately from its release.
		if !document.IsVerbatim {
			texts = append(texts, document.Text)
		}
	}
	text := bytes.Join(texts, []byte("\n---\n"))
	var objects resmap.ResMap
	for _, kustomization := range kustomizations {
		var err error
		if objects, err = patch(text, kustomization); err == nil {
			text, err = objects.AsYaml()
		}
		if err != nil {
			return nil, &build.Failure{Code: diag.RenderFailed, Message: err.Error(), IsOfPostRenderer: true}
		}
	}
	return encode(objects)
}

func patch(objects, written []byte) (resmap.ResMap, error) {
	const input = "rendered.yaml"
	var given types.Kustomization
	if err := yaml.Unmarshal(written, &given); err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(types.Kustomization{Resources: []string{input}, Patches: given.Patches, Images: given.Images})
	system := filesys.MakeFsInMemory()
	if err := errors.Join(err, system.WriteFile(input, objects), system.WriteFile(konfig.DefaultKustomizationFileName(), encoded)); err != nil {
		return nil, err
	}
	return krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(system, ".")
}
