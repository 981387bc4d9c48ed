package openapi

// Definition is a CRD as it is written, for questions about more than what it serves.
func (c *CRD) Definition() (object map[string]any) {
	// ParseCRD has read the same bytes.
	_ = unmarshalUnstructured(c.Raw(), &object)
	return object
}

// MetadataField is what a version demands of `name` or `generateName`, beyond being a string.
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
