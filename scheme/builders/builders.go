// Package builders runs the libraries of Kustomize, Helm and Jsonnet for an Explorer, over the files that it is given.
// It starts no program and uses no network. It is a package of its own because those libraries are large.
package builders

import (
	"context"
	"errors"
	"fmt"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/builders/internal/argo"
	"github.com/kindscope/kindscope/scheme/builders/internal/helm"
	"github.com/kindscope/kindscope/scheme/builders/internal/kustomize"
)

// New returns the builders for scheme.Options. They run in the calling process, so a
// running template can't be interrupted, and kustomizations are built one at a time.
func New() build.Builder { return inProcess{} }

type inProcess struct{}

func (inProcess) Build(ctx context.Context, files build.Files, request build.Request) (build.Output, error) {
	if ctx.Err() != nil {
		return build.Output{}, context.Cause(ctx)
	}
	output, err := run(files, request)
	if err != nil && !errors.As(err, &output.Failure) {
		output.Failure = &build.Failure{Code: diag.RenderFailed, Message: err.Error()}
	}
	return output, nil
}

func run(files build.Files, request build.Request) (output build.Output, err error) {
	// Kustomize panics on some malformed patches.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	switch {
	case request.Chart != nil:
		output, err = helm.Render(files, helm.Options{Folder: request.Folder, Chart: *request.Chart, Cluster: request.Cluster})
		if err == nil && len(request.Chart.PostRenderers) > 0 {
			output.Objects, err = kustomize.PostRender(output.Rendered, request.Chart.PostRenderers)
		}
	case request.Directory != nil:
		output.Rendered, err = argo.ReadDirectory(files, request.Folder, *request.Directory)
	case request.ApplicationSet != nil:
		output.Objects, err = argo.Generate(files, *request.ApplicationSet)
	default:
		return kustomize.Build(files, request)
	}
	return output, err
}
