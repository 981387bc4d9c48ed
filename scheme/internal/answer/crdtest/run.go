package crdtest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

const namespace = "default"

// run is one case on one CRD. It reads the values of nodes, and leaves their places to report.
type run struct {
	*testCase
	crd       *definition
	installed *installer
	// creator and updater serve the versions of the initial and the updated object.
	creator, updater *endpoint

	failure *failure
	// failedRules are those that gave the error which the case expects.
	failedRules []ruleKey
	wordedAs    string
}

// step is one request of a case.
type step struct {
	// what names it in a sentence, and object is what it sends.
	what   string
	object sourcefile.Node
	// expectation is the key of the error that the case may expect of it.
	expectation string
}

func (r *run) play() {
	if r.on == onCreate {
		if stored, goesOn := r.create(r.creator, expectedError); goesOn {
			r.compare(stored)
		}
		return
	}
	stored, goesOn := r.setUp()
	if !goesOn {
		return
	}
	updated := withIdentity(r.updated, metadataOf(manifest.Decode(stored))["name"])
	stored, goesOn = r.send(r.updater, step{"the update", r.updated, expectedError}, server.Request{Verb: server.Replace, Object: manifest.Encode(updated), Old: stored})
	if goesOn && !r.updater.hasStatus && r.wants(expectedStatusError) != "" {
		r.failure = &failure{at: r.node.Get(expectedStatusError), message: "this is never reached, since the CRD has no status subresource; the update itself stores `status`"}
	} else if goesOn {
		if stored, goesOn = r.updateStatus(r.updater, step{"the update of the status", r.updated, expectedStatusError}, stored); goesOn {
			r.compare(stored)
		}
	}
}

// setUp stores the initial object and its status, under the CRD as the case's patches change it.
func (r *run) setUp() (stored []byte, goesOn bool) {
	creator := r.creator
	if patches, _ := r.node.Get(patchesKey).Value.([]any); len(patches) > 0 {
		var at int
		var err error
		if creator, at, err = r.installed.patched(r.crd, creator.resource.Version, patches); err != nil {
			r.failure = &failure{at: r.node.Get(patchesKey), message: err.Error()}
			if at >= 0 {
				r.failure.at = r.node.Get(patchesKey, at)
			}
			return nil, false
		}
	}
	if stored, goesOn = r.create(creator, ""); !goesOn {
		return nil, false
	}
	return r.updateStatus(creator, step{"the status of `initial`", r.initial, ""}, stored)
}

func (r *run) create(to *endpoint, expectation string) (stored []byte, goesOn bool) {
	return r.send(to, step{"`initial`", r.initial, expectation}, server.Request{Object: manifest.Encode(withIdentity(r.initial, nil))})
}

// updateStatus sends the stored object with the status of the step's. Without the subresource, that status is stored already.
func (r *run) updateStatus(to *endpoint, s step, old []byte) (stored []byte, goesOn bool) {
	object := manifest.Decode(old)
	if object["status"] = s.object.Get("status").Value; object["status"] == nil || !to.hasStatus {
		return old, true
	}
	return r.send(to, s, server.Request{Verb: server.Replace, Subresource: protocol.StatusSubresource, Object: manifest.Encode(object), Old: old})
}

// send reports whether the case goes on, which it does after a request that was accepted and was expected to be.
func (r *run) send(to *endpoint, s step, request server.Request) (stored []byte, goesOn bool) {
	handle, err := to.handler()
	if err != nil {
		r.failure = &failure{at: r.node, message: "the CRD can't be served: " + err.Error()}
		return nil, false
	}
	wanted := r.wants(s.expectation)
	request = r.installed.complete(request, to)
	request.ExplainRules = wanted != ""
	response := handle(request)
	refusal := refusalOf(response, to.resource.GVK, request.Target.Minor)
	switch {
	case refusal == "" && wanted == "":
		return response.Stored, true
	case refusal == "":
		r.failure = r.unexpectedAcceptance(s)
	case wanted == "":
		r.failure = unexpectedRefusal(s, response, refusal)
	case !strings.Contains(refusal, wanted) && otherWording(response, wanted, request.Target.Minor) == "":
		r.failure = &failure{at: r.node.Get(s.expectation), message: "the server refuses " + s.what + ", but its error doesn't have this text", refusal: refusal}
	default:
		if !strings.Contains(refusal, wanted) {
			r.wordedAs = otherWording(response, wanted, request.Target.Minor)
		}
		r.noteFailedRules(response, to)
	}
	return nil, false
}

// complete makes a request that of a client which, unlike kubectl, lets the server prune unknown fields.
func (i *installer) complete(request server.Request, to *endpoint) server.Request {
	request.Target, request.Now, request.NameSuffix = i.checker.Catalog.Target, i.checker.Now(), i.checker.NameSuffix
	if request.Resource, request.Store, request.Verbatim = to.resource, true, true; to.resource.Namespaced {
		request.Namespace = namespace
	}
	return request
}

// refusalOf is the text of the error that a client gets, or empty.
func refusalOf(response server.Response, kind protocol.GVK, minor int) string {
	if response.Undecodable != "" {
		return fmt.Sprintf("%s in version %q cannot be handled as a %[1]s: %[3]s", kind.Kind, kind.Version, response.Undecodable)
	}
	for _, refusal := range response.Refusals {
		if minor <= refusal.Until {
			return refusal.Text
		}
	}
	if len(response.Causes) > 0 {
		return response.Causes[0].Text
	}
	return ""
}

// otherWording names the release nearest to a minor whose error has a text, or is empty. A test file quotes the server
// that its authors ran, and a newer wording of the same causes doesn't mean that the CRD is wrong.
func otherWording(response server.Response, wanted string, minor int) (release string) {
	since := 0
	for _, refusal := range response.Refusals {
		switch has := strings.Contains(refusal.Text, wanted); {
		case has && refusal.Until < minor:
			release = fmt.Sprintf("1.%d", refusal.Until)
		case has && release == "":
			release = fmt.Sprintf("1.%d", since)
		}
		since = refusal.Until + 1
	}
	return release
}

// withIdentity is a copy of an object in the tests' namespace, with a generated name unless it has or is given one.
func withIdentity(written sourcefile.Node, name any) map[string]any {
	object := manifest.Decode(manifest.Encode(written.Value))
	metadata := metadataOf(object)
	if metadata["generateName"], metadata["namespace"] = "test-", namespace; name != nil {
		metadata["name"] = name
		delete(metadata, "resourceVersion")
	}
	return object
}

// metadataOf adds metadata to an object that has none. What isn't a map stays, for the server to refuse.
func metadataOf(object map[string]any) map[string]any {
	if object["metadata"] == nil {
		object["metadata"] = map[string]any{}
	}
	if metadata, isMap := object["metadata"].(map[string]any); isMap {
		return metadata
	}
	return map[string]any{}
}

func (r *run) noteFailedRules(response server.Response, to *endpoint) {
	failed := slices.DeleteFunc(response.Rules, func(outcome server.RuleOutcome) bool { return response.RulesHeldBack || !outcome.Fails() })
	for _, outcome := range failed {
		r.failedRules = append(r.failedRules, keyOf(to, outcome.Rule))
	}
}
