package scheme_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/kindscope/kindscope/internal/dev/recordings"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

func TestExplainShowsWhatKubectlDoesNot(t *testing.T) {
	e := full(t).using("", text("crd.yaml", crd(`{type: object, required: [lives], x-kubernetes-validations: [{rule: self.lives > 0, message: alive}],
        properties: {lives: {type: integer, default: 9, maximum: 9, description: How many are left.}, a.b: {type: string, pattern: "^x"}}}`)))
	for name, want := range map[string][]string{
		"deploy.spec.replicas":                          {"Type:integer", "Default:1 ", "Number of desired pods"},
		"deployments.apps.spec.template.spec.dnsPolicy": {`Default:"ClusterFirst"`, "ClusterFirstWithHostNet"},
		"pod.spec.containers[0].ports":                  {"Type:[]ContainerPort", "Value:containerPort, protocol", "patch strategy"},
		"pod.spec.containers.ports.containerPort":       {"Required:true", "Default: "},
		"pod.spec.schedulingGates":                      {"Since:1.26", "Releases:1.26–1.37"},
		"pod.spec.serviceAccount":                       {"Deprecated:true"},
		"cats.spec":                                     {"Rule:self.lives > 0", "Default:9", "Name:maximum Value:9", "How many are left."},
		"cats.spec.a.b":                                 {"Value:^x"},
	} {
		expectIn(t, ask(e, protocol.Explain{Name: name}).Field, want...)
	}
	_, err := protocol.Ask(e, protocol.Explain{Name: "pod.spec.containrs"})
	expectIn(t, err, "did you mean `containers`")
	expectIn(t, ask(e, protocol.Explain{Name: "crd.spec.versions.schema", Recursive: true}).Field.Fields[0].Fields[3], "Name:additionalProperties")
	expectIn(t, ask(e, protocol.Explain{Name: "crd.spec.versions.schema.openAPIV3Schema.not"}).Field, "Recursive:true")
}

func TestSearchFindsAFieldInEveryKind(t *testing.T) {
	e := light(t)
	found := func(query string) (paths []string) {
		for _, hit := range ask(e, protocol.Search{Query: query}).Hits {
			paths = append(paths, hit.Kind+"."+hit.Path)
		}
		return paths
	}
	expectIn(t, found("tolerations")[:16], "Pod.spec.tolerations", "CronJob.spec.jobTemplate.spec.template.spec.tolerations", "RuntimeClass.scheduling.tolerations")
	expectEach(t, found("svc")[:1], "Service.")
	expectEach(t, found("cronjob image")[:1], "CronJob.spec.jobTemplate.spec.template.spec.containers.image")
	expectIn(t, found("grace period")[:3], "Pod.spec.terminationGracePeriodSeconds")
	expectIn(t, ask(e, protocol.Users{Definition: "io.k8s.api.core.v1.PodSpec"}), `"kind":"Job","path":"spec.template.spec"`)
}

func TestStartersOfCommonKindsAreAccepted(t *testing.T) {
	e := full(t).using("", text("crd.yaml", crd("{type: object, required: [lives, fur], properties: {lives: {type: integer, minimum: 7}, fur: {type: string, enum: [long]}}}")))
	for name := range strings.FieldsSeq("po svc cm secret ns sa pvc pv limits quota deploy sts ds rs job cj hpa ing netpol pdb role rolebinding clusterrole clusterrolebinding sc pc crd cats") {
		starter := ask(e, protocol.Starter{GVK: ask(e, protocol.Resolve{Query: name}).Matches[0].GVK})
		if object := e.validate(starter).Objects[0]; object.Verdict != protocol.Accepted || len(object.Problems) > 0 {
			t.Errorf("%s%q", starter, describe(object.Problems))
		}
	}
}

func TestCompletionFollowsTheCursor(t *testing.T) {
	e := light(t)
	for manifest, want := range map[string]string{
		"‸":                                     "[apiVersion:  kind:  metadata: ]",
		configMap + "---\n‸":                    "[apiVersion:  kind:  metadata: ]",
		"kind: CronJob\napiVersion: ‸":          "[batch/v1]",
		"apiVersion: batch/v1\nkind: C‸\n":      "[CronJob Job]",
		pod + "      imagePullPolicy: ‸\n":      "[Always IfNotPresent Never]",
		pod + "      ports:\n        - ‸\n":     "[containerPort:  hostIP: ",
		pod + "      ports: [{protocol: U‸}]\n": "[SCTP TCP UDP]",
		pod + "      ar‸\n      bad: [\n":       "[args:  command:  env: ",
		configMap + "d‸: {}\n":                  "[binaryData data immutable]",
		cat + "spec:\n  ‸\n---\n" + crd("{type: object, properties: {lives: {type: integer}}}"): "[lives: ]",
	} {
		var got []string
		for _, completion := range ask(e, protocol.Complete{Cursor: e.editing(manifest)}) {
			got = append(got, completion.Insert)
		}
		expectIn(t, got, want)
	}
	expectIn(t, ask(e, protocol.Hover{Cursor: e.editing(configMap + "---\n" + pod + "      ports: [{proto‸col: UDP}]\n")}), "Path:spec.containers.ports.protocol", "Protocol for port")
}

func TestExportedSchemasTreatTheMutantsLikeTheServer(t *testing.T) {
	compiler := jsonschema.NewCompiler()
	var names []string
	ask(light(t), protocol.Export{Write: func(name string, data []byte) {
		names = append(names, name)
		if !strings.Contains(name, "/") && name != "all.json" {
			return
		}
		if err := compiler.AddResource("mem://schemas/"+name, strings.NewReader(string(data))); err != nil {
			t.Error(err)
		}
	}})
	expectIn(t, names, "apps/deployment_v1.json", "deployment-apps-v1.json", "v1/pod_v1.json", "pod-v1.json")
	all, err := compiler.Compile("mem://schemas/all.json")
	if err != nil {
		t.Fatal(err)
	}
	for _, mutant := range recordings.Mutants(t) {
		var object any
		_ = json.Unmarshal(mutant.Object, &object)
		err := all.Validate(object)
		// An editor should point out a missing required field, even where the server would let it pass.
		if mutant.Accepted && err != nil && !strings.Contains(fmt.Sprintf("%#v", err), "missing properties") || strings.Contains(mutant.Message, "unknown field") && err == nil {
			t.Errorf("%s: %#v; server: %s", mutant.Change, err, mutant.Message)
		}
	}
}

func TestAFolderOfCRDsLoadsAndItsExamplesPass(t *testing.T) {
	for _, e := range []explorer{light(t), full(t)} {
		var verdicts []string
		for _, object := range e.using("", filesAt(t, "testdata/doors/crds")).check(protocol.Validate, filesAt(t, "testdata/doors/examples")).Objects {
			verdicts = append(verdicts, fmt.Sprint(object.Kind, " ", object.Verdict, " ", describe(object.Problems)))
		}
		expectEach(t, verdicts, "Door accepted []", "WebPath accepted []", "WebPath accepted []")
		expectIn(t, ask(e, protocol.Search{Query: "destinations", Limit: 1}), `"kind":"WebPath","path":"spec.turns.destinations"`)
	}
}
