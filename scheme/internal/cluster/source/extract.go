package source

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
)

// Extract returns the discovery, OpenAPI and CRDs of a file, as JSON. Other objects, comments and whatever can't be read are left out.
func Extract(file protocol.File, maxDocumentBytes int) []protocol.Extracted {
	found := []protocol.Extracted{}
	unpacker := unpacker{room: protocol.MaxSourceBytes, visit: func(name string, data []byte) {
		one := &Source{extract: &bytes.Buffer{}}
		if err := one.readFile(name, data, maxDocumentBytes); err == nil && one.extract.Len() > 0 {
			found = append(found, protocol.Extracted{Name: name, Text: one.extract.String()})
		}
	}}
	// Any error was already reported when the file was loaded.
	if data, err := file.Read(); err == nil {
		_ = unpacker.unpack(file.Name, data, 0)
	}
	return found
}

// apiKeys are the top-level keys of all supported formats. Any other key may belong to the next object, if a `---` is missing.
var apiKeys = []string{
	"apiVersion", "kind", "groups", "groupVersion", "resources", "gitVersion", "message",
	"openapi", "swagger", "paths", "definitions", "components", "formatVersion", "serverVersion", "warnings", "crds", "missing",
}

// keep adds a value to the extract, if one is being made. It keeps the same parts of a CRD that a dump does.
func (s *Source) keep(kind string, raw []byte) {
	var fields map[string]json.RawMessage
	if s.extract == nil || json.Unmarshal(raw, &fields) != nil {
		return
	}
	keys := apiKeys
	switch kind {
	case "APIGroupDiscoveryList":
		keys = []string{"apiVersion", "kind", "items"}
	case openapi.CRDKind:
		var metadata struct {
			Name string `json:"name"`
		}
		var spec map[string]json.RawMessage
		// The CRD has already been parsed, so decoding and encoding it can't fail.
		_, _ = json.Unmarshal(fields["metadata"], &metadata), json.Unmarshal(fields["spec"], &spec)
		delete(spec, "conversion")
		fields["metadata"], _ = json.Marshal(metadata)
		fields["spec"], _ = json.Marshal(spec)
		fields["kind"], keys = []byte(`"`+kind+`"`), []string{"apiVersion", "kind", "metadata", "spec"}
	}
	maps.DeleteFunc(fields, func(key string, _ json.RawMessage) bool { return !slices.Contains(keys, key) })
	encoder := json.NewEncoder(s.extract)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(fields)
}
