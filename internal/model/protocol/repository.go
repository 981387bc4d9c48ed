package protocol

import (
	"io/fs"
	"time"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/remote"
)

// MaxFileBytes limits one file of a repository.
const MaxFileBytes = 512 << 20

// BuildTimeout is the time that one build may take, unless the user gives another.
const BuildTimeout = 30 * time.Second

// Open finds the manifests, kustomizations and charts at some paths. It fails only for a path that can't be read at all.
type Open struct {
	Expects[Opened]
	// FS is all that the engine and its builders can read. It may also be a BaseAdmitter.
	FS    fs.FS
	Paths []Path
	// Tops are the folders of the whole repositories that the paths are in.
	Tops []string
	// GitURLs are the remotes of those repositories. They tell which sources of Flux and Argo CD mean the repository itself.
	GitURLs []string
	// Name, which may be nil, gives a path of FS as the user would type it.
	Name func(path string) string
	// Exclude has globs, which match any run of the segments of such a name.
	Exclude []string
	// Builds is nil when the parts of kustomizations and charts are only set aside.
	Builds *Builds
	// OnRead, which may be nil, is told of each file's content, on any goroutine.
	OnRead func(name string, content []byte)
}

// Path is a file or folder of a file system, or else a Stream such as standard input.
type Path struct {
	Path   string
	Stream *File
}

// BaseAdmitter is a file system that may take in a kustomization's base from outside what it holds so far.
type BaseAdmitter interface {
	AdmitBase(from, base string)
}

// Builds say how kustomizations and charts are built.
type Builds struct {
	// Values are given to every chart, and so are ReleaseName and Namespace unless they are empty.
	Values                 []Path
	ReleaseName, Namespace string
	// Placeholders are the user's own. They fill in what the repository leaves open in the objects of Flux and Argo CD.
	Placeholders Placeholders
	// Fetched, which may be nil, returns the path in FS of a source's downloaded copy: the file itself, the top of
	// a Git repository or an artifact, or for a chart the folder with its Chart.yaml.
	Fetched func(source remote.Source) (path string, isFetched bool)
	// Timeout is for one build. Zero means no limit.
	Timeout time.Duration
	// Progress, which may be nil, is called before the first build and after each, on any goroutine.
	Progress func(done, total int)
}

// Opened is the answer to Open. Only the engine can read it, when a later question carries it in place of files.
type Opened any

// SkipReason is why something in a folder isn't checked. It is a noun.
type SkipReason string

// Skipped is a folder, a file or a document that isn't checked.
type Skipped struct {
	File string `json:"file"`
	// Line is 0 unless it is a document.
	Line   int        `json:"line,omitempty"`
	Reason SkipReason `json:"reason"`
	// Renderable is set for a part of a kustomization or chart when nothing was built.
	Renderable bool `json:"-"`
}

// Reading says what became of an input's files.
type Reading struct {
	// Files counts those that were checked or built from. Kustomizations and Charts count the builds that succeeded.
	Files, Kustomizations, Charts int
	// Followed counts the units of Flux and Argo CD that were built.
	Followed int
	// Unfollowed counts the units that couldn't be built for lack of something outside the repository.
	// Unfetched are the sources among those causes that can be downloaded.
	Unfollowed int
	Unfetched  []remote.Source
	Skipped    []Skipped
	// Problems say what couldn't be read or built. Silenced counts the others of that sort.
	Problems []diag.Problem
	Silenced int
}

// Built counts the units of all sorts that were built.
func (r Reading) Built() int { return r.Kustomizations + r.Charts + r.Followed }

// Checked is the answer to Check. Its Problems have been emitted too.
type Checked struct {
	Reading
	// Gone are the objects that the older manifests had and the input hasn't. They are only listed in a plan.
	Gone []Gone
	SinceBase
}

// Gone is an object at its place in the older manifests.
type Gone struct {
	File       string `json:"file"`
	Line       int    `json:"line"`
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Name       string `json:"name"`
	Namespace  string `json:"namespace,omitempty"`
	BuiltBy    string `json:"builtBy,omitempty"`
	BuiltWith  string `json:"builtWith,omitempty"`
	// Unit is the Flux or Argo CD object that applied it. Only then can Fate be known, which is Deleted or LeftBehind.
	Unit string `json:"unit,omitempty"`
	Fate string `json:"fate,omitempty"`
	// Reason explains Fate, and has no text of the user's.
	Reason string `json:"reason,omitempty"`
}
