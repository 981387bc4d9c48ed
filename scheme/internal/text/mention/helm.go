package mention

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"io"

	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

// maxReleaseBytes limits the unpacked size of a release. The server limits its packed size to 1 MiB.
const maxReleaseBytes = 64 << 20

// helmRelease reads the manifest in a Secret or ConfigMap that Helm stores a release in.
func (f *finder) helmRelease(kind string) {
	if kind != "Secret" && kind != "ConfigMap" || f.text(fieldpath.Path{"type"}) != "helm.sh/release.v1" && f.text(fieldpath.Path{"metadata", "labels", "owner"}) != "helm" {
		return
	}
	path := fieldpath.Path{"stringData", "release"}
	encoded := []byte(f.text(path))
	if len(encoded) == 0 {
		path = fieldpath.Path{"data", "release"}
		if encoded = []byte(f.text(path)); kind == "Secret" {
			// Invalid base64 is reported by the server's validation.
			encoded, _ = base64.StdEncoding.AppendDecode(nil, encoded)
		}
	}
	status, text, err := decodeRelease(encoded)
	if err != nil {
		f.found = append(f.found, Mention{Role: UnreadRelease, Path: path})
		return
	}
	// Helm upgrades from the deployed revision or, if there is none, from a failed one. The rest are history.
	role, isCurrent := map[string]Role{"deployed": DeployedRelease, "failed": FailedRelease}[status]
	if !isCurrent {
		return
	}
	for doc := range document.NewFile([]byte(text), maxReleaseBytes).Documents() {
		objects, _ := manifest.Read(doc.Parse(maxReleaseBytes))
		for _, object := range objects {
			f.add(role, path, object.GVK.APIVersion(), object.GVK.Kind)
		}
	}
}

func decodeRelease(encoded []byte) (status, text string, _ error) {
	data, err := base64.StdEncoding.AppendDecode(nil, encoded)
	if err != nil {
		return "", "", err
	}
	var reader io.Reader = bytes.NewReader(data)
	// Helm also reads releases that it stored before it compressed them.
	if unpacking, err := gzip.NewReader(bytes.NewReader(data)); err == nil {
		reader = io.LimitReader(unpacking, maxReleaseBytes)
	}
	var release struct {
		Info     struct{ Status string }
		Manifest string
	}
	if data, err = io.ReadAll(reader); err == nil {
		err = json.Unmarshal(data, &release)
	}
	return release.Info.Status, release.Manifest, err
}
