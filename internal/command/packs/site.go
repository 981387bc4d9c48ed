package packs

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/packlist"
)

// NoticesFile has the licences of the packs in a site.
const NoticesFile = packlist.Folder + "/notices.txt"

// ForSite returns the files that a site needs to offer some downloaded packs, by their paths among the samples.
func (c *Cache) ForSite(chosen packlist.List) (map[string][]byte, error) {
	if len(chosen) == 0 {
		return nil, errors.New("there is no pack to put in the site")
	}
	files, fields := map[string][]byte{}, packlist.Fields{}
	var names, notices bytes.Buffer
	for _, pack := range chosen {
		fmt.Fprintln(&names, pack.Name)
		fmt.Fprintf(&notices, "== %s %s, under %s: the CRDs of github.com/%s at %s, as JSON ==\n\n", pack.Title, pack.Version, pack.Licence, pack.Repository, pack.Commit)
		for _, notice := range pack.Notices {
			// A private mirror may have held only the CRDs.
			if text, err := fs.ReadFile(c, pack.Folder()+"/"+path.Base(notice.Path)); err == nil {
				notices.Write(append(text, '\n'))
			}
		}
		for _, crd := range pack.CRDs {
			packed, plain, err := expectation{pack, crd}.read()
			if files[pack.FileOf(crd)] = packed; err == nil {
				fields[crd.Name()], err = fieldsOf(plain)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	encoded, err := json.Marshal(fields)
	files[packlist.OfferedFile], files[NoticesFile], files[packlist.FieldsFile] = names.Bytes(), notices.Bytes(), compress(encoded)
	return files, err
}

func fieldsOf(raw []byte) (string, error) {
	type schema struct {
		Properties           map[string]*schema
		Items                *schema
		AdditionalProperties json.RawMessage
	}
	var crd struct {
		Spec struct {
			Versions []struct {
				Served bool
				Schema struct{ OpenAPIV3Schema *schema }
			}
		}
	}
	names := map[string]bool{}
	var walk func(*schema)
	walk = func(s *schema) {
		if s == nil {
			return
		}
		for name, property := range s.Properties {
			names[strings.ToLower(name)] = true
			walk(property)
		}
		walk(s.Items)
		// It may also be a boolean, or absent.
		if values := new(schema); json.Unmarshal(s.AdditionalProperties, values) == nil {
			walk(values)
		}
	}
	err := json.Unmarshal(raw, &crd)
	for _, version := range crd.Spec.Versions {
		if version.Served {
			walk(version.Schema.OpenAPIV3Schema)
		}
	}
	return " " + strings.Join(slices.Sorted(maps.Keys(names)), " ") + " ", err
}
