package protocol

// FindSecrets asks which documents of a text may hold a Secret's values.
type FindSecrets struct {
	Expects[SecretsFound]
	Text string `json:"text"`
}

// SecretsFound is empty for a text that has none.
type SecretsFound struct {
	Held []HeldDocument `json:"held,omitempty"`
	// Rest is the text without them.
	Rest string `json:"rest"`
}

// HeldDocument is a document, or an item of a List, that may hold a Secret's values.
type HeldDocument struct {
	// Name is that of the Secret, if the document plainly is one.
	Name string `json:"name,omitempty"`
	Line int    `json:"line"`
	// Lines is how many lines go with it.
	Lines int `json:"lines"`
}

// Extract asks for nothing but the discovery, OpenAPI and CRDs of each file.
type Extract struct {
	Expects[[][]Extracted]
	Attached
}

// Extracted is what is left of a file, or of one in an archive. It loads as that did.
type Extracted struct {
	Name string `json:"name"`
	Text string `json:"text"`
}
