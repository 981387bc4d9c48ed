// Package kustomize builds a kustomization as `kubectl kustomize --enable-helm` does, from a repository's files alone.
package kustomize

import (
	"regexp"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/openapi"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
)

// globalSchema guards Kustomize's OpenAPI schema, of which a process has one.
var globalSchema sync.Mutex

// Build returns a kustomization's objects. The engine has already refused every remote path in a plugin's configuration.
func Build(files build.Files, request build.Request) (output build.Output, err error) {
	globalSchema.Lock()
	defer globalSchema.Unlock()
	if request.Kustomization != nil {
		if files, err = withKustomization(files, request.Folder, *request.Kustomization); err != nil {
			return output, err
		}
	}
	for _, folder := range request.PluginFolders {
		if err := checkPlugins(files, request.Cluster, folder); err != nil {
			return output, err
		}
	}
	objects, system, err := run(files, request.Cluster, request.Folder)
	if err != nil {
		return output, err
	}
	output.Rendered = system.rendered
	output.Objects, err = encode(objects)
	return output, err
}

func encode(built resmap.ResMap) (objects []build.Object, _ error) {
	for _, object := range built.Resources() {
		encoded, err := object.MarshalJSON()
		if err != nil {
			return nil, err
		}
		objects = append(objects, build.Object{Kind: object.GetKind(), Namespace: object.GetNamespace(), Name: object.GetName(), JSON: encoded})
	}
	return objects, nil
}

// run keeps the built-in schema from one build to the next, since it is slow to parse. A kustomization
// that sets `openapi` is built again on a fresh schema, which is then thrown away.
func run(files build.Files, cluster build.Cluster, folder string) (resmap.ResMap, *fileSystem, error) {
	objects, system, err := runOnce(files, cluster, folder)
	if system.setsOpenAPI {
		return runOnce(files, cluster, folder)
	}
	return objects, system, err
}

func runOnce(files build.Files, cluster build.Cluster, folder string) (resmap.ResMap, *fileSystem, error) {
	system := newFileSystem(files, cluster)
	defer func() {
		if system.setsOpenAPI {
			openapi.ResetOpenAPI()
		}
	}()
	options := krusty.MakeDefaultOptions()
	// Flux lifts this restriction too, and the engine warns where kubectl would refuse. The order is kubectl's.
	options.LoadRestrictions, options.Reorder = types.LoadRestrictionsNone, krusty.ReorderOptionUnspecified
	objects, err := krusty.MakeKustomizer(options).Run(system, "/"+folder)
	if system.failure != nil {
		// Kustomize treats any error in reading a kustomization as if the file were missing.
		return nil, system, system.failure
	} else if err != nil {
		return nil, system, innermost(err, folder)
	}
	return objects, system, nil
}

var wrapping = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(recursed accumulation of|recursed merging from|couldn't make target for) path '([^']*)': `)
})

// innermost unwraps an error down to the base or component in which it occurred.
func innermost(err error, folder string) *build.Failure {
	whole := err.Error()
	failure := &build.Failure{Code: diag.RenderFailed, Message: whole, Kustomization: folder}
	for _, match := range wrapping().FindAllStringSubmatchIndex(whole, -1) {
		// A base that can't be merged is the fault of the kustomization that names it.
		if failure.Message = whole[match[1]:]; !strings.Contains(whole[match[2]:match[3]], "merging") {
			failure.Kustomization = inRepository(whole[match[4]:match[5]])
		}
	}
	// A component's error is quoted once for each level of components.
	for range strings.Count(strings.TrimSuffix(whole, failure.Message), "accumulateDirectory: ") {
		failure.Message = strings.NewReplacer(`\"`, `"`, `\\`, `\`, `\n`, "\n").Replace(strings.TrimSuffix(failure.Message, `"`))
	}
	failure.Message = strings.TrimPrefix(failure.Message, "accumulating resources: ")
	return failure
}
