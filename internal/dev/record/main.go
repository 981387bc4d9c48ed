// Command record adds a release to samples/releases. It starts the kube-apiserver and etcd that
// are in a folder, and records what that default server serves.
//
//	go run ./internal/dev/record FOLDER
package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"

	"github.com/kindscope/kindscope/internal/command/kubeclient"
	"github.com/kindscope/kindscope/internal/dev/apiserver"
	"github.com/kindscope/kindscope/internal/model/dumpfile"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

const releases = "samples/releases"

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 || os.Args[1] == "" {
		log.Fatal("usage: go run ./internal/dev/record FOLDER")
	}
	if err := record(context.Background(), os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func record(ctx context.Context, programs string) error {
	running, err := apiserver.Start(ctx, programs)
	if err != nil {
		return err
	}
	defer running.Stop()
	config, err := kubeclient.Config(running.Kubeconfig, apiserver.Admin)
	if err != nil {
		return err
	}
	dump, err := kubeclient.Dump(ctx, config)
	if err != nil {
		return err
	}
	if len(dump.Missing) > 0 || len(dump.CRDs) > 0 {
		return fmt.Errorf("a release needs a whole server without CRDs; this has %d CRDs and lacks %q", len(dump.CRDs), dump.Missing)
	}
	server, err := version.ParseGeneric(dump.ServerVersion)
	if err != nil {
		return err
	}
	if dump.Warnings, err = deprecations(ctx, config, dump); err != nil {
		return err
	}
	schemas, err := structureOnly(dump.Definitions)
	if err != nil {
		return err
	}
	dump.Definitions = nil
	listing, err := json.Marshal(dump)
	if err != nil {
		return err
	}
	// A line for each resource makes a new recording reviewable.
	listing = append(bytes.ReplaceAll(listing, []byte(`{"name":`), []byte("\n"+`{"name":`)), '\n')

	folder := filepath.Join(releases, fmt.Sprintf("%d.%d", server.Major(), server.Minor()))
	log.Printf("%s: %d group versions, %d deprecated kinds", folder, len(dump.Resources), len(dump.Warnings))
	return errors.Join(
		os.MkdirAll(folder, 0o755),
		os.WriteFile(filepath.Join(folder, "discovery.json"), listing, 0o644),
		os.WriteFile(filepath.Join(folder, "schemas.json.gz"), schemas, 0o644),
		writeIndex(),
	)
}

// deprecations touches every resource once, since only a request shows its Warning header.
func deprecations(ctx context.Context, config *rest.Config, dump *dumpfile.Dump) (map[string]string, error) {
	client, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return nil, err
	}
	warnings := map[string]string{}
	for _, list := range dump.Resources {
		for _, entry := range list.APIResources {
			if strings.Contains(entry.Name, "/") {
				continue
			}
			resource := protocol.Resource{GVK: protocol.ParseGVK(list.GroupVersion, entry.Kind), Resource: entry.Name, Namespaced: entry.Namespaced}
			request := client.RESTClient().Get().Param("limit", "1")
			if !slices.Contains(entry.Verbs, "list") {
				request = client.RESTClient().Post().Param("dryRun", "All").SetHeader("Content-Type", "application/json").Body([]byte("{}"))
			}
			var status int
			result := request.AbsPath(resource.URL("default")).Do(ctx).StatusCode(&status)
			if status == 0 {
				return nil, result.Error()
			}
			for _, warning := range result.Warnings() {
				warnings[resource.String()] = warning.Text
			}
		}
	}
	return warnings, nil
}

// structureOnly gzips the definitions without their descriptions, which are Kubernetes' text.
func structureOnly(definitions map[string]json.RawMessage) ([]byte, error) {
	stripped := map[string]any{}
	for name, raw := range definitions {
		var definition any
		if err := json.Unmarshal(raw, &definition); err != nil {
			return nil, err
		}
		dropDescriptions(definition)
		stripped[name] = definition
	}
	var packed bytes.Buffer
	zipper, err := gzip.NewWriterLevel(&packed, gzip.BestCompression)
	if err != nil {
		return nil, err
	}
	err = errors.Join(json.NewEncoder(zipper).Encode(stripped), zipper.Close())
	return packed.Bytes(), err
}

func dropDescriptions(value any) {
	switch value := value.(type) {
	case map[string]any:
		// A field that is itself called "description" has a schema for its value, and stays.
		if _, isText := value["description"].(string); isText {
			delete(value, "description")
		}
		for _, child := range value {
			dropDescriptions(child)
		}
	case []any:
		for _, child := range value {
			dropDescriptions(child)
		}
	}
}

// writeIndex lists the releases, oldest first, since a browser can't read a folder.
func writeIndex() error {
	entries, err := os.ReadDir(releases)
	if err != nil {
		return err
	}
	var names []string
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	slices.SortFunc(names, func(a, b string) int {
		return int(version.MustParseGeneric(a).Minor()) - int(version.MustParseGeneric(b).Minor())
	})
	index, err := json.Marshal(names)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(releases, "index.json"), append(index, '\n'), 0o644)
}
