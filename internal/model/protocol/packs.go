package protocol

// Pack names the pack that declares an object's kind.
type Pack struct {
	Name    string `json:"name"`
	Title   string `json:"title"`
	Version string `json:"version"`
	// Used is set when the pack gave the verdict. Otherwise the kind was only recognised.
	Used bool `json:"used"`
}

// Label is the name and version.
func (p Pack) Label() string { return p.Name + " " + p.Version }
