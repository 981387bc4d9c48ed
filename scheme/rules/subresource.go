package rules

import (
	"errors"

	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/registry/rest"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

var statusPath = fieldpath.Path{"status"}

// subresourceStages returns the pipeline for an update of a subresource.
func subresourceStages(name string) []stage {
	if name == protocol.ScaleSubresource {
		return []stage{findSubresource, readOld, updateScale}
	}
	return []stage{
		findSubresource, readOld, send, mergeServerSide, decodeBody, applyDefaults, convertToHub,
		checkMetadata, trackFields, mutate, fillMetadata, validateStatus, explainRules, admitValid, store,
	}
}

// statusEndpoint has the strategy and field manager that the status subresource uses instead of the kind's own.
type statusEndpoint struct {
	strategy rest.RESTUpdateStrategy
	manager  func() (*managedfields.FieldManager, error)
}

func (r *run) updatesStatus() bool { return r.request.Subresource == protocol.StatusSubresource }

func (r *run) updateStrategy() rest.RESTUpdateStrategy {
	if r.updatesStatus() {
		return r.kind.status().strategy
	}
	return r.kind.strategy()
}

func (r *run) fieldManager() (*managedfields.FieldManager, error) {
	if r.updatesStatus() {
		return r.kind.status().manager()
	}
	return r.kind.fieldManager()
}

func findSubresource(r *run) {
	if r.updatesStatus() && r.kind.status() == nil || !r.updatesStatus() && r.kind.scale() == nil {
		r.end(server.Unserved, nil, errors.New("the server could not find the requested resource"))
	}
}

// validateStatus is like validate, with the status strategy. It doesn't
// use the table of differences between releases, which only covers specs.
func validateStatus(r *run) {
	defer r.record(r.validationStep)
	r.response.Sent = r.encoded(r.object)
	r.prepare()
	r.response.Kept = r.encoded(r.object)
	r.response.Merged = r.response.Kept
	if r.addUpdateCauses(r.withRefusals(r.causesOnUpdate()), r.causesOnFirstStatus); len(r.response.Causes) == 0 {
		r.warn(r.updateStrategy().WarningsOnUpdate(r.ctx, r.object, r.old)...)
		r.updateStrategy().Canonicalize(r.object)
	}
}

// causesOnFirstStatus are those that the update would have if the live object had no status yet.
func (r *run) causesOnFirstStatus() field.ErrorList {
	blank, first := manifest.Decode(r.response.Old), *r
	statusPath.Delete(blank)
	if old, err := r.kind.read(manifest.Encode(blank)); err == nil {
		first.old = old
	}
	return first.causesOnUpdate()
}
