package source

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/kindscope/kindscope/internal/model/dumpfile"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
)

// IsDump reports whether a text is discovery or OpenAPI rather than manifests, by the top-level keys of its first value.
func IsDump(text []byte) bool {
	text = bytes.TrimSpace(text)
	if isTable(text) {
		return true
	}
	if bytes.HasPrefix(text, []byte("{")) {
		return describesAPIs(firstKeys(text))
	}
	for doc := range document.Split(text) {
		// Avoid parsing a manifest twice on every keystroke.
		if !slices.ContainsFunc([]string{"kind: API", "openapi:", "swagger:"}, func(key string) bool {
			return bytes.HasPrefix(doc.Text, []byte(key)) || bytes.Contains(doc.Text, []byte("\n"+key))
		}) {
			return false
		}
		fields, _ := doc.Parse(document.DefaultMaxBytes).Value.(map[string]any)
		return describesAPIs(fields)
	}
	return false
}

func describesAPIs(fields map[string]any) bool {
	if kind, hasKind := fields["kind"]; hasKind {
		name, _ := kind.(string)
		return slices.Contains([]string{"APIGroupList", "APIResourceList", "APIGroupDiscoveryList", "APIVersions", dumpfile.Kind}, name)
	}
	return slices.ContainsFunc([]string{"openapi", "swagger", "gitVersion"}, func(key string) bool { return fields[key] != nil })
}

// firstKeys reads a JSON object's top-level strings until it finds the kind, so it rarely reads all of a large object.
func firstKeys(text []byte) map[string]any {
	fields := map[string]any{}
	decoder := json.NewDecoder(bytes.NewReader(text))
	_, err := decoder.Token()
	for err == nil && decoder.More() && fields["kind"] == nil && !describesAPIs(fields) {
		var key json.Token
		var value json.RawMessage
		if key, err = decoder.Token(); err != nil || key == "items" && fields["apiVersion"] == "v1" {
			break
		}
		var word string
		if err = decoder.Decode(&value); json.Unmarshal(value, &word) == nil {
			fields[key.(string)] = word
		}
	}
	return fields
}
