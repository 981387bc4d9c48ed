package plain

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"math/rand/v2"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/samples"
	"github.com/kindscope/kindscope/scheme"
	"github.com/kindscope/kindscope/scheme/descriptions"
)

const styleSheet = "v-1/style.css"

type object = map[string]any

func pagesOf(t *testing.T, sources ...any) (*Pages, protocol.Asker) {
	t.Helper()
	engine := scheme.New(scheme.Options{Samples: samples.FS, Descriptions: descriptions.New()})
	var use protocol.Use
	for i, source := range sources {
		data, _ := json.Marshal(source)
		name := fmt.Sprint(i, ".json")
		if _, err := protocol.Ask(engine, protocol.Load{ID: name, Name: name, Attached: protocol.Attached{Files: []protocol.File{protocol.FileOf(name, data)}}}); err != nil {
			t.Fatal(err)
		}
		use.Sources = append(use.Sources, name)
	}
	if _, err := protocol.Ask(engine, use); err != nil {
		t.Fatal(err)
	}
	pages, err := New(engine, styleSheet, "https://example.com/a&b/")
	if err != nil {
		t.Fatal(err)
	}
	return pages, engine
}

const kitePage = "kinds/toys.example.com/v1/Kite.html"

func kite(spec object) object {
	schema := object{"type": "object", "properties": object{"spec": spec}}
	return object{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": object{"name": "kites.toys.example.com"}, "spec": object{
		"group": "toys.example.com", "scope": "Namespaced", "names": object{"kind": "Kite", "plural": "kites"},
		"versions": []any{object{"name": "v1", "served": true, "storage": true, "schema": object{"openAPIV3Schema": schema}}},
	}}
}

var (
	ids   = regexp.MustCompile(` id="([^"]*)"`)
	links = regexp.MustCompile(` (?:href|src)="([^"]*)"`)
)

func captured(pattern *regexp.Regexp, page []byte) map[string]bool {
	found := map[string]bool{}
	for _, match := range pattern.FindAllSubmatch(page, -1) {
		found[string(match[1])] = true
	}
	return found
}

func gzippedSize(page []byte) int {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write(page)
	_ = writer.Close()
	return packed.Len()
}

func expectEveryAnchor(t *testing.T, engine protocol.Asker, kind protocol.GVK, anchors map[string]bool) {
	t.Helper()
	whole, err := protocol.Ask(engine, protocol.Explain{GVK: kind, Recursive: true})
	if err != nil {
		t.Fatal(err)
	}
	for queue := whole.Field.Fields; len(queue) > 0; queue = append(queue[1:], queue[0].Fields...) {
		if !anchors[queue[0].Path] {
			t.Fatalf("%s has no anchor for %s", kind, queue[0].Path)
		}
	}
}

func TestEveryPageIsWholeLightAndLinked(t *testing.T) {
	pages, engine := pagesOf(t)
	anchors, linked := map[string]map[string]bool{}, map[string]map[string]bool{}
	for _, name := range pages.Paths {
		page := pages.Page(name)
		anchors[name], linked[name] = captured(ids, page), captured(links, page)
		if size := gzippedSize(page); size > mostBytes || bytes.Contains(page, []byte("<script")) || bytes.Contains(page, []byte("<button")) {
			t.Errorf("%s weighs %d bytes, or needs a script", name, size)
		}
		if resource := pages.subjects[name].kind; resource.Kind != "" {
			expectEveryAnchor(t, engine, resource, anchors[name])
			if !linked[name]["../../../index.html#/browse/"+resource.Link()] || !linked[Index]["../"+name] {
				t.Errorf("%s doesn't lead into the app, or the index doesn't lead to it", name)
			}
		}
	}
	for name := range linked {
		for link := range linked[name] {
			to, err := url.Parse(link)
			if err != nil || to.IsAbs() {
				continue
			}
			target := name
			if to.Path != "" {
				target = path.Join(path.Dir(name), to.Path)
			}
			if !slices.Contains([]string{"index.html", "icon.svg", "notices.txt", styleSheet}, target) && (!pages.Has(target) || to.Fragment != "" && !anchors[target][to.Fragment]) {
				t.Errorf("%s links to %s, which isn't there", name, link)
			}
		}
	}
}

func TestAHugeSchemaKeepsEveryAnchor(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	fields := object{}
	for i := range 2500 {
		fields[fmt.Sprint("field", i)] = object{"type": "string", "description": fmt.Sprintf("Is %x. Then %x %x %x %x %x %x %x.",
			random.Uint32(), random.Uint64(), random.Uint64(), random.Uint64(), random.Uint64(), random.Uint64(), random.Uint64(), random.Uint64())}
	}
	pages, engine := pagesOf(t, kite(object{"type": "object", "properties": fields}))
	page := pages.Page(kitePage)
	if size := gzippedSize(page); size > mostBytes || !bytes.Contains(page, []byte("cut to one sentence")) {
		t.Errorf("the page weighs %d bytes, or doesn't say what it left out", size)
	}
	expectEveryAnchor(t, engine, pages.subjects[kitePage].kind, captured(ids, page))
}

func TestASourcesWordsStayText(t *testing.T) {
	const markup = `"><script>alert(1)</script>`
	odd := object{"kind": "APIResourceList", "apiVersion": "v1", "groupVersion": "odd.example.com/v1", "resources": []any{object{"name": "odds", "kind": "../../Odd"}}}
	pages, _ := pagesOf(t, odd, kite(object{"type": "object", "description": markup, "properties": object{markup: object{"type": "string", "enum": []string{markup}}}}))
	if page := pages.Page(kitePage); bytes.Contains(page, []byte("<script")) || !bytes.Contains(page, []byte("&lt;script&gt;")) {
		t.Errorf("the page is %s", page)
	}
	if !slices.Equal(pages.Paths, []string{Index, kitePage}) || len(pages.Skipped) != 1 {
		t.Errorf("pages %v, skipped %v", pages.Paths, pages.Skipped)
	}
}

func TestTheSitemapListsTheAppAndEveryPage(t *testing.T) {
	pages, _ := pagesOf(t)
	var sitemap struct {
		Locations []string `xml:"url>loc"`
	}
	if err := xml.Unmarshal(pages.Sitemap(), &sitemap); err != nil {
		t.Fatal(err)
	}
	const base = "https://example.com/a&b/"
	if got, want := strings.Join(sitemap.Locations, " "), base+" "+base+strings.Join(pages.Paths, " "+base); got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}
