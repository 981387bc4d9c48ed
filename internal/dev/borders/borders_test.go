package borders

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

const module = "github.com/kindscope/kindscope/"

func TestImportsStayWithinTheirBorders(t *testing.T) {
	const (
		goApp      = "github.com/maxence-charriere/go-app"
		builders   = "helm.sh/ sigs.k8s.io/kustomize/api/"
		kubernetes = "k8s.io/kubernetes/ k8s.io/client-go/ k8s.io/apiserver/ k8s.io/api/ " + builders
	)
	for from, forbidden := range map[string]string{
		"internal/model/protocol": "k8s.io/ sigs.k8s.io/ " + goApp + " " + module + "scheme",
		"scheme/restmapper":       kubernetes + " " + module,
		"scheme":                  kubernetes + " " + goApp + " os/exec " + module + "scheme/rules " + module + "scheme/descriptions " + module + "samples",
		"scheme/rules":            builders,
		"scheme/builders":         "k8s.io/kubernetes/ " + module + "scheme/internal",
		"wasm/builders":           "k8s.io/kubernetes/ " + goApp + " " + module + "scheme/internal " + module + "samples",
		"wasm/page":               kubernetes + " github.com/yuin/ " + module + "samples",
		"app":                     "k8s.io/ sigs.k8s.io/ github.com/yuin/ " + module + "scheme " + module + "samples",
	} {
		list := exec.Command("go", "list", "-deps", module+from)
		list.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
		output, err := list.Output()
		if err != nil {
			t.Fatalf("%s: %v", from, err)
		}
		for imported := range strings.FieldsSeq(string(output)) {
			// The parser of `helm --set` is small, and needs nothing else of Helm.
			if imported == "helm.sh/helm/v4/pkg/strvals" {
				continue
			}
			for prefix := range strings.FieldsSeq(forbidden) {
				if (strings.HasPrefix(imported, prefix) || strings.HasPrefix(imported, module+"internal/command/") || strings.HasPrefix(imported, module+"internal/dev/")) && imported != module+from {
					t.Errorf("%s depends on %s", from, imported)
				}
			}
		}
	}
}
