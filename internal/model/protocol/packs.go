package protocol

import "strings"

// Pack names the pack that declares an object's kind.
type Pack struct {
	Name    string `json:"name"`
	Title   string `json:"title"`
	Version string `json:"version"`
	// Used is set when the pack gave the verdict. Otherwise the kind was only recognised.
	Used bool `json:"used"`
	// ChosenOver names the other packs in use that declare the kind too.
	ChosenOver []string `json:"chosenOver,omitempty"`
	// PassesOn has, as NAME@VERSION, the other available packs that accept an object which this one rejects.
	PassesOn []string `json:"passesOn,omitempty"`
}

// Label is the name and version, for people.
func (p Pack) Label() string { return p.Name + " " + p.Version }

// Ref is the name and version, as flags and links spell them.
func (p Pack) Ref() string { return p.Name + "@" + p.Version }

// LabelOf turns a Ref into a Label.
func LabelOf(ref string) string { return strings.Replace(ref, "@", " ", 1) }

// AllPacks stands for every project that is offered or downloaded.
const AllPacks = "all"

// TryVersions asks which other packs accept the object at the cursor. It reads at most one CRD, so that
// typing isn't held up, and is asked again until the answer is no longer Unfinished.
type TryVersions struct {
	Expects[Trial]
	Cursor Place
	// OnlyChoices tries none.
	OnlyChoices bool
}

// Trial is the answer to TryVersions.
type Trial struct {
	// Choices are the available packs that declare the object's kind, and PassesOn those that accept it. Both have refs.
	Choices, PassesOn []string
	Unfinished        bool
	// Unread counts the packs whose CRDs couldn't be fetched.
	Unread int
}

// FindKinds asks which custom kinds occur in some files, also in templates and patches.
type FindKinds struct {
	Expects[[]GVK]
	Opened Opened
}

// IndexPacks asks for the search index of the offered packs, as a site stores it.
type IndexPacks struct{ Expects[[]byte] }

// ListProjects asks for the offered projects that pass a filter, by category.
type ListProjects struct {
	Expects[Projects]
	Filter string
}

// Projects is the answer to ListProjects.
type Projects struct {
	Projects []ProjectRow
	// Total counts the offered projects, whatever the filter.
	Total int
	// Alone is set for a site that lists no kinds but theirs.
	Alone bool
}

// ProjectRow describes a project at one version.
type ProjectRow struct {
	Name, Title, Category, Licence, Version string
	Kinds                                   int
	// Matches are the kinds by which it passed a filter.
	Matches []GVK
}

// Ref names the pack of that version.
func (r ProjectRow) Ref() string { return r.Name + "@" + r.Version }

// Project asks for a project's page. Without a version, it is of the one in use.
type Project struct {
	Expects[ProjectPage]
	Name, Version string
}

// ProjectPage is the answer to Project.
type ProjectPage struct {
	ProjectRow
	Commit, Date, Website string
	// IsInUse is set when this version checks manifests, for all its kinds.
	IsInUse bool
	// Resources has every served version of every kind, with those of one kind together.
	Resources []Resource
	// History is newest first.
	History []ProjectVersion
	// Rivals name the other offered projects that declare some of its kinds.
	Rivals []string
}

// ProjectVersion is one version of a project, and what it changed.
type ProjectVersion struct {
	Version, Date string
	IsAvailable   bool
	// Previous is the available version before an available one.
	Previous string
	// Removals can break manifests, and Changes are the rest.
	Removals, Changes []string
}
