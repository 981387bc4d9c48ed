package release

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
)

const samplesFolder = "../../../../samples"

// versionsOf lists the GVKs that a release serves, in kubectl's priority order.
func versionsOf(r *Release) (all []protocol.GVK) {
	add := func(apiVersion string) {
		for _, resource := range r.Discovery.Lists[apiVersion] {
			if kind := protocol.ParseGVK(apiVersion, resource.Kind); !strings.Contains(resource.Name, "/") && !slices.Contains(all, kind) {
				all = append(all, kind)
			}
		}
	}
	add("v1")
	for _, group := range r.Discovery.Groups {
		add(group.PreferredVersion.GroupVersion)
		for _, version := range group.Versions {
			add(version.GroupVersion)
		}
	}
	return all
}

func indexKinds(releases []*Release) (index kindIndex) {
	for i, r := range releases {
		index.Releases = append(index.Releases, r.Name)
		preferred := map[string]bool{}
		for _, kind := range versionsOf(r) {
			at := slices.IndexFunc(index.Kinds, func(entry indexedKind) bool { return entry.GVK == kind })
			if at < 0 {
				at, index.Kinds = len(index.Kinds), append(index.Kinds, indexedKind{kind, strings.Repeat("-", len(releases))})
			}
			state := protocol.Served
			if r.Warnings[kind.String()] != "" {
				state = protocol.Deprecated
			} else if !preferred[kind.Kind] {
				state = protocol.Preferred
			}
			preferred[kind.Kind] = true
			states := index.Kinds[at].States
			index.Kinds[at].States = states[:i] + state[:1] + states[i+1:]
		}
	}
	return index
}

func indexFields(t *testing.T, releases []*Release) fieldIndex {
	index := fieldIndex{}
	for i, r := range releases {
		entered := map[string]bool{}
		var add func(owner, field string, schema *openapi.Schema)
		add = func(owner, field string, schema *openapi.Schema) {
			held := ""
			if schema = schema.Element(); len(schema.Properties) > 0 {
				held = strings.TrimPrefix(schema.Definition, "io.k8s.api.")
			}
			if index[owner] == nil {
				index[owner] = map[string]map[string]uint64{}
			}
			if index[owner][field] == nil {
				index[owner][field] = map[string]uint64{}
			}
			if index[owner][field][held] |= 1 << i; held != "" && !entered[held] {
				entered[held] = true
				for _, name := range schema.FieldNames() {
					add(held, name, schema.Field(name))
				}
			}
		}
		for _, kind := range versionsOf(r) {
			add("", kind.String(), rootOf(t, r, kind))
		}
	}
	return index
}

func rootOf(t *testing.T, r *Release, kind protocol.GVK) *openapi.Schema {
	t.Helper()
	schemas, err := r.Schemas()
	if err != nil {
		t.Fatal(err)
	}
	root, err := schemas.Kind(kind)
	if root == nil {
		t.Fatalf("%s has no schema of %s: %v", r.Name, kind, err)
	}
	return root
}

func TestIndexesAreThoseOfTheRecordings(t *testing.T) {
	library := NewLibrary(os.DirFS(samplesFolder), nil)
	releases, err := library.All()
	if err != nil {
		t.Fatal(err)
	}
	for file, index := range map[string]any{kindIndexFile: indexKinds(releases), fieldIndexFile: indexFields(t, releases)} {
		want, err := json.Marshal(index)
		if err != nil {
			t.Fatal(err)
		}
		want = append(bytes.ReplaceAll(want, []byte(`{"group":`), []byte("\n"+`{"group":`)), '\n')
		if got, _ := library.ReadFile(file); bytes.Equal(got, want) {
			continue
		}
		if flag.Lookup("update").Value.String() != "true" {
			t.Errorf("%s is stale; -update rewrites it", file)
		} else if err := write(samplesFolder+"/"+file, want); err != nil {
			t.Fatal(err)
		}
	}
}

func write(path string, data []byte) error {
	if strings.HasSuffix(path, ".gz") {
		var packed bytes.Buffer
		zipper, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression)
		if _, err := zipper.Write(data); errors.Join(err, zipper.Close()) != nil {
			return err
		}
		data = packed.Bytes()
	}
	return os.WriteFile(path, data, 0o644)
}
