package protocol

import (
	"cmp"
	"slices"
)

// Resource is one entry of discovery.
type Resource struct {
	GVK
	Resource     string        `json:"resource"`
	Namespaced   bool          `json:"namespaced"`
	Singular     string        `json:"singular,omitempty"`
	ShortNames   []string      `json:"shortNames,omitempty"`
	Categories   []string      `json:"categories,omitempty"`
	Verbs        []string      `json:"verbs,omitempty"`
	Subresources []Subresource `json:"subresources,omitempty"`
	// Preferred is set when this is the preferred version of its group.
	Preferred   bool   `json:"preferred,omitempty"`
	Deprecation string `json:"deprecation,omitempty"`
	// Pack is the name and version of the pack that supplies it.
	Pack string `json:"pack,omitempty"`
	// Purpose and Summary are set only in a Listing that asked for them.
	Purpose string `json:"purpose,omitempty"`
	Summary string `json:"summary,omitempty"`
}

// Subresource is a path under an object, such as status or scale.
type Subresource struct {
	Name  string   `json:"name"`
	Kind  string   `json:"kind"`
	Verbs []string `json:"verbs,omitempty"`
}

// HasSubresource reports whether discovery lists a subresource.
func (r Resource) HasSubresource(name string) bool {
	return slices.ContainsFunc(r.Subresources, func(s Subresource) bool { return s.Name == name })
}

// Qualified is the plural with its group, as kubectl takes it.
func (r Resource) Qualified() string {
	if r.Group == "" {
		return r.Resource
	}
	return r.Resource + "." + r.Group
}

// Scope is the word for where the resource's objects live.
func (r Resource) Scope() string {
	if r.Namespaced {
		return "Namespaced"
	}
	return "Cluster"
}

// URL is the path of the collection. An empty namespace means all of them.
func (r Resource) URL(namespace string) string {
	url := "/apis/" + r.APIVersion()
	if r.Group == "" {
		url = "/api/" + r.Version
	}
	if r.Namespaced && namespace != "" {
		url += "/namespaces/" + namespace
	}
	return url + "/" + r.Resource
}

// Browse asks for the resources that pass a filter.
type Browse struct {
	Expects[Listing]
	Filter string
	Scope  string // "namespaced", "cluster" or empty
	Verb   string
	// SortBy is a column of the table, with "-" before it for descending, or ByPurpose. Empty keeps discovery's order.
	SortBy string
	// Closed names the groups whose resources are counted but left out.
	Closed        []string
	Offset, Limit int
	Summaries     bool
}

// Listing is a page of resources.
type Listing struct {
	Resources []Resource `json:"resources"`
	// Groups are those of this page, in order, with how many of their resources matched.
	Groups  []GroupCount `json:"groups"`
	Matched int          `json:"matched"`
	Total   int          `json:"total"`
	More    bool         `json:"more,omitempty"`
	// Offset is the question's or, if that is past the end, the last page's.
	Offset int `json:"offset,omitempty"`
}

// GroupCount is a heading of the tree.
type GroupCount struct {
	Group string `json:"group"`
	Count int    `json:"count"`
}

// Kind asks for the head of a kind's page.
type Kind struct {
	Expects[KindPage]
	Side Side
	GVK  GVK
}

// KindPage describes a kind. Resource is nil, and Absent says why, when the catalog doesn't serve it.
type KindPage struct {
	Catalog  string     `json:"catalog"`
	Resource *Resource  `json:"resource,omitempty"`
	Absent   string     `json:"absent,omitempty"`
	Versions []Resource `json:"versions,omitempty"`
	// Pack is set when the schema is a pack's. Choices has the refs of the available packs that serve the kind.
	Pack    *Pack    `json:"pack,omitempty"`
	Choices []string `json:"choices,omitempty"`
	// IsInUse is set when the catalog in use checks the kind with this schema. Lacking says why, if it doesn't serve the kind.
	IsInUse bool   `json:"isInUse,omitempty"`
	Lacking string `json:"lacking,omitempty"`
}

// Resolve asks what `kubectl get Query` means.
type Resolve struct {
	Expects[Resolution]
	Query string
	// With has the names of offered packs to try, with commas between them, or AllPacks.
	With string
}

// Resolution is what kubectl would list, and why.
type Resolution struct {
	Query   string     `json:"query"`
	Error   string     `json:"error,omitempty"`
	Matches []Resource `json:"matches"`
	// Names are the objects asked for, as in `pod/web`.
	Names []string `json:"names,omitempty"`
	// Namespace is that of -n, and AllNamespaces is set by -A.
	Namespace     string   `json:"namespace,omitempty"`
	AllNamespaces bool     `json:"allNamespaces,omitempty"`
	Steps         []Reason `json:"steps"`
	Losers        []Loser  `json:"losers,omitempty"`
	Notes         []string `json:"notes,omitempty"`
	Suggestions   []string `json:"suggestions,omitempty"`
}

// InNamespace is the namespace of kubectl's request, or "" for all of them.
func (r Resolution) InNamespace() string {
	if r.AllNamespaces {
		return ""
	}
	return cmp.Or(r.Namespace, "default")
}

// Reason is one step of a resolution. Names in Text are between backquotes.
type Reason struct {
	Title      string      `json:"title"`
	Text       string      `json:"text"`
	Candidates []Candidate `json:"candidates,omitempty"`
	// Stage is the part of the mapper that took the step.
	Stage string `json:"-"`
}

// Candidate is a kind that a step considered.
type Candidate struct {
	GVK
	Resource string `json:"resource"`
	// Rank is the place in the priority order of the first entry that covers it.
	Rank   int  `json:"rank,omitempty"`
	Chosen bool `json:"chosen,omitempty"`
}

// Loser is a resource that also has a name, but that kubectl doesn't pick.
type Loser struct {
	Resource
	// Claim is what the name is to it: "plural", "singular", "kind" or "short name".
	Claim string `json:"claim"`
	// Reach is the shortest name checked to resolve to it, or empty when none does.
	Reach string `json:"reach"`
}

// Priority asks for the priority orders and the contested names.
type Priority struct {
	Expects[Priorities]
	// With is as in Resolve.
	With string
}

// Priorities are the orders that settle every ambiguous name.
type Priorities struct {
	Resources []PriorityEntry `json:"resourcePriority"`
	Kinds     []PriorityEntry `json:"kindPriority"`
	Contests  []Contest       `json:"contested"`
	Notes     []string        `json:"notes,omitempty"`
}

// PriorityEntry is one pattern of a priority order.
type PriorityEntry struct {
	Group   string `json:"group"`
	Version string `json:"version"`
	Reason  string `json:"reason"`
	Source  string `json:"source,omitempty"`
}

// Contest is a name that more than one resource has.
type Contest struct {
	Name string `json:"name"`
	// Winners has several entries when a category of that name hides them all.
	Winners []Resource `json:"winners"`
	Claim   string     `json:"claim"`
	Losers  []Loser    `json:"losers"`
	// Warns is set when kubectl itself mentions the collision.
	Warns bool `json:"kubectlWarns"`
}

// Preview asks what installing the CRDs of a loaded source would do to names.
type Preview struct {
	Expects[Impact]
	Source string
}

// Impact lists each name of the new CRDs, and what would happen to it.
type Impact struct {
	Names []NameFate `json:"names"`
	// Refused says why the server wouldn't install some of the CRDs, whose names are left out.
	Refused []string `json:"refused,omitempty"`
	Notes   []string `json:"notes,omitempty"`
}

// What can happen to a name.
const (
	TakesOver = "takes over"
	Loses     = "loses"
	Free      = "free"
)

// NameFate is what happens to one name. Rival is who has it now.
type NameFate struct {
	Name  string `json:"name"`
	Claim string `json:"claim"`
	CRD   string `json:"crd"`
	Fate  string `json:"fate"`
	Rival string `json:"rival,omitempty"`
}
