package rules

import (
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/kubernetes/pkg/apis/core"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

// validate does the work of rest.BeforeCreate or rest.BeforeUpdate. It calls their parts
// separately, to keep the causes as values rather than as text, and to see what the strategy drops.
func validate(r *run) {
	defer r.record(r.validationStep)
	if r.old != nil || r.request.Context != nil {
		r.response.Merged = r.encoded(r.object)
	}
	sent := r.object.DeepCopyObject()
	r.differing.drop()
	if service, ok := r.object.(*core.Service); ok {
		forget, err := r.allocate(service)
		if err != nil {
			r.fail(err)
			return
		}
		defer forget()
	}
	r.prepare()
	if !r.isCustom() && losesAnything(sent, r.object) || r.differing.dropped() {
		r.response.Sent, r.response.Kept = r.encoded(sent), r.differing.kept(r.encoded(r.object))
	}
	if r.unvalidated {
		return
	}
	strategy := r.kind.strategy()
	if r.old == nil {
		r.addCauses(r.withRefusals(r.causesOnCreate()))
	} else {
		r.addUpdateCauses(r.withRefusals(r.differing.causes(r.causesOnUpdate())), r.causesOnCreate)
	}
	r.checkLastAppliedSize()
	switch {
	case len(r.response.Causes) > 0:
		return
	case r.old == nil:
		r.warn(r.differing.warnings(strategy.WarningsOnCreate(r.ctx, r.object))...)
	default:
		r.warn(r.differing.warnings(strategy.WarningsOnUpdate(r.ctx, r.object, r.old))...)
	}
	strategy.Canonicalize(r.object)
}

func (r *run) validationStep() protocol.Step {
	step := protocol.Step{
		Title: "Validation", Stage: protocol.ValidationStage, Func: "rest.BeforeCreate", Facts: []protocol.Fact{{Name: "strategy", Value: goTypeOf(r.updateStrategy())}},
		Text: "The kind's strategy clears the fields that a client may not set, validates the rest and adds warnings.",
	}
	if r.old != nil {
		step.Func, step.Text = "rest.BeforeUpdate", "The kind's strategy restores the fields that a client may not change, and validates the new object against the old one."
	}
	if r.updatesStatus() {
		step.Text = "The kind's status strategy takes the new `status`, puts back the live `spec`, and validates the new status against the old one."
	}
	for _, warning := range r.response.Warnings {
		step.Facts = append(step.Facts, protocol.Fact{Name: "warning", Value: warning})
	}
	return step
}

func (r *run) prepare() {
	if r.old != nil {
		metadata, old := metadataOf(r.object), metadataOf(r.old)
		metadata.SetGeneration(old.GetGeneration())
		r.updateStrategy().PrepareForUpdate(r.ctx, r.object, r.old)
		keepSystemFields(metadata, old)
		return
	}
	if limits, ok := r.object.(*core.LimitRange); ok && limits.Name == "" {
		// Its strategy would name it at random.
		limits.Name = placeholderUID
	}
	r.kind.strategy().PrepareForCreate(r.warningContext(), r.object)
}

func (r *run) causesOnUpdate() field.ErrorList {
	return r.withSkippedRules(rest.ValidateUpdate(r.ctx, r.object, r.old, r.updateStrategy()), r.old)
}

func (r *run) causesOnCreate() field.ErrorList {
	// ValidateCreate compares each cause with every other, which takes minutes for a large object full of them.
	const large, many = 32 << 10, 1000
	if len(r.request.Object) > large && !r.isCustom() && r.request.Resource.Kind != "CustomResourceDefinition" {
		if causes := r.kind.strategy().Validate(r.ctx, r.object); len(causes) > many {
			return r.differing.causes(causes[:many])
		}
	}
	return r.differing.causes(r.withSkippedRules(rest.ValidateCreate(r.ctx, r.object, r.kind.strategy()), nil))
}

func store(r *run) {
	if !r.request.Store || len(r.response.Causes) > 0 {
		return
	}
	stored, err := r.kind.roundTrip(r.object)
	if err == nil {
		r.response.Stored, err = r.encode(stored)
		r.response.Stored = r.differing.stored(r.response.Stored, r.request.Object)
	}
	if err != nil {
		r.fail(err)
	}
	r.record(func() protocol.Step {
		status, text := "201 Created", " The uid and timestamp shown here are placeholders."
		if r.old != nil {
			status, text = "200 OK", ""
		}
		return protocol.Step{
			Title: "Encoded reply", Func: "runtime.Encode", Data: asYAML(r.response.Stored), Facts: []protocol.Fact{{Name: "status", Value: status}},
			Text: "The object is encoded in the version that was asked for." + text,
		}
	})
}
