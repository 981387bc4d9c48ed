package conformance

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/protocol"
	"github.com/kindscope/kindscope/internal/recordings"
	"github.com/kindscope/kindscope/samples"
	"github.com/kindscope/kindscope/scheme"
	"github.com/kindscope/kindscope/scheme/rules"
)

type object = map[string]any

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func kindOf(o object) protocol.GVK {
	return protocol.ParseGVK(o["apiVersion"].(string), o["kind"].(string))
}

func parse(text string) (o object) {
	if err := yaml.Unmarshal([]byte(text), &o); err != nil {
		panic(err)
	}
	return o
}

func validObjects(t *testing.T) (objects []object) {
	public, private, _ := ed25519.GenerateKey(rand.Reader)
	request := must(x509.CreateCertificateRequest(rand.Reader, &x509.CertificateRequest{}, private))
	root := &x509.Certificate{IsCA: true, BasicConstraintsValid: true, NotAfter: time.Now().Add(time.Hour)}
	keys := strings.NewReplacer(
		"$STUB", base64.StdEncoding.EncodeToString(request),
		"$CSR", base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE REQUEST", Bytes: request})),
		"$ROOT", strconv.Quote(string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: must(x509.CreateCertificate(rand.Reader, root, root, public, private))}))),
	)
	for _, path := range []string{recordings.Path("mutants", "bases.yaml"), "testdata/objects.yaml", "testdata/crd.yaml"} {
		for text := range strings.SplitSeq(keys.Replace(string(recordings.Read(t, path))), "\n---\n") {
			objects = append(objects, parse(text))
		}
	}
	// The CRD is installed under its own name, so its copy needs another.
	crd := objects[len(objects)-1]
	crd["metadata"], crd["spec"].(object)["group"] = object{"name": "vouchers.copy.example.com"}, "copy.example.com"
	return objects
}

func newExplorer(t *testing.T, options scheme.Options) *scheme.Explorer {
	options.Samples = samples.FS
	explorer := scheme.New(options)
	if err := explorer.Load("crd.yaml", recordings.Read(t, "testdata/crd.yaml")); err != nil {
		t.Fatal(err)
	}
	return explorer
}

func judge(t *testing.T, explorer *scheme.Explorer, o object) (judged protocol.Object) {
	file := protocol.FileOf("object.json", must(json.MarshalIndent(o, "", " ")))
	must(protocol.Ask(explorer, protocol.Check{Attached: protocol.Attached{Files: []protocol.File{file}}, Depth: protocol.DryRun, Emit: func(findings protocol.Findings) {
		if len(findings.Objects) != 1 {
			t.Fatalf("no object came of %v: %v", o, findings.Problems)
		}
		judged = findings.Objects[0]
	}}))
	return judged
}

// answered are the kinds that can be created but aren't stored: their answer depends on the cluster alone.
var answered = []string{
	"Binding", "LocalSubjectAccessReview", "SelfSubjectAccessReview", "SelfSubjectRulesReview", "SubjectAccessReview", "SelfSubjectReview", "TokenReview",
}

func TestEveryCreatableKindIsCoveredOrHasAReason(t *testing.T) {
	explorer := newExplorer(t, scheme.Options{Rules: rules.New()})
	objects := validObjects(t)
	for _, resource := range must(protocol.Ask(explorer, protocol.Browse{Verb: "create"})).Resources {
		if slices.Contains(answered, resource.Kind) {
			judged := judge(t, explorer, object{"apiVersion": resource.APIVersion(), "kind": resource.Kind})
			if judged.CheckedBy != protocol.CheckedBySchema || !strings.Contains(judged.Basis, "never stored") {
				t.Errorf("%s gives no reason for lacking rules: %q", resource.GVK, judged.Basis)
			}
			continue
		}
		at := slices.IndexFunc(objects, func(o object) bool { return kindOf(o) == resource.GVK })
		if at < 0 {
			t.Errorf("%s has no valid object in testdata", resource.GVK)
		} else if judged := judge(t, explorer, objects[at]); judged.Verdict != protocol.Accepted || judged.CheckedBy != protocol.CheckedByRules {
			t.Errorf("%s is %s by %s: %s %v", resource.GVK, judged.Verdict, judged.CheckedBy, judged.Basis, judged.Problems)
		}
	}
}
