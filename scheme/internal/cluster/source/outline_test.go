package source

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

const kites = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: kites.example.com}
spec:
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        description: |
          served: false

# served: false
        type: object
    served: true
    storage: true
  - name: v2
    served: true
    schema:
      openAPIV3Schema:
        type: object
  group: example.com
  names: {kind: Kite, plural: kites}
  scope: Cluster
`

func TestASourceIsTheSameWhenItIsReadAgain(t *testing.T) {
	for name, text := range map[string]string{
		"plain":    kites,
		"CRLF":     strings.ReplaceAll(kites, "\n", "\r\n"),
		"anchor":   strings.NewReplacer("        type: object\n    served", "        title: &scope Cluster\n    served", "scope: Cluster", "scope: *scope").Replace(kites),
		"unindent": strings.Replace(kites, "        type: object\n  group", "        title: \"a\n  b\"\n  group", 1),
	} {
		var read []string
		for _, again := range []bool{false, true} {
			source, err := Read([]protocol.File{protocol.FileOf(name, []byte(text))}, Options{Again: again, MaxDocumentBytes: 1 << 20})
			if err != nil || len(source.CRDs) != 1 || len(source.CRDs[0].Versions) != 2 {
				t.Fatalf("%s, again %t: %+v, %v", name, again, source, err)
			}
			crd := source.CRDs[0]
			read = append(read, fmt.Sprint(crd.Name(), crd.Namespaced, crd.Discovery(crd.Versions[0]), crd.Versions[0].Served, string(crd.Raw())))
		}
		if read[0] != read[1] {
			t.Errorf("%s:\n%s\n%s", name, read[0], read[1])
		}
	}
}
