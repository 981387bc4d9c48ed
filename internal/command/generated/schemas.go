package generated

import (
	"encoding/json"
	"io/fs"
	"slices"
)

// Schemas names the files of an export by its own index: all.json, the schemas that it refers to, and their copies under short names.
func Schemas(folder fs.FS) []string {
	var index struct {
		AllOf []struct {
			If   struct{ Required []string }
			Then struct {
				Ref string `json:"$ref"`
			}
		}
	}
	if data, err := fs.ReadFile(folder, "all.json"); err != nil || json.Unmarshal(data, &index) != nil || len(index.AllOf) == 0 {
		return nil
	}
	names, hashes := []string{"all.json"}, map[string]bool{}
	for _, choice := range index.AllOf {
		data, err := fs.ReadFile(folder, choice.Then.Ref)
		if err != nil || !slices.Equal(choice.If.Required, []string{"apiVersion", "kind"}) {
			return nil
		}
		names, hashes[hashOf(data)] = append(names, choice.Then.Ref), true
	}
	// The pattern is well formed.
	short, _ := fs.Glob(folder, "*-*.json")
	for _, name := range short {
		if data, err := fs.ReadFile(folder, name); err == nil && hashes[hashOf(data)] {
			names = append(names, name)
		}
	}
	return names
}
