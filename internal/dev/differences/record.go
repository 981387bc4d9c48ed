package main

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"time"

	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/command/kubeclient"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// reply is a server's answer to a dry-run create, as it came.
type reply struct {
	Digest   string
	Code     int
	Warnings []string
	Body     json.RawMessage
}

// replies reads what a folder holds of one release, by the digest of the object.
func replies(folder, release string) map[string]reply {
	all := map[string]reply{}
	// A release that hasn't been recorded has no replies.
	data, _ := os.ReadFile(filepath.Join(folder, release+".jsonl"))
	for line := range bytes.Lines(data) {
		var r reply
		check(json.Unmarshal(line, &r))
		all[r.Digest] = r
	}
	return all
}

func record(kubeconfig, folder string) {
	config := must(kubeclient.Config(kubeconfig, ""))
	version := must(discovery.NewDiscoveryClientForConfigOrDie(config).ServerVersion())
	release, client := version.Major+"."+version.Minor, must(rest.HTTPClientFor(config))
	known, urls := replies(folder, release), collections(release)
	installCRD(client, config.Host, urls)
	check(os.MkdirAll(folder, 0o755))
	file := must(os.OpenFile(filepath.Join(folder, release+".jsonl"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644))
	asked := 0
	for _, e := range newCorpus() {
		if _, done := known[e.digest]; done || urls[e.kind] == "" {
			continue
		}
		response, err := client.Post(config.Host+urls[e.kind]+"?dryRun=All&fieldValidation=Strict", "application/json", bytes.NewReader(e.body))
		check(err)
		r := reply{Digest: e.digest, Code: response.StatusCode, Body: must(io.ReadAll(response.Body))}
		check(response.Body.Close())
		if !json.Valid(r.Body) {
			// The server panicked.
			r.Code, r.Body = http.StatusInternalServerError, json.RawMessage("{}")
		}
		warnings, _ := utilnet.ParseWarningHeaders(response.Header["Warning"])
		for _, warning := range warnings {
			r.Warnings = append(r.Warnings, warning.Text)
		}
		check(json.NewEncoder(file).Encode(r))
		asked++
	}
	check(file.Close())
	log.Printf("%s: asked about %d objects, and had %d answers already", version.GitVersion, asked, len(known))
}

// installCRD gives the server the kind of the custom probes, and adds its URL.
func installCRD(client *http.Client, host string, urls map[protocol.GVK]string) {
	const collection = "/apis/probe.example.com/v1/namespaces/default/probes"
	crd := must(yaml.YAMLToJSON(must(os.ReadFile("scheme/internal/cluster/emulation/testdata/crd.yaml"))))
	response, err := client.Post(host+"/apis/apiextensions.k8s.io/v1/customresourcedefinitions", "application/json", bytes.NewReader(crd))
	check(err)
	check(response.Body.Close())
	check(wait.PollUntilContextTimeout(context.Background(), time.Second/4, time.Minute, true, func(context.Context) (bool, error) {
		response, err := client.Get(host + collection)
		check(err)
		return response.StatusCode == http.StatusOK, response.Body.Close()
	}))
	urls[protocol.GVK{Group: "probe.example.com", Version: "v1", Kind: "Probed"}] = collection
}
