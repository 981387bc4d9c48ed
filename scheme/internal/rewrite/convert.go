package rewrite

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/protocol"
	"github.com/kindscope/kindscope/scheme/internal/catalog"
	"github.com/kindscope/kindscope/scheme/internal/document"
	"github.com/kindscope/kindscope/scheme/internal/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/manifest"
	"github.com/kindscope/kindscope/scheme/internal/server"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
)

// Convert moves an object to another apiVersion, or without one to the preferred version.
// The result is offered only if the catalog's server would accept it.
func Convert(judge *verdict.Judge, object *manifest.Object, apiVersion string) protocol.Rewrite {
	target, refusal := targetOf(judge.Catalog, object.GVK, apiVersion)
	switch {
	case protocol.HasError(object.Problems):
		return refuse(object, firstError(protocol.Object{Problems: object.Problems}))
	case refusal != "":
		return refuse(object, refusal)
	case target == object.GVK:
		return Unchanged(object, "It is already in `"+target.APIVersion()+"`.")
	case judge.Rules == nil:
		return refuse(object, "Converting takes the server's rules, which aren't loaded.")
	case verdict.HoldsHugeQuantity(object.Value):
		return refuse(object, "It holds a number past Kindscope's limit for quantities.")
	}
	value, lost, notes, err := converted(judge, object, target)
	if err != nil {
		return refuse(object, fmt.Sprintf("It can't be decoded as `%s`: %v", object.GVK, err))
	}
	body := manifest.Encode(value)
	parsed := document.Document{Text: body, Line: 1, Column: 1, Format: document.JSON}.Parse(judge.MaxDocumentBytes)
	judged := judge.Object(&manifest.Object{Document: parsed, Value: manifest.Decode(body), GVK: target}, nil)
	if judged.Verdict != protocol.Accepted {
		why := strings.Join(append(notes, "The result isn't valid in `"+target.APIVersion()+"`: "), " ")
		if judged.Verdict == protocol.Unchecked {
			return refuse(object, "There is no conversion, and no schema to check it against in `"+target.APIVersion()+"`.")
		}
		return refuse(object, why+firstError(judged))
	}
	result := finish(object, value, "Convert to "+target.APIVersion())
	result.Lost, result.Notes = lost, notes
	return result
}

// Unchanged returns an object as it is, with the reason.
func Unchanged(object *manifest.Object, why string) protocol.Rewrite {
	result := finish(object, object.Value, "")
	result.Apply, result.Notes = nil, []string{why}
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

func targetOf(c *catalog.Catalog, from protocol.GVK, apiVersion string) (target protocol.GVK, refusal string) {
	versions := c.VersionsOf(from)
	at := max(slices.IndexFunc(versions, func(e *catalog.Entry) bool { return e.Deprecation == "" }), 0)
	if apiVersion != "" {
		at = slices.IndexFunc(versions, func(e *catalog.Entry) bool { return e.APIVersion() == apiVersion })
	}
	switch {
	case len(versions) == 0:
		return target, verdict.WhyAbsent(c, from).Message
	case at < 0:
		return target, fmt.Sprintf("%s doesn't serve %s in `%s`; its preferred version is `%s`.", c.Name(), from.Kind, apiVersion, versions[0].APIVersion())
	}
	return versions[at].GVK, ""
}

// converted uses the Scheme's conversion, or where there is none changes only apiVersion.
func converted(judge *verdict.Judge, object *manifest.Object, target protocol.GVK) (value map[string]any, lost, notes []string, err error) {
	rules := judge.Rules
	registered, unknown := rules.Registered(object.GVK)
	if unknown != nil || !slices.Contains(registered.Convertible, target) {
		value = maps.Clone(object.Value)
		value["apiVersion"] = target.APIVersion()
		note := "Kubernetes " + rules.Release() + " has no conversion from `" + object.GVK.APIVersion() + "`, so only `apiVersion` is changed."
		if !judge.Catalog.BuiltIn(target.Group) {
			note = "Only `apiVersion` is changed, as for a CRD without a conversion webhook. One with a webhook may do more."
		}
		return value, nil, []string{note}, nil
	}
	defaulted, err := rules.Default(object.Body())
	if err != nil {
		return nil, nil, nil, err
	}
	there, err := rules.Convert(object.Body(), target)
	if err != nil {
		return nil, nil, nil, err
	}
	back, err := rules.Convert(there, object.GVK)
	if err != nil {
		return nil, nil, nil, err
	}
	value = manifest.Decode(there)
	for _, path := range slices.Concat(fieldpath.Missing(object.Value, manifest.Decode(defaulted)), fieldpath.Missing(manifest.Decode(defaulted), manifest.Decode(back))) {
		if !fieldpath.IsEmpty(lookUpPath(object.Value, path)) {
			lost = append(lost, path.String())
		}
	}
	dropDefaults(rules, value, object.Value)
	annotations := fieldpath.Path{"metadata", "annotations"}
	if added, _ := lookUpPath(value, annotations).(map[string]any); len(added) > size(lookUpPath(object.Value, annotations)) {
		notes = append(notes, "`"+target.APIVersion()+"` has no field for some of this, which Kubernetes keeps in annotations instead.")
	}
	if target.Kind == "PodDisruptionBudget" && fieldpath.JSON(lookUpPath(object.Value, fieldpath.Path{"spec", "selector"})) == "{}" {
		notes = append(notes, "An empty selector matches no Pod in `policy/v1beta1` and every Pod in `policy/v1`; the new selector keeps the old meaning.")
	}
	return value, lost, notes, nil
}

// dropDefaults removes each field that the user didn't write and that the target would default to the same.
func dropDefaults(rules server.Rules, value, written map[string]any) {
	// What doesn't decode can't equal the whole, and so stays.
	defaulted := func() []byte { encoded, _ := rules.Default(manifest.Encode(value)); return encoded }
	whole := defaulted()
	fieldpath.Walk(value, func(path fieldpath.Path, child any) bool {
		fields, _ := child.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			if _, theirs := path.Child(name).Get(written); theirs {
				continue
			}
			kept := fields[name]
			if delete(fields, name); !bytes.Equal(defaulted(), whole) {
				fields[name] = kept
			}
		}
		return true
	})
}
