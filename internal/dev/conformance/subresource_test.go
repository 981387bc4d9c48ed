package conformance

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/dev/mutate"
	"github.com/kindscope/kindscope/internal/dev/recordings"
	"github.com/kindscope/kindscope/internal/dev/scenario"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// subresourceTrial sends updates of status and scale to the server and to the engine.
type subresourceTrial struct {
	server
	t    *testing.T
	data struct {
		Cluster, Pools []object
		Statuses       map[string]object
	}
	entered            map[string]bool
	compared, rejected int
	recorded           []recordings.SubresourceUpdate
}

// With -update, a part of the answers is recorded for `make test`.
func TestUpdatesOfStatusAndScaleGetTheServersAnswer(t *testing.T) {
	s := &subresourceTrial{server: connect(t), t: t, entered: map[string]bool{}}
	must(0, yaml.UnmarshalStrict(recordings.Read(t, "testdata/subresources.yaml"), &s.data))
	s.installCRD(t)
	must(0, s.explorer.Load("pools.json", must(json.Marshal(s.data.Cluster[0]))))
	for _, o := range s.data.Cluster {
		s.store(o)
		defer s.remove(o)
	}
	// The server takes up CRDs and policies in the background.
	time.Sleep(8 * time.Second)
	for _, base := range append(validObjects(t), s.data.Pools...) {
		base = harmless(base)
		if status, isListed := s.data.Statuses[kindOf(base).Kind]; isListed {
			base["status"] = status
		}
		s.tryObject(base)
	}
	t.Logf("compared %d updates, of which the server rejected %d", s.compared, s.rejected)
	if scenario.Updates() {
		recordings.WriteSubresourceUpdates(t, s.recorded)
	}
}

func (s *subresourceTrial) store(o object) {
	if r := s.apply(s.t, o, false); r.code != http.StatusCreated {
		s.t.Fatalf("%s isn't valid to begin with: %s", kindOf(o), r.status.Message)
	}
}

func (s *subresourceTrial) remove(o object) {
	// Without its controller, a Namespace never finishes terminating, and nor does what has a finalizer.
	if kindOf(o).Kind != "Namespace" {
		s.apply(s.t, mutate.Changed(o, []any{"metadata", "finalizers"}, mutate.Removed{}).(object), false)
		must(s.client.Delete().AbsPath(s.collection(o), nameOf(o)).Param("propagationPolicy", "Background").Param("gracePeriodSeconds", "0").DoRaw(s.t.Context()))
	}
}

func (s *subresourceTrial) tryObject(base object) {
	// A server may create these two, which the engine leaves unchecked.
	if kind := kindOf(base).Kind; kind != "Service" && kind != "ValidatingAdmissionPolicy" {
		s.try(base, mutant{"no live object", base}, protocol.StatusSubresource, true)
	}
	s.store(base)
	defer s.remove(base)
	if base["status"] != nil {
		if r := s.update(base, base, protocol.ApplyOptions{Subresource: protocol.StatusSubresource, ServerSide: true, FieldManager: "controller"}, false); r.code != http.StatusCreated {
			s.t.Errorf("the status of %s isn't valid to begin with: %s", kindOf(base), r.status.Message)
		}
	}
	base = mutate.Changed(base, []any{"apiVersion"}, strings.TrimSuffix(kindOf(base).APIVersion(), "alpha1")).(object)
	resource, isCustom := must(protocol.Ask(s.explorer, protocol.Kind{GVK: kindOf(base)})).Resource, kindOf(base).Kind == "Pool"
	mutants := []mutant{{"nothing", base}}
	if resource.HasSubresource(protocol.StatusSubresource) {
		fields := must(protocol.Ask(s.explorer, protocol.Explain{GVK: kindOf(base), Recursive: true})).Field.Fields
		fields = slices.DeleteFunc(fields, func(field protocol.Field) bool { return field.Name != "status" })
		mutants = slices.Concat(mutants, alterations(base), additions(base, nil, fields, s.entered), preconditions(base))
	}
	for i, m := range mutants {
		if nameOf(m.object) == nameOf(base) {
			s.try(base, m, protocol.StatusSubresource, i == 0 || strings.HasPrefix(m.change, "[status") && (isCustom && i%2 == 0 || i%16 == 0) || i%60 == 0)
		}
	}
	s.tryScales(base, resource.HasSubresource(protocol.ScaleSubresource))
}

func preconditions(base object) []mutant {
	return []mutant{
		mutantOf(base, []any{"metadata", "resourceVersion"}, "2"),
		mutantOf(base, []any{"metadata", "uid"}, "11111111-1111-4111-8111-111111111111"),
		mutantOf(base, []any{"metadata", "labels", "added"}, "label"),
		mutantOf(base, []any{"metadata", "annotations", "added"}, "annotation"),
	}
}

func scaleOf(base object, count any) object {
	return object{"apiVersion": "autoscaling/v1", "kind": "Scale", "metadata": object{"name": nameOf(base)}, "spec": object{"replicas": count}}
}

func countPath(base object) []any {
	return []any{"spec", cmp.Or(map[string]string{"Pool": "size", "Voucher": "copies"}[kindOf(base).Kind], "replicas")}
}

func (s *subresourceTrial) tryScales(base object, canScale bool) {
	scale := scaleOf(base, 4.0)
	mutants := []mutant{{"a Scale", scale}}
	if canScale {
		mutants = slices.Concat(mutants, alterations(scale), preconditions(scale))
		for _, count := range []any{-1.0, 0.0, 1.0, 5.0, 13.0, 51.0, "3"} {
			mutants = append(mutants, mutantOf(scale, []any{"spec", "replicas"}, count), mutantOf(base, countPath(base), count))
		}
	}
	for i, m := range mutants {
		if nameOf(m.object) == nameOf(base) {
			s.try(base, m, protocol.ScaleSubresource, canScale && (i%3 == 0 || strings.HasSuffix(m.change, "to 13")) || kindOf(base).Kind == "DaemonSet")
		}
	}
}

// update sends what kubectl would. Of a whole object, the scale subresource is sent the count as a Scale.
func (s *subresourceTrial) update(base, sent object, options protocol.ApplyOptions, dryRun bool) reply {
	address := []string{s.collection(base), nameOf(base), options.Subresource}
	if options.Subresource == protocol.ScaleSubresource && sent["kind"] != "Scale" {
		sent = scaleOf(base, sent["spec"].(object)[countPath(base)[1].(string)])
	}
	if options.ServerSide {
		request := s.client.Patch(types.ApplyPatchType).AbsPath(address...).Param("force", fmt.Sprint(options.ForceConflicts))
		return send(s.t, request.Param("fieldManager", options.FieldManager), sent, dryRun)
	}
	if live, err := s.client.Get().AbsPath(address...).DoRaw(s.t.Context()); err == nil && sent["metadata"].(object)["resourceVersion"] == nil {
		sent = mutate.Changed(sent, []any{"metadata", "resourceVersion"}, parse(string(live))["metadata"].(object)["resourceVersion"]).(object)
	}
	return send(s.t, s.client.Put().AbsPath(address...).SetHeader("Content-Type", "application/json").Param("fieldManager", options.FieldManager), sent, dryRun)
}

func (s *subresourceTrial) try(base object, m mutant, subresource string, isRecorded bool) {
	ways := []recordings.Flags{{"--field-manager=controller"}, {"--field-manager=controller", "--server-side"}}
	if subresource == protocol.ScaleSubresource || kindOf(base).Kind == "Pool" {
		ways = append(ways, recordings.Flags{"--field-manager=other", "--server-side", "--force-conflicts"})
	}
	for _, flags := range ways {
		update := s.record(base, m, append(flags, "--subresource="+subresource))
		if s.compared++; !update.Accepted {
			s.rejected++
		}
		live := &protocol.Live{Applies: true, Files: []protocol.File{protocol.FileOf("live.yaml", []byte(update.Live))}, ApplyOptions: update.Flags.Options()}
		if why := update.Disagreement(checkOver(s.t, s.explorer, m.object, live)); why != "" {
			s.t.Errorf("%s %v: %.700s", update.Name, update.Flags, why)
		}
		if isRecorded {
			s.recorded = append(s.recorded, update)
		}
	}
}

// record asks until the live object has stood still, since the server's own controllers write to a few kinds.
func (s *subresourceTrial) record(base object, m mutant, flags recordings.Flags) recordings.SubresourceUpdate {
	get := func() []byte {
		live, err := s.client.Get().AbsPath(s.collection(base), nameOf(base)).DoRaw(s.t.Context())
		if err != nil {
			return nil
		}
		return live
	}
	live, r := get(), s.update(base, m.object, flags.Options(), true)
	if !bytes.Equal(live, get()) {
		return s.record(base, m, flags)
	}
	update := recordings.SubresourceUpdate{
		Name: fmt.Sprintf("%s %s, %s", kindOf(base).Kind, nameOf(base), m.change), Flags: flags, Live: string(live), Input: must(json.Marshal(m.object)),
		Accepted: r.code == http.StatusCreated, Message: r.status.Message,
	}
	for _, o := range s.data.Cluster {
		if kind := kindOf(base).Kind; kind == "Pool" || strings.HasSuffix(kind, "Set") && kindOf(o).Kind != "CustomResourceDefinition" {
			update.Live += string(must(json.Marshal(o))) + "\n"
		}
	}
	if kindOf(base).Kind == "Voucher" {
		update.Live += string(must(yaml.YAMLToJSON(recordings.Read(s.t, "testdata/crd.yaml"))))
	}
	// The reply to a whole object's count is a Scale, where the engine shows the object.
	if update.Accepted && parse(string(r.body))["kind"] == m.object["kind"] {
		update.Stored = r.body
	}
	if r.status.Reason == "Invalid" && (m.object["kind"] == "Scale" || flags.Options().Subresource == protocol.StatusSubresource) {
		for _, cause := range r.status.Details.Causes {
			update.Causes = append(update.Causes, cause.Message)
		}
	}
	return update
}
