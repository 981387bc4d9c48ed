package crdtest

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"sync"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
	"github.com/kindscope/kindscope/scheme/internal/verdict/exchange"
)

// installer judges and compiles each CRD once, however many files and cases have it.
type installer struct {
	checker *verdict.Checker
	// refusals has a func() []diag.Problem for the digest of each CRD.
	refusals sync.Map
	// used are the CRDs of the suites. No case can be run on one that isUnusable.
	used       []*definition
	isUnusable map[*definition]bool
	byVersion  map[endpointKey]*endpoint
	endpoints  []*endpoint
	problems   []diag.Problem
}

type endpointKey struct {
	spec    [sha256.Size]byte
	version string
}

// endpoint is one version of an installed CRD.
type endpoint struct {
	resource  protocol.Resource
	hasStatus bool
	handler   func() (server.Handler, error)
}

func newInstaller(checker *verdict.Checker) *installer {
	return &installer{checker: checker, isUnusable: map[*definition]bool{}, byVersion: map[endpointKey]*endpoint{}}
}

// errorsOf are the reasons why a server would refuse to create a CRD.
func (i *installer) errorsOf(crd map[string]any) []diag.Problem {
	judged, _ := i.refusals.LoadOrStore(sha256.Sum256(manifest.Encode(crd)), sync.OnceValue(func() []diag.Problem {
		return diag.Errors(i.checker.Value(crd).Problems)
	}))
	return judged.(func() []diag.Problem)()
}

// judge reports the CRDs of some suites that a server would refuse.
func (i *installer) judge(ctx context.Context, suites []*suite) {
	isNeeded := map[*definition]bool{}
	for _, s := range suites {
		for _, d := range s.crds {
			if isNeeded[d] = isNeeded[d] || s.isGated || !d.isPreview(); !slices.Contains(i.used, d) {
				i.used = append(i.used, d)
			}
		}
	}
	onAllCores(ctx, i.used, func(d *definition) {
		if d.unparsed == nil {
			i.errorsOf(d.value)
		}
	})
	for _, d := range i.used {
		if ctx.Err() != nil {
			return
		}
		if i.isUnusable[d] = d.CRD == nil; d.unparsed != nil {
			i.problems = append(i.problems, d.unparsed...)
			continue
		}
		for _, problem := range i.errorsOf(d.value) {
			problem, _ = d.mark(problem, exchange.Repair{Value: d.value}.Locate(problem.Path, nil))
			if i.isUnusable[d] = i.isUnusable[d] || !isAboutCost(problem); !isNeeded[d] && isAboutCost(problem) {
				problem.Severity, problem.Message = diag.Warning, problem.Message+". This file is only for a preview feature set, which no test asks for"
			}
			i.problems = append(i.problems, problem)
		}
	}
}

// isAboutCost is true of a refusal that leaves the schema usable: a server that has the CRD already goes on serving it.
func isAboutCost(refusal diag.Problem) bool { return server.IsAboutCost(refusal.Original) }

// endpoint is for one goroutine, and what it returns for any.
func (i *installer) endpoint(d *definition, version string) *endpoint {
	key := endpointKey{d.digest, version}
	if i.byVersion[key] == nil {
		i.byVersion[key] = i.newEndpoint(d.CRD, version)
		i.endpoints = append(i.endpoints, i.byVersion[key])
	}
	return i.byVersion[key]
}

func (i *installer) newEndpoint(crd *openapi.CRD, version string) *endpoint {
	e := &endpoint{resource: protocol.Resource{GVK: protocol.GVK{Group: crd.Group, Version: version, Kind: crd.Kind}, Resource: crd.Plural, Namespaced: crd.Namespaced}}
	for _, declared := range crd.Versions {
		e.hasStatus = e.hasStatus || declared.Name == version && declared.Subresources != nil && declared.Subresources.Status != nil
	}
	e.handler = sync.OnceValues(func() (server.Handler, error) { return i.checker.HandlerOf(crd, version) })
	return e
}

// patched installs a CRD as some JSON patches change it. It is safe for concurrent use. A failure is that of the patch at an index, or -1.
func (i *installer) patched(d *definition, version string, patches []any) (_ *endpoint, failedAt int, _ error) {
	body := d.Raw()
	for at, operation := range patches {
		patch, err := jsonpatch.DecodePatch(manifest.Encode([]any{operation}))
		if err == nil {
			body, err = patch.Apply(body)
		}
		if err != nil {
			return nil, at, fmt.Errorf("this patch doesn't apply to the CRD: %s", fieldpath.Shorten(err.Error(), 400))
		}
	}
	crd, err := openapi.ParseCRD(body)
	for _, refusal := range i.errorsOf(manifest.Decode(body)) {
		// A cost that the CRD has without the patches is reported there.
		if err == nil && (!isAboutCost(refusal) || len(i.errorsOf(d.value)) == 0) {
			err = errors.New(refusal.Text())
		}
	}
	if err != nil {
		return nil, -1, fmt.Errorf("a server would refuse the CRD with these patches: %w", err)
	}
	return i.newEndpoint(crd, version), -1, nil
}
