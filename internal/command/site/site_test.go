package site

import (
	"bytes"
	"errors"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

var assets = fstest.MapFS{
	"index.html":    {Data: []byte(`<title>Kindscope</title><script src="$FOLDER/main.js"></script><script>$SITE</script>`)},
	"sw.js":         {Data: []byte("serve()")},
	"main.js":       {Data: []byte("run()")},
	"style.css":     {},
	"manifest.json": {Data: []byte("{}")},
}

func build(t *testing.T, options Options) (site Site, folder string) {
	t.Helper()
	site, err := New(assets, options)
	if err != nil {
		t.Fatal(err)
	}
	return site, string(regexp.MustCompile(`v-[0-9a-f]+`).Find(site[indexFile]))
}

func withSource(name, content string) Options {
	return Options{Sources: []Source{{Name: name, Files: []protocol.File{protocol.FileOf(name, []byte(content))}}}}
}

func TestWithoutThePage(t *testing.T) {
	if _, err := New(fstest.MapFS{".gitkeep": {}}, Options{}); !errors.Is(err, ErrNotBuilt) {
		t.Errorf("got %v", err)
	}
}

func TestTheFolderFollowsTheContent(t *testing.T) {
	folders := map[string]bool{}
	for _, options := range []Options{{}, {}, {Release: "1.30"}, withSource("a", "1"), withSource("a", "2"), withSource("b", "2")} {
		_, folder := build(t, options)
		folders[folder] = true
	}
	if len(folders) != 5 {
		t.Errorf("%d folders for 5 different sites", len(folders))
	}
}

func TestTheServiceWorkerListsEveryFile(t *testing.T) {
	site, _ := build(t, withSource("a", "1"))
	for name := range site {
		if name != indexFile && name != serviceWorker && !bytes.Contains(site[serviceWorker], []byte(`"`+name+`"`)) {
			t.Errorf("%s wouldn't be there offline", name)
		}
	}
}

func TestASourcesNameStaysText(t *testing.T) {
	site, _ := build(t, withSource("</script><b>", ""))
	if bytes.Contains(site[indexFile], []byte("<b>")) {
		t.Errorf("index.html = %s", site[indexFile])
	}
}

func TestATeachersLessonReplacesItsNamesake(t *testing.T) {
	lessons, err := readLessons(Options{Lessons: fstest.MapFS{
		"discovery.md": {Data: []byte("# Ours\n\nShort.\n")},
		"extra.md":     {Data: []byte("# Extra\n\nShort.\n")},
	}})
	if err != nil || lessons[3].Title != "Ours" || lessons[len(lessons)-1].Title != "Extra" {
		t.Errorf("got %d lessons, %v", len(lessons), err)
	}
}

func TestServe(t *testing.T) {
	site, folder := build(t, Options{})
	for path, want := range map[string]int{"/": http.StatusOK, "/" + folder + "/main.js": http.StatusOK, "/main.js": http.StatusNotFound} {
		reply := httptest.NewRecorder()
		site.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, path, nil))
		immutable := strings.Contains(reply.Header().Get("Cache-Control"), "immutable")
		if reply.Code != want || immutable != strings.Contains(path, folder) {
			t.Errorf("%s: %d, %v", path, reply.Code, reply.Header())
		}
	}
}
