package engine

import (
	"fmt"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/access"
	"github.com/kindscope/kindscope/scheme/internal/cluster/live"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
)

func (e *Engine) handleAccess() {
	policies := &policies{Engine: e}
	handleWithPolicy(policies, func(q protocol.CanI) *protocol.AccessInput { return q.Input }, (*access.Policy).CanI)
	handleWithPolicy(policies, func(q protocol.WhoCan) *protocol.AccessInput { return q.Input }, (*access.Policy).WhoCan)
	handleWithPolicy(policies, nil, (*access.Policy).Permissions)
	handleWithPolicy(policies, nil, func(p *access.Policy, _ protocol.ListSubjects) (protocol.Subjects, error) { return p.Subjects(), nil })
	if takesFiles {
		handleWithPolicy(policies, func(q protocol.ListRules) *protocol.AccessInput { return q.Input }, (*access.Policy).ListRules)
	}
}

// policies reads roles and bindings, and remembers those of the editor until its text or the cluster changes.
type policies struct {
	*Engine
	readFrom *workspace.Snapshot
	last     *access.Policy
}

// handleWithPolicy registers a question about access. InputOf is nil for one that is only asked of the editor.
func handleWithPolicy[Q protocol.Question[A], A any](p *policies, inputOf func(Q) *protocol.AccessInput, answer func(*access.Policy, Q) (A, error)) {
	handle(p.Engine, func(question Q) (none A, err error) {
		var policy *access.Policy
		if takesFiles && inputOf != nil && inputOf(question) != nil {
			policy, err = p.ofFiles(inputOf(question))
		} else {
			policy, err = p.ofEditor()
		}
		if err != nil {
			return none, err
		}
		return answer(policy, question)
	})
}

func (p *policies) ofEditor() (*access.Policy, error) {
	snapshot, err := p.snapshot(protocol.Side{})
	if err != nil {
		return nil, err
	}
	if snapshot != p.readFrom {
		policy, err := p.read(snapshot, snapshot.Checker.Live)
		if err != nil {
			return nil, err
		}
		p.readFrom, p.last = snapshot, policy
	}
	return p.last, nil
}

func (p *policies) ofFiles(input *protocol.AccessInput) (*access.Policy, error) {
	base, err := p.checker(protocol.Side{})
	if err != nil {
		return nil, err
	}
	settings := p.settings
	settings.Depth, settings.Placeholders, settings.Silence = protocol.Identify, input.Placeholders, input.Silence
	holding, _, err := p.withLive(base.Cluster, input.Live, settings)
	if err != nil {
		return nil, err
	}
	// The snapshot gets the live CRDs without the other live objects, over which it would apply the whole input.
	served := *base.Cluster
	served.Catalog = holding.Catalog
	snapshot, err := p.open(verdict.NewChecker(&served, settings), repositoryOf(input.Opened, nil).WithoutTests(false))
	if err != nil {
		return nil, err
	}
	if err := firstError(snapshot.Reading(nil).Problems); err != nil {
		return nil, fmt.Errorf("the input can't be read: %w", err)
	}
	return p.read(snapshot, holding.Live)
}

func (p *policies) read(snapshot *workspace.Snapshot, held *live.Set) (*access.Policy, error) {
	var input []access.Document
	err := workspace.Stream(p.asking, snapshot, func(_ *verdict.Checker, doc workspace.Placed, _ func() verdict.Result) bool {
		return access.MayMatter(doc.Document)
	}, func(doc workspace.Placed, matters bool) {
		if matters {
			input = append(input, access.Document{File: doc.File, Document: doc.Document})
		}
	})
	if err != nil {
		return nil, err
	}
	return access.Read(snapshot.Checker, held, input)
}
