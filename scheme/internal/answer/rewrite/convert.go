package rewrite

import (
	"errors"
	"fmt"
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
	"github.com/kindscope/kindscope/scheme/internal/verdict/convert"
)

// Convert moves an object to another apiVersion, or without one to the preferred version.
// The result is offered only if the catalog's server would accept it.
func Convert(checker *verdict.Checker, object *manifest.Object, apiVersion string) protocol.Rewrite {
	target, refusal := targetOf(checker.Catalog, object.GVK, apiVersion)
	switch {
	case diag.HasError(object.Problems):
		return refuse(object, firstError(protocol.Object{Problems: object.Problems}))
	case target == nil:
		return refuse(object, refusal)
	case target.GVK == object.GVK:
		return Unchanged(object, "It is already in `"+target.APIVersion()+"`.")
	case checker.Rules == nil:
		return refuse(object, "Converting needs the server's rules, which aren't loaded.")
	}
	converted, err := checker.Convert(object, target)
	why := ""
	switch {
	case errors.Is(err, convert.ErrNoConversion):
		why = whyRelabeled(checker, object, target)
		converted = convert.Result{Value: verdict.Relabeled(object, target.GVK), Notes: []string{why}}
		why += " "
	case err != nil:
		return refuse(object, fmt.Sprintf("It can't be decoded as `%s`: %v", object.GVK, err))
	case len(converted.Unknown) > 0:
		return refuse(object, whyUnknown(checker, object, target, converted))
	}
	switch checked := checker.Value(converted.Value); checked.Verdict {
	case protocol.Unchecked:
		return refuse(object, "There is no conversion, and no schema to check it against in `"+target.APIVersion()+"`.")
	case protocol.Rejected:
		return refuse(object, why+"The result isn't valid in `"+target.APIVersion()+"`: "+firstError(checked))
	}
	result := finish(object, converted.Value, "Convert to "+target.APIVersion())
	for _, path := range converted.Lost {
		result.Lost = append(result.Lost, path.String())
	}
	result.Notes, result.Guesses = append(converted.Notes, result.Notes...), converted.Guesses
	return result
}

func whyRelabeled(checker *verdict.Checker, object *manifest.Object, target *catalog.Entry) string {
	if !checker.Catalog.BuiltIn(target.Group) {
		return "Only `apiVersion` is changed, as for a CRD without a conversion webhook. One with a webhook may do more."
	}
	return "Kubernetes " + checker.Rules.Release() + " has no conversion from `" + object.GVK.APIVersion() + "`, so only `apiVersion` is changed."
}

func whyUnknown(checker *verdict.Checker, object *manifest.Object, target *catalog.Entry, converted convert.Result) string {
	var names []string
	for _, path := range converted.Unknown {
		names = append(names, path.String())
	}
	why := fmt.Sprintf("`%s` doesn't have %s, which converting would drop.", object.GVK.APIVersion(), spelling.Names(names, "or"))
	if checker.Value(verdict.Relabeled(object, target.GVK)).Verdict == protocol.Accepted {
		why += " The object already has the form that `" + target.APIVersion() + "` needs, so change only its `apiVersion`."
	}
	return why
}

// Unchanged returns an object as it is, with the reason.
func Unchanged(object *manifest.Object, why string) protocol.Rewrite {
	result := finish(object, object.Value, "")
	result.Notes = []string{why}
	return result
}

// Concerns reports whether converting a whole file to an apiVersion is about this kind. Without an
// apiVersion, it is about every kind but the custom ones that the catalog doesn't know.
func Concerns(c *catalog.Catalog, kind protocol.GVK, apiVersion string) bool {
	versions, group := c.VersionsOf(kind), protocol.ParseGVK(apiVersion, "").Group
	if apiVersion == "" {
		return len(versions) > 0 || c.BuiltIn(kind.Group)
	}
	return kind.Group == group || slices.ContainsFunc(versions, func(e *catalog.Entry) bool { return e.Group == group })
}

// NeedsNothing reports whether a kind is served in a version that isn't deprecated.
func NeedsNothing(c *catalog.Catalog, kind protocol.GVK) bool {
	entry := c.Kind(kind)
	return entry != nil && entry.Deprecation == ""
}

func targetOf(c *catalog.Catalog, from protocol.GVK, apiVersion string) (target *catalog.Entry, refusal string) {
	versions := c.VersionsOf(from)
	at := max(slices.IndexFunc(versions, func(e *catalog.Entry) bool { return e.Deprecation == "" }), 0)
	if apiVersion != "" {
		at = slices.IndexFunc(versions, func(e *catalog.Entry) bool { return e.APIVersion() == apiVersion })
	}
	switch {
	case len(versions) == 0:
		return nil, c.WhyAbsent(from).Message
	case at < 0:
		return nil, fmt.Sprintf("%s doesn't serve %s in `%s`; its preferred version is `%s`.", c.Name(), from.Kind, apiVersion, versions[0].APIVersion())
	}
	return versions[at], ""
}
