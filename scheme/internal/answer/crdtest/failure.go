package crdtest

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict/exchange"
	"github.com/kindscope/kindscope/scheme/internal/verdict/objectdiff"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// failure is how a run differs from what its case expects.
type failure struct {
	// at is a key of the case or one of its objects, and path leads on from there as far as it is written.
	at         sourcefile.Node
	path       fieldpath.Path
	message    string
	refusal    string
	difference []protocol.DiffLine
}

func (r *run) unexpectedAcceptance(s step) *failure {
	f := &failure{at: r.node.Get(s.expectation), message: "this error is expected, but the server accepts " + s.what}
	if s.expectation == expectedError && s.object.Get("status").Value != nil && r.creator.hasStatus {
		f.message += ". That request ignores `status`; for an error there, use `expectedStatusError` in a case of `onUpdate`"
	}
	return f
}

func unexpectedRefusal(s step, response server.Response, refusal string) *failure {
	f := &failure{at: s.object, message: "the server refuses " + s.what + ", and the case doesn't expect that", refusal: refusal}
	// The order of the causes differs from run to run.
	for _, cause := range response.Causes {
		path := exchange.Repair{Value: s.object.Value.(map[string]any)}.Locate(cause.Field, cause.Value)
		if cause.Field != "<nil>" && (f.path == nil || path.String() < f.path.String()) {
			f.path = path
		}
	}
	return f
}

// ignoredMetadata is what the server or the runner sets.
var ignoredMetadata = [...]string{
	"name", "generateName", "namespace", "uid", "resourceVersion", "generation", "selfLink", "managedFields",
	"creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds",
}

func withoutIgnored(body []byte) map[string]any {
	object := manifest.Decode(body)
	metadata := metadataOf(object)
	maps.DeleteFunc(metadata, func(key string, _ any) bool { return slices.Contains(ignoredMetadata[:], key) })
	if _, isMap := object["metadata"].(map[string]any); isMap && len(metadata) == 0 {
		delete(object, "metadata")
	}
	return object
}

func (r *run) compare(body []byte) {
	expected, stored := withoutIgnored(manifest.Encode(r.expected.Value)), withoutIgnored(body)
	if reflect.DeepEqual(expected, stored) {
		return
	}
	r.failure = &failure{at: r.expected, message: "the stored object isn't the expected one", difference: objectdiff.Lines(asYAML(expected), asYAML(stored))}
	changes := objectdiff.OfObject(expected, stored)
	if len(changes) == 0 {
		return
	}
	switch first := changes[0]; {
	case first.Before == nil:
		r.failure.message = fmt.Sprintf("`%s` is stored as %s, and isn't expected", first.Label, first.Show(first.After))
	case first.After == nil:
		r.failure.message = fmt.Sprintf("`%s` is expected, and isn't stored", first.Label)
	default:
		r.failure.message = fmt.Sprintf("`%s` is stored as %s, and %s is expected", first.Label, first.Show(first.After), first.Show(first.Before))
	}
	if r.failure.path = changes[0].From; len(changes) > 1 {
		r.failure.message += fmt.Sprintf("; %d fields differ in all", len(changes))
	}
}

func asYAML(object map[string]any) string {
	// It came from JSON.
	text, _ := yaml.Marshal(object)
	return strings.TrimSuffix(string(text), "\n")
}

// report adds a run to its case. A failure that several of the CRD's files share is given once, and names them.
func (r *run) report() {
	r.testCase.wordedAs = cmp.Or(r.testCase.wordedAs, r.wordedAs)
	if r.ranOn = append(r.ranOn, r.crd.File); r.failure == nil {
		return
	}
	place, _ := r.failure.at.Locate(r.failure.path, false)
	problem := protocol.CaseProblem{Problem: place.Problem(diag.CaseFailed, r.failure.message), Difference: r.failure.difference}
	if problem.Original = r.failure.refusal; problem.Original != "" {
		problem.By = diag.ByServer
	}
	at := slices.IndexFunc(r.failures, func(other protocol.CaseProblem) bool {
		return other.Span == problem.Span && other.Message == problem.Message && other.Original == problem.Original && slices.Equal(other.Difference, problem.Difference)
	})
	if at < 0 {
		at, r.failures = len(r.failures), append(r.failures, problem)
	}
	crd, _ := r.crd.mark(diag.Problem{}, fieldpath.Path{"metadata", "name"})
	r.failures[at].Related = append(r.failures[at].Related, diag.Related{File: crd.File, Span: crd.Span, Message: "the CRD"})
}
