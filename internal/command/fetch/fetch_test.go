package fetch

import (
	"archive/tar"
	"bytes"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/kindscope/kindscope/internal/dev/remotetest"
	"github.com/kindscope/kindscope/internal/model/remote"
)

// start gives a test a server, and a home folder without the machine's cache or credentials.
func start(t *testing.T) *remotetest.Server {
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "LocalAppData", "DOCKER_CONFIG"} {
		t.Setenv(name, home)
	}
	t.Setenv("HELM_REPOSITORY_CONFIG", filepath.Join(home, "repositories.yaml"))
	t.Setenv("HELM_REGISTRY_CONFIG", filepath.Join(home, "registry.json"))
	t.Setenv("GITHUB_TOKEN", "")
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	server := remotetest.Start()
	t.Cleanup(server.Close)
	return server
}

func write(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func fetchAll(t *testing.T, sources ...remote.Source) (outcomes []Outcome) {
	fetcher := New()
	fetcher.FirstPause = time.Millisecond
	fetcher.Fetch(t.Context(), sources, func(outcome Outcome) { outcomes = append(outcomes, outcome) })
	return outcomes
}

func read(source remote.Source, name string) (string, error) {
	folder, inner, isFetched := Find(source)
	if !isFetched {
		return "", fs.ErrNotExist
	}
	content, err := os.ReadFile(filepath.Join(folder, inner, name))
	return string(content), err
}

// expect fetches a source, whose file `mark` must then have a text.
func expect(t *testing.T, source remote.Source, status Status, mark string) {
	t.Helper()
	outcome := fetchAll(t, source)[0]
	if got, err := read(source, "mark"); outcome.Status != status || got != mark {
		t.Errorf("%s: want %s with %q, got %+v with %q, %v", source, status, mark, outcome, got, err)
	}
}

func expectFailure(t *testing.T, source remote.Source, part string) {
	t.Helper()
	outcome := fetchAll(t, source)[0]
	if _, _, isFetched := Find(source); isFetched || outcome.Status != Failed || !strings.Contains(outcome.Error, part) {
		t.Errorf("%s: want a failure with %q, got %+v", source, part, outcome)
	}
	if left, _ := filepath.Glob(filepath.Join(Folder(), "partial", "*")); len(left) > 0 {
		t.Errorf("%s leaves %v", source, left)
	}
}

func chart(mark string) []byte {
	return remotetest.Archive(map[string]string{"shop/Chart.yaml": "name: shop", "shop/mark": mark})
}

func chartAt(url, versions string) remote.Source {
	return remote.Source{Kind: remote.Chart, URL: url + "/charts", Name: "shop", Versions: versions}
}

func TestChartVersions(t *testing.T) {
	server := start(t)
	for _, version := range []string{"1.2.0", "1.10.0", "v2.0.0", "3.0.0-rc.1"} {
		server.AddChart("shop", version, chart(version))
	}
	for versions, want := range map[string]string{"": "v2.0.0", "1.x": "1.10.0", "~1.2": "1.2.0", "2.0.0": "v2.0.0", ">=3.0.0-0": "3.0.0-rc.1", "1.2.0": "1.2.0"} {
		expect(t, chartAt(server.URL, versions), Downloaded, want)
	}
	expectFailure(t, chartAt(server.URL, "4.x"), "no version matches `4.x`; the newest is 3.0.0-rc.1")
	expectFailure(t, chartAt(server.URL, "latest"), "neither a version nor a range")
	expectFailure(t, remote.Source{Kind: remote.Chart, URL: server.URL + "/charts", Name: "till"}, "no chart `till`")

	server.AddChart("shop", "1.11.0", chart("1.11.0"))
	expect(t, chartAt(server.URL, "1.x"), Updated, "1.11.0")
	expect(t, chartAt(server.URL, "1.x"), Unchanged, "1.11.0")
	server.Close()
	expect(t, chartAt(server.URL, "1.2.0"), Pinned, "1.2.0")
	expect(t, chartAt(server.URL, "1.x"), Failed, "1.11.0")
}

func TestAnIndexIsDownloadedOnce(t *testing.T) {
	server := start(t)
	server.AddChart("shop", "1.0.0", chart("a"))
	fetchAll(t, chartAt(server.URL, "1.x"), chartAt(server.URL, "1.0.x"), chartAt(server.URL, ""))
	if requests := server.Requests(); len(requests) != 4 {
		t.Errorf("an index and three archives took %d requests", len(requests))
	}
}

func TestIndexes(t *testing.T) {
	server := start(t)
	server.Put("/elsewhere/shop.tgz", chart("web"))
	server.Push("shop", "1.0.0", remotetest.Layer{MediaType: remotetest.ChartLayer, Content: chart("registry")})
	entry := func(rest string) {
		server.Put("/charts/index.yaml", []byte("apiVersion: v1\nentries:\n  shop:\n  - version: 1.0.0\n    "+rest))
	}
	for rest, want := range map[string]string{
		"urls: [../elsewhere/shop.tgz]\n    digest: abc": "but the index says sha256:abc",
		"urls: []": "gives no URL", "urls: [file:///shop.tgz]": "isn't a web address", "urls: [index.yaml]": "isn't a complete tar archive",
		"urls: {": "isn't the index of a Helm repository",
	} {
		entry(rest)
		expectFailure(t, chartAt(server.URL, ""), want)
	}
	entry("urls: [../elsewhere/shop.tgz]")
	expect(t, chartAt(server.URL, ""), Downloaded, "web")
	entry("urls: ['oci://" + server.Host + "/shop:1.0.0']")
	expect(t, chartAt(server.URL, ""), Updated, "registry")
}

func TestCredentialsStayAtTheirServer(t *testing.T) {
	server, other := start(t), remotetest.Start()
	defer other.Close()
	server.Require("sesame")
	other.Put("/shop.tgz", chart("a"))
	server.Put("/charts/moved.tgz", []byte("redirect "+other.URL+"/shop.tgz"))
	server.Put("/charts/index.yaml", fmt.Appendf(nil, "entries: {shop: [{version: 1.0.0, urls: ['%s/shop.tgz']}, {version: 2.0.0, urls: [moved.tgz]}]}", other.URL))
	expectFailure(t, chartAt(server.URL, "1.0.0"), "401")
	outcomes := fetchAll(t, chartAt("http://me:sesame@"+server.Host, "1.x"), chartAt("http://me:sesame-not@"+server.Host, "9"), chartAt("http://me:sesame/1@"+server.Host, "8"))
	if outcomes[0].Status != Downloaded || strings.Contains(fmt.Sprint(outcomes), "sesame") {
		t.Errorf("got %+v", outcomes)
	}
	records, _ := filepath.Glob(filepath.Join(Folder(), "*", recordFile))
	if stored, err := os.ReadFile(records[0]); err != nil || bytes.Contains(stored, []byte("sesame")) {
		t.Errorf("the record is %s, %v", stored, err)
	}
	write(t, os.Getenv("HELM_REPOSITORY_CONFIG"), "repositories: [{url: '"+server.URL+"/charts/', username: me, password: sesame, pass_credentials_all: true}]")
	expect(t, chartAt(server.URL, "1.0.0"), Downloaded, "a")
	expect(t, chartAt(server.URL, "2.0.0"), Downloaded, "a")
	for _, request := range other.Requests() {
		if header := request.Header.Get("Authorization"); header != "" {
			t.Errorf("the other server got %s", header)
		}
	}
}

func TestHelmsCertificateAuthority(t *testing.T) {
	plain := start(t)
	plain.AddChart("shop", "1.0.0", chart("a"))
	plain.Put("/charts/shop-2.0.0.tgz", []byte("redirect "+plain.URL+"/charts/shop-1.0.0.tgz"))
	secure := httptest.NewTLSServer(plain.Config.Handler)
	defer secure.Close()
	expectFailure(t, chartAt(secure.URL, "1.0.0"), "certificate")
	authority := filepath.Join(t.TempDir(), "ca.pem")
	write(t, authority, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw})))
	write(t, os.Getenv("HELM_REPOSITORY_CONFIG"), fmt.Sprintf("repositories: [{url: '%s/charts', caFile: '%s'}]", secure.URL, authority))
	expect(t, chartAt(secure.URL, "1.0.0"), Downloaded, "a")
	plain.Put("/charts/index.yaml", []byte("entries: {shop: [{version: 2.0.0, urls: [shop-2.0.0.tgz]}]}"))
	expectFailure(t, chartAt(secure.URL, "2.0.0"), "redirects from HTTPS to plain HTTP")
}

func TestRegistry(t *testing.T) {
	server := start(t)
	artifact := func(mark string) remotetest.Layer {
		return remotetest.Layer{MediaType: remotetest.FluxLayer, Content: remotetest.Archive(map[string]string{"mark": mark})}
	}
	packaged := func(mark string) remotetest.Layer {
		return remotetest.Layer{MediaType: remotetest.ChartLayer, Content: chart(mark)}
	}
	first := server.Push("a/shop", "1.0.0", packaged("first"))
	server.Push("a/shop", "1.1.0_build.1", artifact("beside"), packaged("built"))
	server.Push("a/shop", "v2.0.0", packaged("second"))
	server.Push("a/shop", "latest", artifact("latest"))
	at := func(source remote.Source) remote.Source {
		source.Kind, source.URL = remote.OCI, "oci://"+server.Host+"/a/shop"
		return source
	}
	for source, want := range map[remote.Source]string{
		{}: "latest", {Revision: "1.0.0", IsPlainHTTP: true}: "first", {Versions: "1.x"}: "built", {Versions: "1.1.0+build.1"}: "built", {Versions: "2.0.0"}: "second",
		{Digest: first, Versions: "2.0.0"}: "first", {Versions: "1.x", MediaType: remotetest.FluxLayer}: "beside",
	} {
		expect(t, at(source), Downloaded, want)
	}
	server.Push("a/shop", "latest", artifact("later"))
	expect(t, at(remote.Source{}), Updated, "later")
	expect(t, at(remote.Source{Digest: first, Versions: "2.0.0"}), Pinned, "first")

	expectFailure(t, at(remote.Source{Revision: "gone"}), "has no `gone`")
	expectFailure(t, at(remote.Source{MediaType: "text/plain"}), "no layer of the type `text/plain`")
	expectFailure(t, remote.Source{Kind: remote.OCI, URL: "oci://" + server.Host}, "isn't oci://HOST/NAME")
	server.Put("/v2/a/shop/manifests/"+first, []byte(`{"layers": []}`))
	expectFailure(t, at(remote.Source{Digest: first}), "digest mismatch")
	damaged := chart("first")
	damaged[len(damaged)-1]++
	server.Put("/v2/a/shop/blobs/"+remotetest.Digest(chart("first")), damaged)
	expectFailure(t, at(remote.Source{Revision: "1.0.0"}), "mismatched digest")

	server.Require("sesame")
	expectFailure(t, at(remote.Source{Versions: "2.x"}), "asks for a password")
	login := fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, server.Host, base64.StdEncoding.EncodeToString([]byte("me:sesame")))
	for i, file := range []string{os.Getenv("HELM_REGISTRY_CONFIG"), filepath.Join(os.Getenv("DOCKER_CONFIG"), "config.json")} {
		write(t, file, login)
		expect(t, at(remote.Source{Versions: fmt.Sprintf(">=2.0.0 <%d", 3+i)}), Downloaded, "second")
		write(t, file, "{}")
	}
}

func TestArchivesStayInTheirFolder(t *testing.T) {
	server := start(t)
	server.AddChart("shop", "1.0.0", remotetest.Archive(map[string]string{"shop/../../../mark": "a"}))
	expectFailure(t, chartAt(server.URL, "1.0.0"), "doesn't stay inside its folder")
	server.AddChart("shop", "2.0.0", remotetest.Archive(map[string]string{"/mark": "a"}))
	expectFailure(t, chartAt(server.URL, "2.0.0"), "doesn't stay inside its folder")

	var huge bytes.Buffer
	if err := tar.NewWriter(&huge).WriteHeader(&tar.Header{Name: "a", Size: maxTreeBytes + 1}); err != nil {
		t.Fatal(err)
	}
	server.AddChart("shop", "3.0.0", huge.Bytes())
	expectFailure(t, chartAt(server.URL, "3.0.0"), "limit of 1024 MB")

	server.AddChart("shop", "4.0.0", remotetest.Archive(map[string]string{
		"real": "a", "mark": "-> real", "here": "-> .",
		"up": "-> ../" + recordFile, "round": "-> here/../" + recordFile, "absolute": "-> " + t.TempDir(), "dangling": "-> absent",
	}))
	expect(t, chartAt(server.URL, "4.0.0"), Downloaded, "a")
	folder, _, _ := Find(chartAt(server.URL, "4.0.0"))
	if entries, _ := os.ReadDir(folder); fmt.Sprint(entries) != "[L here L mark - real]" {
		t.Errorf("the copy has %v", entries)
	}
}

// repository has the commits of some marks, each tagged with it.
func repository(t *testing.T, marks ...string) (folder string, git func(...string) string) {
	folder = filepath.Join(t.TempDir(), "team", "shop")
	git = func(arguments ...string) string {
		output, err := exec.Command("git", append([]string{"-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.com"}, arguments...)...).CombinedOutput()
		if err != nil {
			t.Fatalf("git %v: %s", arguments, output)
		}
		return strings.TrimSpace(string(output))
	}
	if err := os.MkdirAll(filepath.Join(folder, "base"), 0o755); err != nil {
		t.Fatal(err)
	}
	git("init", "--initial-branch=main")
	for _, mark := range marks {
		write(t, filepath.Join(folder, "mark"), mark)
		write(t, filepath.Join(folder, "base", "mark"), "base of "+mark)
		git("add", "--all")
		git("commit", "--message", mark)
		git("tag", "--annotate", "--message", mark, mark)
	}
	return folder, git
}

func TestGit(t *testing.T) {
	start(t)
	folder, git := repository(t, "v1.0.0", "v1.1.0", "v2.0.0")
	at := func(revision, versions string) remote.Source {
		return remote.Source{Kind: remote.Git, URL: "file://" + filepath.ToSlash(folder), Revision: revision, Versions: versions}
	}
	first := git("rev-parse", "v1.0.0^{commit}")
	git("update-ref", "refs/pull/1/head", first)
	for revision, want := range map[string]string{"": "v2.0.0", "main": "v2.0.0", "v1.1.0": "v1.1.0", first: "v1.0.0", first[:8]: "v1.0.0", "refs/pull/1/head": "v1.0.0"} {
		expect(t, at(revision, ""), Downloaded, want)
	}
	expect(t, at("", "1.x"), Downloaded, "v1.1.0")
	expect(t, at("main", ""), Unchanged, "v2.0.0")
	git("reset", "--hard", "v1.1.0")
	expect(t, at("main", ""), Updated, "v1.1.0")
	expect(t, at("v1.1.0", ""), Pinned, "v1.1.0")
	expect(t, at(first[:8], ""), Pinned, "v1.0.0")
	expectFailure(t, at("absent", ""), "couldn't find remote ref absent")
	expectFailure(t, at("--upload-pack=true", ""), "isn't the name of a tag")
}

func TestGitAddresses(t *testing.T) {
	for _, url := range []string{"https://example.com/a/b.git", "http://me:pw@127.0.0.1:80/a", "ssh://git@example.com:22/a", "git@example.com:a/b", "example.com:/a", "http://[::1]:1/a", "file:///a"} {
		if err := checkGitAddress(url); err != nil {
			t.Errorf("%s: %v", url, err)
		}
	}
	for _, url := range []string{"", "ext::true", "helper://a/b", "-a:b", "ssh://-a/b", "ssh://-a@b/c", "git@-a:b", "../a", "/a", "https://example.com/a\nb"} {
		if checkGitAddress(url) == nil {
			t.Errorf("%q passes", url)
		}
	}
}

func TestAWebAddressThatIsARepository(t *testing.T) {
	start(t)
	folder, git := repository(t, "v1.0.0")
	git("update-server-info")
	server := httptest.NewServer(http.StripPrefix("/team/shop", http.FileServer(http.Dir(filepath.Join(folder, ".git")))))
	defer server.Close()
	expect(t, remote.Source{Kind: remote.File, URL: server.URL + "/team/shop/base?ref=v1.0.0"}, Downloaded, "base of v1.0.0")
	expectFailure(t, remote.Source{Kind: remote.File, URL: server.URL + "/team/till"}, "nor is it a Git repository")
}
