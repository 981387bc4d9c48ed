package main

import (
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/dev/mutate"
	"github.com/kindscope/kindscope/internal/model/dumpfile"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// corpus is the objects that every server is asked about. It is the same on every run.
type corpus struct {
	entries []entry
	// index finds an entry by its digest.
	index map[string]int
}

type entry struct {
	digest string
	kind   protocol.GVK
	body   []byte
	// examples are those of the table of differences that come to this object.
	examples []string
}

func kindOf(o object) protocol.GVK {
	return protocol.ParseGVK(o["apiVersion"].(string), o["kind"].(string))
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:6])
}

func (c *corpus) add(o object) *entry {
	body := must(json.Marshal(o))
	name := digest(body)
	if _, seen := c.index[name]; !seen {
		c.index[name], c.entries = len(c.entries), append(c.entries, entry{digest: name, kind: kindOf(o), body: body})
	}
	return &c.entries[c.index[name]]
}

// addExamples adds the table's, each made from the first base of its kind.
func (c *corpus) addExamples(all []probes) {
	var table struct{ Differences []struct{ Example object } }
	check(yaml.Unmarshal(must(os.ReadFile("scheme/internal/cluster/emulation/table.yaml")), &table))
	for _, row := range table.Differences {
		if row.Example == nil {
			continue
		}
		kind := cmp.Or[any](row.Example["kind"], "Pod")
		base := all[slices.IndexFunc(all, func(p probes) bool { return p.Base["kind"] == kind })].Base
		added := c.add(probes{Base: base}.apply(row.Example))
		added.examples = append(added.examples, string(must(json.Marshal(row.Example))))
	}
}

func newCorpus() []entry {
	c := &corpus{index: map[string]int{}}
	var all []probes
	for _, path := range must(filepath.Glob(here + "testdata/*.yaml")) {
		all = append(all, documents[probes](path)...)
	}
	c.addExamples(all)
	for _, probes := range all {
		c.addProbes(probes)
	}
	bases := slices.Concat(documents[object]("internal/dev/recordings/testdata/mutants/bases.yaml"), documents[object]("internal/dev/conformance/testdata/objects.yaml"))
	for _, base := range bases {
		c.add(base)
		c.alter(base, nil, base)
	}
	// The oldest releases have the versions and fields that are gone.
	releases := releaseNames()
	for _, release := range []string{releases[len(releases)-1], "1.29", releases[0]} {
		c.addFields(release, bases)
	}
	return c.entries
}

func (c *corpus) addFields(release string, bases []object) {
	var definitions map[string]*schema
	file := must(os.Open("samples/releases/" + release + "/schemas.json.gz"))
	defer file.Close()
	check(json.NewDecoder(must(gzip.NewReader(file))).Decode(&definitions))
	// A Pod goes first, so that it is the kind in which the types of every workload are entered.
	bases = append([]object{{"apiVersion": "v1", "kind": "Pod", "metadata": object{"name": "p"}, "spec": object{"containers": []any{object{"name": "c", "image": "i"}}}}}, bases...)
	entered, names := map[string]bool{}, slices.Sorted(maps.Keys(definitions))
	for _, base := range bases {
		for _, name := range names {
			for _, kind := range definitions[name].Kinds {
				if own := kindOf(base); kind.Kind == own.Kind && kind.Group == own.Group {
					version := mutate.Changed(base, []any{"apiVersion"}, protocol.GVK(kind).APIVersion()).(object)
					c.add(version)
					c.setEach(version, nil, &schema{Ref: name}, definitions, entered)
				}
			}
		}
	}
}

// probes are changes to a base object. Each maps paths, which start at At unless they begin with a slash, to values.
type probes struct {
	Base object
	At   string
	// Features are valid on some release, and each of their values is altered in turn. Cases are sent as they are.
	Features, Cases []object
}

func (c *corpus) addProbes(p probes) {
	for _, change := range slices.Concat(p.Features, p.Cases) {
		c.add(p.apply(change))
	}
	for _, change := range p.Features {
		for _, key := range slices.Sorted(maps.Keys(change)) {
			c.alter(p.apply(change), p.path(key), change[key])
		}
	}
}

func (p probes) apply(change object) object {
	probe := p.Base
	for _, key := range slices.Sorted(maps.Keys(change)) {
		to := change[key]
		if to == nil {
			to = mutate.Removed{}
		}
		probe = mutate.Changed(probe, p.path(key), to).(object)
	}
	return probe
}

func (p probes) path(key string) (path []any) {
	if !strings.HasPrefix(key, "/") {
		key = p.At + "." + key
	}
	for token := range strings.SplitSeq(strings.TrimLeft(key, "/."), ".") {
		if index, err := strconv.Atoi(token); err == nil {
			path = append(path, index)
		} else {
			path = append(path, token)
		}
	}
	return path
}

func documents[T any](path string) (all []T) {
	for text := range strings.SplitSeq(mutate.Keys().Replace(string(must(os.ReadFile(path)))), "\n---\n") {
		var document T
		check(yaml.UnmarshalStrict([]byte(text), &document))
		all = append(all, document)
	}
	return all
}

func releaseNames() (names []string) {
	check(json.Unmarshal(must(os.ReadFile("samples/releases/index.json")), &names))
	return names
}

// collections has the URL to which each of a release's kinds is posted.
func collections(release string) map[protocol.GVK]string {
	var dump dumpfile.Dump
	check(json.Unmarshal(must(os.ReadFile("samples/releases/"+release+"/discovery.json")), &dump))
	urls := map[protocol.GVK]string{}
	for _, list := range dump.Resources {
		for _, r := range list.APIResources {
			if kind := protocol.ParseGVK(list.GroupVersion, r.Kind); !strings.Contains(r.Name, "/") {
				urls[kind] = protocol.Resource{GVK: kind, Resource: r.Name, Namespaced: r.Namespaced}.URL("default")
			}
		}
	}
	return urls
}
