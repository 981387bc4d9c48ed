package protocol

// MaxSourceBytes limits a source once it is unpacked.
const MaxSourceBytes = 256 << 20

// Load reads files as one source. It has no effect on answers until Use names it.
type Load struct {
	Expects[Source]
	Attached
	ID   string `json:"id"`
	Name string `json:"name"`
	// Cluster chooses among the clusters of a kubectl cache. Without it the first is read.
	Cluster string `json:"cluster,omitempty"`
	// Again is set for files that have been loaded before and weren't Damaged. Their CRDs' schemas stay unread until they are needed.
	Again bool `json:"again,omitempty"`
}

// Use chooses what answers are made from, and forgets the loaded sources that it doesn't name.
type Use struct {
	Expects[Done]
	// Release is empty for the default: that of a loaded dump's server, or else the newest.
	Release string `json:"release"`
	// Gates is in the syntax of the server's --feature-gates.
	Gates   string   `json:"gates,omitempty"`
	Sources []string `json:"sources"`
	// Packs are downloaded packs to install, each as NAME@VERSION. Of two that declare one CRD, the first counts.
	Packs []string `json:"-"`
	// Pins choose among the versions of a site's packs, in the same form, with commas between them.
	Pins string `json:"pins,omitempty"`
	// Aside are kept for Compare and Preview but add nothing to the catalog.
	Aside []string `json:"aside,omitempty"`
}

// Source describes what one dump, folder or archive held.
type Source struct {
	ID    string   `json:"id"`
	Name  string   `json:"name"`
	Holds []string `json:"holds"`
	Notes []string `json:"notes,omitempty"`
	// Skipped are the files that are something else, such as a licence.
	Skipped  []string `json:"-"`
	Clusters []string `json:"clusters,omitempty"`
	Cluster  string   `json:"cluster,omitempty"`
	// Mixed are the indexes of the files that hold something else too, which Extract leaves out.
	Mixed []int `json:"mixed,omitempty"`
	// IsDump is set when it holds discovery, and so describes a whole cluster.
	IsDump bool `json:"isDump,omitempty"`
	// Damaged is set when a file that should be a source can't be read.
	Damaged bool `json:"damaged,omitempty"`
	// Unused is set in an Overview for a dump that a later one has replaced.
	Unused bool `json:"unused,omitempty"`
}

// Describe asks what the catalog is made from.
type Describe struct{ Expects[Overview] }

// Overview describes the catalog.
type Overview struct {
	Release  string   `json:"release"`
	Releases []string `json:"releases"`
	// Server is the version of the server whose dump is loaded, when the dump tells.
	Server string `json:"server,omitempty"`
	// FromDump is set when a dump has replaced the release's list of resources.
	FromDump bool     `json:"fromDump"`
	Groups   int      `json:"groups"`
	Kinds    int      `json:"kinds"`
	Sources  []Source `json:"sources"`
	// Moved is set when a dump is shown on another release than its own, and says so.
	Moved string `json:"moved,omitempty"`
	// Missing names what the sources lack, and what is used instead.
	Missing []string `json:"missing,omitempty"`
	// Gaps are those of Missing that leave resources out, and so affect every answer.
	Gaps []string `json:"-"`
}
