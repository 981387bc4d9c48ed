package verdict

import (
	"cmp"
	"errors"
	"fmt"
	"sync"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict/analyzer"
	"github.com/kindscope/kindscope/scheme/internal/verdict/schemacheck"
)

const unknowable = "Admission plugins, webhooks, quotas, existing objects and address allocation can't be known offline."

// Object checks one object. Trace, which may be nil, is called for each of the server's steps.
func (c *Checker) Object(object *manifest.Object, trace func(protocol.Step)) protocol.Object {
	checked, _ := c.object(object, trace)
	return checked
}

func (c *Checker) object(object *manifest.Object, trace func(protocol.Step)) (protocol.Object, *analyzer.Pass) {
	pass := &analyzer.Pass{
		Catalog: c.Catalog, Rules: c.Rules, Object: object, Entry: c.Catalog.Map(object.GVK), View: c.view,
		References: c.References, Upgrading: c.Upgrading, Conventions: c.Conventions,
	}
	if c.Live != nil && c.Live.EnforcesNamespace && object.Document.Applied().Controller == "" {
		pass.EnforcedNamespace = c.Live.Namespace
	}
	c.setTarget(pass)
	checked := c.identify(object, pass.Entry)
	c.addSubresourceToURL(&checked, pass)
	if pass.Entry != nil {
		pass.Has, pass.Schema = analyzer.Entry, sync.OnceValue(func() schemacheck.Result {
			return schemacheck.Against(c.Catalog, pass.Entry, object, schemacheck.Whole)
		})
	} else {
		pass.Convert = func(to *catalog.Entry) *diag.Fix { return c.convertingFix(object, to) }
	}
	if c.Depth == protocol.Identify {
		if metadata, isMap := object.Value["metadata"].(map[string]any); isMap {
			checked.Metadata = manifest.Encode(metadata)
		}
	} else if pass.Entry == nil {
		checked.Verdict, checked.CheckedBy, checked.Basis = protocol.Unchecked, protocol.CheckedBySchema, "Decided by the discovery data of "+c.Catalog.Name()+", which doesn't have this kind."
	} else {
		c.explainBasis(&checked, pass, c.send(pass, trace))
	}
	if checked.Problems = pass.Run(); c.IgnoreMissingSchemas.Has(object.GVK.Group) {
		excuseUnknownKind(&checked, cmp.Or(pass.Excused, diag.Note))
	}
	if !server.IsLight {
		followController(&checked, pass)
		doubtValues(&checked, object)
	}
	c.namePack(&checked, pass.Entry)
	if c.Depth != protocol.Identify && diag.HasError(checked.Problems) {
		checked.Verdict, checked.Stored = protocol.Rejected, nil
	}
	if c.describeApply(&checked, pass); c.TriesOtherVersions {
		c.nameOtherVersions(&checked, object)
	}
	return checked, pass
}

func (c *Checker) identify(object *manifest.Object, entry *catalog.Entry) protocol.Object {
	apiVersion, _ := object.Value["apiVersion"].(string)
	checked := protocol.Object{
		Line: object.Line(), APIVersion: apiVersion, Kind: object.GVK.Kind, Group: object.GVK.Group, Version: object.GVK.Version,
		Name: object.Meta("name"), Namespace: object.Meta("namespace"), Release: c.Catalog.Release.Name,
	}
	if entry == nil {
		return checked
	}
	checked.Resource, checked.Namespaced = entry.Resource.Resource, entry.Namespaced
	if checked.URL = entry.URL(c.namespaceOf(object, entry)); checked.Name != "" {
		checked.URL += "/" + checked.Name
	}
	return checked
}

// namespaceOf is the namespace that kubectl puts in the URL.
func (c *Checker) namespaceOf(object *manifest.Object, entry *catalog.Entry) string {
	if !entry.Namespaced {
		return ""
	}
	return cmp.Or(object.Meta("namespace"), object.Document.Applied().Namespace, c.Live.DefaultNamespace())
}

// explainBasis sets the verdict that applies if no problem is an error, and says how it was decided.
func (c *Checker) explainBasis(checked *protocol.Object, pass *analyzer.Pass, whyNoRules error) {
	checked.Verdict, checked.CheckedBy, checked.Unknowable = protocol.Accepted, protocol.CheckedByRules, unknowable+c.releaseDoubt(false)
	switch {
	case errors.Is(whyNoRules, errTooLarge):
		checked.Basis = "Decided by the server's limit on the size of a request; nothing else was checked."
	case errors.Is(whyNoRules, errNotFound):
		checked.CheckedBy, checked.Basis = protocol.CheckedBySchema, "Decided by the live objects and the discovery data of "+c.Catalog.Name()+": the server has nothing to update."
	case whyNoRules != nil && pass.Schema().Err != nil:
		checked.Verdict, checked.CheckedBy, checked.Basis = protocol.Unchecked, "", "Not checked: "+pass.Schema().Err.Error()+"."
	case whyNoRules != nil:
		checked.CheckedBy = protocol.CheckedBySchema
		checked.Basis = fmt.Sprintf("Checked only against the schema from %s, because %v. A real server checks more.", pass.Schema().Origin, whyNoRules)
	case pass.Target.CRD != nil:
		checked.Basis = "Decided by the API server's own code from Kubernetes " + c.Rules.Release() + ", with " + c.Catalog.OriginOf(pass.Target) + "."
	default:
		checked.Basis = "Decided by the API server's own code from Kubernetes " + c.Rules.Release() + "." + c.releaseBasis()
	}
	if whyNoRules == nil && c.Depth == protocol.DryRun {
		checked.Stored = pass.Exchange.Stored
	}
}

// excuseUnknownKind sets the severity of an unknown kind's problem. Unless that severity is Error, the object is left unchecked.
func excuseUnknownKind(checked *protocol.Object, severity diag.Severity) {
	for i, problem := range checked.Problems {
		if problem.Code != diag.UnknownKind {
			continue
		}
		if checked.Problems[i].Severity = severity; checked.Verdict != "" && severity != diag.Error {
			checked.CheckedBy, checked.Basis = "", "Not checked: the kind is unknown."
		}
	}
}
