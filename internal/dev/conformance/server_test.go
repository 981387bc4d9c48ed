package conformance

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"

	"github.com/kindscope/kindscope/internal/command/kubeclient"
	"github.com/kindscope/kindscope/internal/dev/recordings"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme"
	"github.com/kindscope/kindscope/scheme/rules"
)

type reply struct {
	code     int
	body     []byte
	status   metav1.Status
	warnings []string
}

type server struct {
	client   rest.Interface
	explorer *scheme.Explorer
}

func connect(t *testing.T) server {
	kubeconfig := os.Getenv("CONFORMANCE_KUBECONFIG")
	if kubeconfig == "" {
		t.Skip("set CONFORMANCE_KUBECONFIG to the kubeconfig of a throw-away API server")
	}
	config := must(kubeclient.Config(kubeconfig, ""))
	config.QPS = -1
	s := server{must(discovery.NewDiscoveryClientForConfig(config)).RESTClient(), newExplorer(t, scheme.Options{Rules: rules.New()})}
	if version := must(discovery.NewDiscoveryClientForConfigOrDie(config).ServerVersion()); !strings.HasPrefix(version.GitVersion, "v"+rules.New().Release()+".") {
		t.Fatalf("the server is %s, and the rules are those of %s", version.GitVersion, rules.New().Release())
	}
	return s
}

func (s server) collection(o object) string {
	return must(protocol.Ask(s.explorer, protocol.Kind{GVK: kindOf(o)})).Resource.URL("default")
}

func (s server) post(t *testing.T, o object, dryRun bool) reply {
	return send(t, s.client.Post().AbsPath(s.collection(o)).SetHeader("Content-Type", "application/json"), o, dryRun)
}

func send(t *testing.T, request *rest.Request, o object, dryRun bool) (r reply) {
	request = request.Param("fieldValidation", "Strict")
	if dryRun {
		request = request.Param("dryRun", "All")
	}
	result := request.Body(must(json.Marshal(o))).MaxRetries(0).Do(t.Context()).StatusCode(&r.code)
	if r.body, _ = result.Raw(); r.code == 0 {
		t.Fatal(result.Error())
	}
	if r.code == http.StatusOK {
		r.code = http.StatusCreated
	} else if r.code != http.StatusCreated {
		_ = json.Unmarshal(r.body, &r.status)
	}
	for _, warning := range result.Warnings() {
		r.warnings = append(r.warnings, warning.Text)
	}
	return r
}

func (s server) installCRD(t *testing.T) {
	crd := parse(string(recordings.Read(t, "testdata/crd.yaml")))
	if r := s.post(t, crd, false); r.code != http.StatusCreated && r.code != http.StatusConflict {
		t.Fatal(r.status.Message)
	}
	for range 100 {
		if s.client.Get().AbsPath("/apis/conformance.example.com/v1/vouchers").Do(t.Context()).Error() == nil {
			return
		}
		time.Sleep(100 * time.Millisecond)
	}
	t.Fatal("the CRD wasn't established")
}

// aboutTheCluster are the refusals that docs/verdicts.md lists as beyond a manifest.
var aboutTheCluster = []string{"failed to allocate", "not configured on this cluster", "not configured for dual-stack", "already exists"}

// beyondSchemas are the decoding errors that a published schema can't foresee.
var beyondSchemas = []string{"JSONSchemaProps", "JSON schema expected", "null: must be a string"}

func mentions(text string, phrases []string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

func disagreement(checked, bySchema protocol.Object, r reply) string {
	accepted := r.code == http.StatusCreated
	var fields, originals []string
	for _, problem := range checked.Problems {
		if originals = append(originals, problem.Original); problem.Severity == diag.Error {
			fields = append(fields, problem.Field)
		}
	}
	switch {
	case accepted != (checked.Verdict == protocol.Accepted):
		return fmt.Sprintf("we say %s %v, the server %d %s", checked.Verdict, checked.Problems, r.code, r.status.Message)
	// A schema doesn't say which fields a feature gate drops unread.
	case accepted && bySchema.Verdict != protocol.Accepted && !strings.Contains(fmt.Sprint(checked.Problems), "feature gate"):
		return fmt.Sprintf("the schema alone rejects what the server accepts: %v", bySchema.Problems)
	case accepted:
		for _, warning := range r.warnings {
			// The field manager's warnings, and the wording of this one, aren't the strategy's.
			if !slices.Contains(originals, warning) && !strings.Contains(warning, "managedFields") && !strings.Contains(warning, "duplicate entries") {
				return "we lack the warning " + warning
			}
		}
		return strings.Join(recordings.StoredDifference(checked.Stored, r.body), "; ")
	case r.code == http.StatusBadRequest && bySchema.Verdict != protocol.Rejected && !mentions(r.status.Message, beyondSchemas):
		return "the schema alone misses " + r.status.Message
	case !slices.ContainsFunc(fields, func(field string) bool { return field != "" }):
		return "we name no field for " + r.status.Message
	case r.status.Details != nil:
		for _, cause := range r.status.Details.Causes {
			if cause.Field != "" && cause.Field != "<nil>" && !slices.Contains(fields, cause.Field) {
				return fmt.Sprintf("we name %q, the server %q: %s", fields, cause.Field, cause.Message)
			}
		}
	}
	return ""
}

func TestMutantsGetTheServersVerdict(t *testing.T) {
	s, schemaOnly := connect(t), newExplorer(t, scheme.Options{})
	s.installCRD(t)
	entered := map[string]bool{}
	compared, rejected, skipped := 0, 0, 0
	for _, base := range validObjects(t) {
		kind := kindOf(base)
		if r := s.post(t, base, true); r.code != http.StatusCreated {
			t.Errorf("%s isn't valid to begin with: %s", kind, r.status.Message)
			continue
		}
		fields := must(protocol.Ask(schemaOnly, protocol.Explain{GVK: kind, Recursive: true})).Field.Fields
		for _, m := range slices.Concat([]mutant{{"nothing", base}}, alterations(base), additions(base, nil, fields, entered)) {
			r := s.post(t, m.object, true)
			if mentions(r.status.Message, aboutTheCluster) {
				skipped++
				continue
			}
			if compared++; r.code != http.StatusCreated {
				rejected++
			}
			if why := disagreement(check(t, s.explorer, m.object), check(t, schemaOnly, m.object), r); why != "" {
				t.Errorf("%s, %s: %.600s", kind, m.change, why)
			}
		}
	}
	t.Logf("compared %d objects, of which the server rejected %d; left out %d answers about the cluster", compared, rejected, skipped)
}

func TestStartersAndConversionsPassTheServer(t *testing.T) {
	s := connect(t)
	for _, resource := range must(protocol.Ask(s.explorer, protocol.Browse{Verb: "update"})).Resources {
		starter := parse(must(protocol.Ask(s.explorer, protocol.Starter{GVK: resource.GVK})))
		if r := s.post(t, starter, true); check(t, s.explorer, starter).Verdict == protocol.Accepted && r.code != http.StatusCreated && resource.Kind != "Voucher" {
			t.Errorf("the starter of %s: %s", resource.GVK, r.status.Message)
		}
	}
	old := protocol.FileOf("old.yaml", recordings.Read(t, "testdata/old.yaml"))
	for _, converted := range must(protocol.Ask(s.explorer, protocol.RewriteFiles{Attached: protocol.Attached{Files: []protocol.File{old}}, Convert: true})).Objects {
		if converted.Refusal != "" {
			t.Errorf("%s isn't converted: %s", converted.Kind, converted.Refusal)
		} else if r := s.post(t, parse(converted.YAML), true); r.code != http.StatusCreated {
			t.Errorf("the converted %s: %s", converted.Kind, r.status.Message)
		}
	}
}
