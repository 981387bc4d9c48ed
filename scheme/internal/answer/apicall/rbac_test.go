package apicall_test

import (
	"net/http/httptest"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apiserver/pkg/endpoints/request"

	"github.com/kindscope/kindscope/internal/dev/enginetest"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

func TestACallNeedsWhatTheServerAsksItsAuthorizer(t *testing.T) {
	e, server := explorer(), request.RequestInfoFactory{APIPrefixes: sets.NewString("api", "apis"), GrouplessAPIPrefixes: sets.NewString("api")}
	variants := []protocol.Call{
		{}, {Namespace: "shop", Name: "web"}, {Namespace: "shop", FieldSelector: "metadata.name=web"},
		{Query: "fieldSelector=metadata.name%3Dweb&watch=1"}, {FieldSelector: "metadata.name=.."},
	}
	for _, resource := range enginetest.Ask(t, e, protocol.Browse{}).Resources {
		for _, part := range append([]protocol.Subresource{{Verbs: resource.Verbs}}, resource.Subresources...) {
			for _, verb := range part.Verbs {
				for _, call := range variants {
					call.GVK, call.Verb, call.Subresource = resource.GVK, verb, part.Name
					built := enginetest.Ask(t, e, protocol.Build{Call: call})
					info, err := server.NewRequestInfo(httptest.NewRequest(built.Method, built.Path+"?"+built.Query, nil))
					if err != nil {
						t.Fatal(err)
					}
					want := protocol.Access{Verb: info.Verb, Group: info.APIGroup, Resource: info.Resource, Subresource: info.Subresource, Name: info.Name, Namespace: info.Namespace}
					if built.Needs[0] != want {
						t.Errorf("%s %s?%s: got %+v, want %+v", built.Method, built.Path, built.Query, built.Needs[0], want)
					}
				}
			}
		}
	}
}

func TestAStreamThatIsOpenedWithGETNeedsCreateBehindAGate(t *testing.T) {
	for use, want := range map[[2]string][]string{
		{"1.34", ""}: {"get"}, {"1.35", ""}: {"get", "create"}, {"1.37", "AuthorizePodWebsocketUpgradeCreatePermission=false"}: {"get"},
	} {
		e := explorer()
		enginetest.Ask(t, e, protocol.Use{Release: use[0], Gates: use[1]})
		var verbs []string
		for _, need := range enginetest.Ask(t, e, protocol.Build{Call: protocol.Call{GVK: protocol.GVK{Version: "v1", Kind: "Pod"}, Verb: "get", Subresource: "exec"}}).Needs {
			verbs = append(verbs, need.Verb)
		}
		if !slices.Equal(verbs, want) {
			t.Errorf("%v needs %v", use, verbs)
		}
	}
}
