package openapi

// Definition returns the whole CRD as an unstructured object.
func (c *CRD) Definition() (object map[string]any) {
	// ParseCRD has read the same bytes.
	_ = unmarshalUnstructured(c.Raw(), &object)
	return object
}

// MetadataField returns a version's schema for `metadata.name` or `metadata.generateName`.
func (c *CRD) MetadataField(version, name string) *Schema {
	var root struct {
		Properties struct {
			Metadata *Schema `json:"metadata"`
		} `json:"properties"`
	}
	field := &Schema{}
	// A schema that can't be read is reported where it is used.
	raw, _ := c.RawSchema(c.Version(version))
	if unmarshalUnstructured(raw, &root) == nil && root.Properties.Metadata != nil && root.Properties.Metadata.Properties[name] != nil {
		field = root.Properties.Metadata.Properties[name]
	}
	field.Type = "string"
	(&Set{}).adopt(field)
	return field
}
