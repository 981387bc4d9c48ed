package rules

import (
	"slices"
	"strings"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict/objectdiff"
)

// rule tells one cause from another, whatever the values. A detail's later lines are a diff of them.
type rule struct {
	field, detail string
	kind          field.ErrorType
}

func ruleOf(cause *field.Error) rule {
	detail, _, _ := strings.Cut(cause.Detail, "\n")
	return rule{cause.Field, detail, cause.Type}
}

// addUpdateCauses tells apart the causes that a first write of the same object wouldn't have, and finds the changes behind them.
func (r *run) addUpdateCauses(causes field.ErrorList, onFirstWrite func() field.ErrorList) {
	if len(causes) == 0 || r.request.Verbatim {
		r.addCauses(causes)
		return
	}
	onCreate, seen := map[rule]bool{}, map[string]bool{}
	for _, cause := range onFirstWrite() {
		onCreate[ruleOf(cause)] = true
	}
	var breakers map[rule][]objectdiff.Change
	for _, invalid := range causes {
		// Metadata is validated twice on an update.
		cause := causeOf(invalid)
		if seen[cause.Text] {
			continue
		}
		seen[cause.Text] = true
		switch {
		case invalid.Field == "metadata.uid":
			cause.Reason, cause.Path = server.Stale, []any{"metadata", "uid"}
		case !onCreate[ruleOf(invalid)] || invalid.Origin == "immutable" || invalid.Detail == apivalidation.FieldImmutableErrorMsg:
			if cause.Reason = server.Transition; breakers == nil {
				breakers = r.breakers()
			}
		}
		found := breakers[ruleOf(invalid)]
		if cause.Reason != server.Transition || len(found) == 0 {
			r.refuse(cause)
			continue
		}
		for _, changed := range found {
			cause.Path, cause.OldPath = changed.To, changed.From
			r.refuse(cause)
		}
	}
}

// breakers makes each change to the live object alone, and lists the changes by the rules that they break.
// Many rules name only `spec`, most of whose changes may be allowed.
func (r *run) breakers() map[rule][]objectdiff.Change {
	const mostTried = 40
	found := map[rule][]objectdiff.Change{}
	changes := objectdiff.OfObject(manifest.Decode(r.response.Old), manifest.Decode(r.encoded(r.object)))
	for _, changed := range changes[:min(len(changes), mostTried)] {
		object, err := r.kind.read(manifest.Encode(changed.MadeTo(manifest.Decode(r.response.Old))))
		if err != nil {
			continue
		}
		alone := *r
		alone.object = object
		for _, cause := range alone.causesOnUpdate() {
			if at := ruleOf(cause); !slices.ContainsFunc(found[at], func(other objectdiff.Change) bool { return other.Label == changed.Label }) {
				found[at] = append(found[at], changed)
			}
		}
	}
	return found
}
