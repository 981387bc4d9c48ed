package rules_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/release"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/rules"
)

func TestARefusalIsWordedAsEachReleaseDid(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/recorded/wordings.txtar")
	if err != nil {
		t.Fatal(err)
	}
	asJSON := func(text string) []byte {
		encoded, err := yaml.YAMLToJSON([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		return encoded
	}
	handle, err := rules.New().Custom(asJSON(string(archive.Files[0].Data)), "v1")
	if err != nil {
		t.Fatal(err)
	}
	request := server.Request{Verbatim: true, Namespace: "default"}
	request.Resource = protocol.Resource{GVK: protocol.GVK{Group: "example.com", Version: "v1", Kind: "Word"}, Resource: "words", Namespaced: true}
	for i, fields := range slices.Collect(strings.Lines(string(archive.Files[1].Data))) {
		request.Object = asJSON("apiVersion: example.com/v1\nkind: Word\nmetadata: {name: a}\n" + fields)
		refusals := handle(request).Refusals
		for _, recorded := range archive.Files[2:] {
			at := slices.IndexFunc(refusals, func(r server.Refusal) bool { return release.Number(recorded.Name) <= r.Until })
			if want := strings.Split(string(recorded.Data), "\n")[i]; at < 0 || refusals[at].Text != want {
				t.Errorf("%s says\n%s\nand we have %+v", recorded.Name, want, refusals)
			}
		}
	}
}
