// Package build is the interface between the engine and the code of Kustomize and Helm, which package
// builders supplies. Only plain data crosses it, so a builder can run in another process or a web worker.
package build

import (
	"context"
	"path"
	"regexp"
	"sync"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/filetree"
	"github.com/kindscope/kindscope/internal/model/remote"
)

// Builder turns a kustomization or a chart into objects. It is safe for concurrent use.
type Builder interface {
	// Build reads nothing but the files. It fails only when the context ends or the builder itself breaks.
	Build(ctx context.Context, files Files, request Request) (Output, error)
}

// Files is a build's only way to the repository. Paths are those of an fs.FS, and errors name their file.
type Files interface {
	Stat(path string) (filetree.Entry, error)
	Read(path string) ([]byte, error)
	// List returns the names in a folder.
	List(path string) ([]string, error)
	// Fetched returns the path of a source's downloaded copy. The engine notes each source that has none.
	Fetched(source remote.Source) (path string, isFetched bool)
}

// Request says what to build.
type Request struct {
	Folder string
	// At most one of these is set. With none, the folder's kustomization is built as it is.
	Chart          *Chart          `json:",omitempty"`
	Kustomization  *Kustomization  `json:",omitempty"`
	Directory      *Directory      `json:",omitempty"`
	ApplicationSet *ApplicationSet `json:",omitempty"`
	// PluginFolders are the kustomizations whose output configures generators and transformers, the innermost first.
	PluginFolders []string
	// Cluster is left empty when no chart takes part.
	Cluster Cluster
}

// Chart has the arguments of `helm install`.
type Chart struct {
	ReleaseName, Namespace string
	// Values are the contents of values files. Of two that disagree, the later counts.
	Values [][]byte
	// DropsOwnValues leaves out the chart's values.yaml.
	DropsOwnValues bool
	// APIVersions are served besides the cluster's. KubeVersion, unless it is empty, replaces the cluster's.
	APIVersions []string
	KubeVersion string
	// These leave out the crds folder, all hooks, the tests, and the check against values.schema.json.
	SkipsCRDs, SkipsHooks, SkipsTests, SkipsSchema bool
	// PostRenderers are kustomizations without resources. With any, the Output has Objects too.
	PostRenderers [][]byte
}

// Kustomization is one that a controller writes into the folder before it builds.
type Kustomization struct {
	// File is the name of the folder's own, or of a new one.
	File string
	JSON []byte
	// DropsUnknownFields is set for Flux, where Kustomize would refuse them.
	DropsUnknownFields bool
}

// Directory is a folder of manifests and Jsonnet files, as Argo CD reads it.
type Directory struct {
	// Root is the top of the folder's repository.
	Root             string
	Recurses         bool
	Include, Exclude string
	// Jsonnet is that field of the Application, as JSON.
	Jsonnet []byte
}

// ApplicationSet asks for the Applications that one generates.
type ApplicationSet struct {
	// JSON is the whole object.
	JSON []byte
	// Roots has the folder of each Git generator's repository, by its URL and revision with a space between them.
	Roots map[string]string
}

// Cluster is what a chart learns from `.Capabilities`.
type Cluster struct {
	// Version is such as v1.29.15.
	Version string
	// APIVersions has each group/version, and each group/version/kind.
	APIVersions []string
}

// Output is the result of a build.
type Output struct {
	// Objects are those of a kustomization, of a chart's post-renderers, or of an ApplicationSet.
	Objects []Object
	// Rendered is what a chart or a directory gave. For a kustomization it is what its charts gave, before any patch.
	Rendered []Rendered
	// NamedAPIs are the API groups that a chart may look for in `.Capabilities`.
	NamedAPIs []string
	// Log is what Kustomize wrote to the standard logger, if that was captured.
	Log     string
	Failure *Failure
}

// Object is one that Kustomize has built.
type Object struct {
	Kind, Namespace, Name string
	JSON                  []byte
}

// Rendered is one document of a template, or one file of a chart's crds folder.
type Rendered struct {
	Text []byte
	// Name is Helm's name for the template. File is its path, and is empty within a packed dependency.
	Name, File string
	// Chart is the folder of the outermost chart, and Kustomization that of the kustomization that names it, if any.
	Chart, Kustomization string
	// IsVerbatim is set when the text is the file's own.
	IsVerbatim bool
	// IsTest is set for a hook that only `helm test` sends.
	IsHook, IsTest bool
}

// Failure is why there are no objects.
type Failure struct {
	Code    diag.Code
	Message string
	// Kustomization or Chart is the folder of the innermost one that failed.
	Kustomization, Chart string
	// File and Line are set when the cause is in a template.
	File string
	Line int
	// Template is the string of an ApplicationSet that couldn't be filled in.
	Template string
	// IsOfPostRenderer is set when the chart itself was rendered.
	IsOfPostRenderer bool
}

// SchemaRefusal starts the message of a chart whose values.schema.json refuses its values.
const SchemaRefusal = "the values don't meet the schema of "

func (f *Failure) Error() string { return f.Message }

var remotePath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(git::|[a-z][a-z0-9+.-]*://|https?:|[a-z][a-z0-9-]*@|github\.com[/:])`)
})

// IsRemote reports whether Kustomize would download or clone a path.
func IsRemote(written string) bool { return remotePath().MatchString(written) }

// ChartFolder is where Kustomize looks for an entry of helmCharts before it downloads it.
func ChartFolder(home, name, version, repo string) string {
	if version != "" && repo != "" {
		return path.Join(home, name+"-"+version, name)
	}
	return path.Join(home, name)
}
