package protocol

// Field describes one field of a schema.
type Field struct {
	Name string `json:"name"`
	// Path leads from the kind's root, through lists without an index, as in `kubectl explain`.
	Path        string   `json:"path"`
	Type        string   `json:"type"`
	Required    bool     `json:"required,omitempty"`
	Deprecated  bool     `json:"deprecated,omitempty"`
	Description string   `json:"description,omitempty"`
	Enum        []string `json:"enum,omitempty"`
	Default     string   `json:"default,omitempty"`
	// Constraints are format, bounds, pattern, list type and keys, and patch strategy.
	Constraints []Fact `json:"constraints,omitempty"`
	Rules       []Rule `json:"rules,omitempty"`
	// Definition names the shared type, such as io.k8s.api.core.v1.PodSpec.
	Definition string `json:"definition,omitempty"`
	// Recursive is set when an ancestor of this field has the same type.
	Recursive bool `json:"recursive,omitempty"`
	// Boilerplate is set, in an Explain that is ForReading, on what every object has.
	Boilerplate bool `json:"boilerplate,omitempty"`
	// Since is the release that added the field, unless the kind's version always had it.
	Since string `json:"since,omitempty"`
	// Releases are those that have the field, such as "1.20–1.37". For a pack's kind, these two name versions of its project.
	Releases string `json:"releases,omitempty"`
	// Changes say which releases, and which feature gate, have another rule for it.
	Changes   []string `json:"changes,omitempty"`
	HasFields bool     `json:"hasFields,omitempty"`
	Fields    []Field  `json:"fields,omitempty"`
}

// Rule is a CEL rule.
type Rule struct {
	Rule    string `json:"rule"`
	Message string `json:"message,omitempty"`
	// OptionalOldSelf makes a rule about updates run on create too.
	OptionalOldSelf bool `json:"optionalOldSelf,omitempty"`
}

// Explain asks for a field and those directly under it.
type Explain struct {
	Expects[Explanation]
	Side Side
	// Name is KIND[.FIELD] as `kubectl explain` takes it. Without it, GVK and Path are used.
	Name string
	GVK  GVK
	Path string
	// APIVersion overrides the version that Name resolves to.
	APIVersion string
	Recursive  bool
	// Open are further paths whose fields are wanted.
	Open []string
	// ForReading puts spec and required fields first, where otherwise they are by name.
	ForReading bool
	// Find asks for the fields, at any depth, that have this text in their name, or at the end of their path.
	Find string
}

// Explanation is part of a kind's schema.
type Explanation struct {
	GVK
	Origin string `json:"origin"`
	// Project is set when the fields' history is in its versions.
	Project string `json:"project,omitempty"`
	Field   Field  `json:"field"`
	// Found counts the fields that Explain.Find matched. Field has the best of them.
	Found int `json:"found,omitempty"`
}

// Users asks which kinds use a shared type.
type Users struct {
	Expects[[]Hit]
	Definition string
}

// Starter asks for a manifest with a kind's required fields.
type Starter struct {
	Expects[string]
	GVK GVK
}

// Search looks through kinds, names, fields and descriptions.
type Search struct {
	Expects[Hits]
	Query string
	Limit int
}

// Hits are the best results of a search, best first.
type Hits struct {
	Hits  []Hit `json:"hits"`
	Total int   `json:"total"`
	// Gap says what couldn't be searched.
	Gap string `json:"gap,omitempty"`
}

// Hit is a kind, or one of its fields when Path is set. Without a kind it is the project of its Pack.
type Hit struct {
	GVK
	Path    string `json:"path,omitempty"`
	Type    string `json:"type,omitempty"`
	Matched string `json:"matched,omitempty"`
	Excerpt string `json:"excerpt,omitempty"`
	// Pack is NAME@VERSION for what comes from a pack.
	Pack string `json:"pack,omitempty"`
}

// Export calls Write for each JSON Schema file of the catalog.
type Export struct {
	Expects[Exported]
	Write func(name string, data []byte) `json:"-"`
}

// Exported counts the kinds that were written, and names those that have no schema.
type Exported struct {
	Kinds   int      `json:"kinds"`
	Skipped []string `json:"withoutSchema,omitempty"`
}
