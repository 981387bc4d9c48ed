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
	// Loading the file has said what is wrong with it.
	if data, err := file.Read(); err == nil {
		_ = unpacker.unpack(file.Name, data, 0)
	}
	return found
}

// apiKeys are the top-level keys of every form. Any other may have run in from the next object, for want of a `---`.
var apiKeys = []string{
	"apiVersion", "kind", "groups", "groupVersion", "resources", "gitVersion", "message",
	"openapi", "swagger", "paths", "definitions", "components", "formatVersion", "serverVersion", "warnings", "crds", "missing",
}

// keep adds a value to the extract, if one is being made. Of a CRD it keeps what a dump does.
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
		// The CRD was read, and what was decoded can be encoded.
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
