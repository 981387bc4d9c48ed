// Package remotetest is a Helm repository, an OCI registry and a web server on loopback, for tests of downloads.
package remotetest

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
)

// The media types of a chart's layer and of a Flux artifact's.
const (
	ChartLayer = "application/vnd.cncf.helm.chart.content.v1.tar+gzip"
	FluxLayer  = "application/vnd.cncf.flux.content.v1.tar+gzip"
)

const manifestType = "application/vnd.oci.image.manifest.v1+json"

// Server has its Helm repository at /charts.
type Server struct {
	*httptest.Server
	Host string

	mutex    sync.Mutex
	files    map[string][]byte
	charts   map[string][]map[string]any
	tags     map[string][]string
	password string
	requests []*http.Request
}

// Start returns a server that the caller closes.
func Start() *Server {
	s := &Server{files: map[string][]byte{"/v2/": nil}, charts: map[string][]map[string]any{}, tags: map[string][]string{}}
	s.Server = httptest.NewServer(http.HandlerFunc(s.serve))
	s.Host = s.Listener.Addr().String()
	return s
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.requests = append(s.requests, r)
	content, isThere := s.files[r.URL.Path]
	switch _, password, _ := r.BasicAuth(); {
	case s.password != "" && password != s.password:
		w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
		w.WriteHeader(http.StatusUnauthorized)
	case !isThere:
		http.NotFound(w, r)
	case bytes.HasPrefix(content, []byte("redirect ")):
		http.Redirect(w, r, strings.TrimPrefix(string(content), "redirect "), http.StatusFound)
	default:
		if strings.Contains(r.URL.Path, "/manifests/") {
			w.Header().Set("Content-Type", manifestType)
			w.Header().Set("Docker-Content-Digest", Digest(content))
		}
		w.Header().Set("Content-Length", fmt.Sprint(len(content)))
		_, _ = w.Write(content)
	}
}

// Put serves some content at a path. The content "redirect URL" redirects.
func (s *Server) Put(path string, content []byte) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.files[path] = content
}

// Require has every request need a password.
func (s *Server) Require(password string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.password = password
}

// Requests are all so far.
func (s *Server) Requests() []*http.Request {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.requests)
}

// AddChart lists an archive in the index, under a relative URL.
func (s *Server) AddChart(name, version string, archive []byte) {
	file := name + "-" + version + ".tgz"
	s.charts[name] = append(s.charts[name], map[string]any{"apiVersion": "v2", "name": name, "version": version, "urls": []string{file}, "digest": strings.TrimPrefix(Digest(archive), "sha256:")})
	s.Put("/charts/"+file, archive)
	s.Put("/charts/index.yaml", encode(map[string]any{"apiVersion": "v1", "entries": s.charts}))
}

// Layer is one of an artifact.
type Layer struct {
	MediaType string
	Content   []byte
}

// Push adds an artifact to the registry, and returns its digest.
func (s *Server) Push(name, tag string, layers ...Layer) string {
	describe := func(layer Layer) any {
		s.Put("/v2/"+name+"/blobs/"+Digest(layer.Content), layer.Content)
		return map[string]any{"mediaType": layer.MediaType, "digest": Digest(layer.Content), "size": len(layer.Content)}
	}
	var described []any
	for _, layer := range layers {
		described = append(described, describe(layer))
	}
	config := describe(Layer{"application/vnd.cncf.helm.config.v1+json", []byte("{}")})
	manifest := encode(map[string]any{"schemaVersion": 2, "mediaType": manifestType, "config": config, "layers": described})
	s.tags[name] = append(s.tags[name], tag)
	s.Put("/v2/"+name+"/manifests/"+tag, manifest)
	s.Put("/v2/"+name+"/manifests/"+Digest(manifest), manifest)
	s.Put("/v2/"+name+"/tags/list", encode(map[string]any{"tags": s.tags[name]}))
	return Digest(manifest)
}

// Digest is that of a registry.
func Digest(content []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(content)) }

// Archive is a compressed tar file. A text that starts with "-> " makes a link.
func Archive(files map[string]string) []byte {
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipped)
	// Writing to memory can't fail.
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if target, isLink := strings.CutPrefix(files[name], "-> "); isLink {
			_ = archive.WriteHeader(&tar.Header{Name: name, Typeflag: tar.TypeSymlink, Linkname: target})
		} else {
			_ = archive.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(files[name]))})
			_, _ = archive.Write([]byte(files[name]))
		}
	}
	_, _ = archive.Close(), zipped.Close()
	return packed.Bytes()
}

// encode is for plain data, which always encodes.
func encode(value any) []byte {
	encoded, _ := json.Marshal(value)
	return encoded
}
