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

// rule identifies the validation rule behind a cause, regardless of the
// values. It omits the detail's later lines, which are a diff of the values.
type rule struct {
	field, detail string
	kind          field.ErrorType
}

func ruleOf(cause *field.Error) rule {
	detail, _, _ := strings.Cut(cause.Detail, "\n")
	return rule{cause.Field, detail, cause.Type}
}

// addUpdateCauses adds the causes of an update. It marks those that a create
// of the same object wouldn't have, and finds the changes that trigger them.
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

// breakers applies each change to the live object separately, and groups the changes by the rules
// that they break. Many rules name only `spec`, even though most changes to it are allowed.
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
