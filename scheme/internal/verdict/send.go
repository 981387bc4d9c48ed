package verdict

import (
	"errors"
	"maps"
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/release"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict/analyzer"
	"github.com/kindscope/kindscope/scheme/internal/verdict/exchange"
	"github.com/kindscope/kindscope/scheme/internal/verdict/schemacheck"
)

var (
	errTooLarge = errors.New("the request is too large")
	errNotFound = errors.New("there is nothing to update")
)

// send takes a pass's object through the server's rules, or says why they can't check it.
func (c *Checker) send(pass *analyzer.Pass, trace func(protocol.Step)) error {
	pass.Has, pass.Body = analyzer.Request, bodyOf(pass.Object, pass.Entry)
	if len(pass.Body) > analyzer.MaxBody {
		return errTooLarge
	}
	if pass.Undecided() != "" {
		return errors.New("the live object isn't known")
	}
	if pass.HasNothingToUpdate() {
		return errNotFound
	}
	handle, err := c.handler(pass.Target)
	if err != nil {
		return err
	}
	if schemacheck.MayHoldHugeQuantity(pass.Body) && schemacheck.HoldsHugeQuantity(pass.Object.Value) &&
		slices.ContainsFunc(pass.Schema().Problems, func(p schemacheck.Problem) bool { return p.Code == diag.Limit }) {
		return errors.New("a value exceeds Kindscope's limit, so the server's rules weren't run")
	}
	schema := func(scope schemacheck.Scope) schemacheck.Result {
		if scope == schemacheck.Whole {
			return pass.Schema()
		}
		return schemacheck.Against(c.Catalog, pass.Entry, pass.Object, scope)
	}
	foreign := pass.Entry.CRD == nil && !c.Catalog.Is(c.Rules.Release())
	send := func(request server.Request) (*exchange.Exchange, error) {
		return exchange.Send(handle, request, pass.Object, schema, foreign)
	}
	request := c.request(pass, trace != nil)
	if pass.Exchange, err = send(request); err != nil {
		return err
	}
	explainMerge(pass, request, send)
	if err := unreadableLive(pass.Exchange.Response); err != nil {
		pass.Exchange = nil
		return err
	}
	if pass.Has = analyzer.Response; foreign {
		pass.Foreign = c.Rules.Release()
	}
	for _, step := range pass.Exchange.AsWritten.Steps {
		trace(step)
	}
	return nil
}

// bodyOf returns the request body with the kind spelled correctly, so that a lower-case kind doesn't hide other problems.
func bodyOf(object *manifest.Object, entry *catalog.Entry) []byte {
	if entry.Kind == object.GVK.Kind {
		return object.Body()
	}
	respelled := maps.Clone(object.Value)
	respelled["kind"] = entry.Kind
	return manifest.Encode(respelled)
}

func (c *Checker) request(pass *analyzer.Pass, trace bool) server.Request {
	entry := pass.Target
	request := server.Request{
		Target:   c.Catalog.Target,
		Resource: entry.Resource, Namespace: c.namespaceOf(pass.Object, entry), Object: pass.Body, Now: c.Now(), NameSuffix: c.NameSuffix, Trace: trace,
		// Analyzers compare a status, and a CRD's schema, with what is stored.
		Store: c.Depth == protocol.DryRun || !fieldpath.IsEmpty(pass.Object.Value["status"]) || openapi.IsCRD(entry.GVK),
	}
	request.ExplainRules, request.Try = c.ExplainRules, c.Try
	// A version that is off by default has no recorded warning.
	if entry.CRD == nil && !c.Catalog.Release.Serves(entry.GVK) {
		request.DeprecatedBy = release.Number(c.Catalog.Release.Name)
	}
	c.addCluster(&request)
	if !pass.OnlyUpdates {
		addController(&request, pass.Object.Document.Document)
	}
	return request
}
