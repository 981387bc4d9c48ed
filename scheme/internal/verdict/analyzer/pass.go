package analyzer

import (
	"fmt"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/cluster/emulation"
	"github.com/kindscope/kindscope/scheme/internal/cluster/live"
	"github.com/kindscope/kindscope/scheme/internal/cluster/release"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict/exchange"
	"github.com/kindscope/kindscope/scheme/internal/verdict/schemacheck"
)

// Pass has everything that an analyzer may read about one object, and collects the problems that it reports.
type Pass struct {
	Catalog *catalog.Catalog
	// Rules is nil when only schemas can be checked.
	Rules  server.Rules
	Object *manifest.Object
	Has    Needs
	Entry  *catalog.Entry
	// Target is the resource that the request goes to. It is Entry unless the object is a Scale.
	Target *catalog.Entry
	// OnlyUpdates is set when the request can't create the object. Subresource is the one that it updates, if any.
	OnlyUpdates bool
	Subresource string
	// Body is the request's JSON.
	Body []byte
	// Schema checks the object against its schema, the first time that it is called.
	Schema   func() schemacheck.Result
	Exchange *exchange.Exchange
	// Convert returns a fix that converts the object to another version of its kind, or nil.
	Convert func(to *catalog.Entry) *diag.Fix
	// View is what the request read from the cluster. It is nil unless the object is applied.
	View *live.View
	// EnforcedNamespace is the value of kubectl's --namespace, if any.
	EnforcedNamespace string
	// Foreign is the release of the rules if it differs from the cluster's. The cluster's own schema then decides which fields exist.
	Foreign string
	// References, Upgrading and Conventions are the checker's settings.
	References, Upgrading, Conventions bool
	// Excused is a copy of catalog.Absence.Excused. It is set once the pass has run.
	Excused diag.Severity

	matches  []emulation.Match
	problems []diag.Problem
	counts   map[diag.Severity]int
}

// maxProblems is how many problems of one severity an object reports.
const maxProblems = 200

// Run runs every analyzer whose needs the pass meets, and returns their problems.
func (p *Pass) Run() []diag.Problem {
	p.problems = append([]diag.Problem{}, p.Object.Problems...)
	for _, analyzer := range All {
		if analyzer.Needs <= p.Has {
			analyzer.Run(p)
		}
	}
	return merge(p.problems)
}

// Report adds a problem, unless there are too many.
func (p *Pass) Report(problem diag.Problem) {
	if p.isFull(problem.Severity) {
		return
	}
	if p.counts == nil {
		p.counts = map[diag.Severity]int{}
	}
	p.counts[problem.Severity]++
	if p.problems = append(p.problems, problem); p.isFull(problem.Severity) {
		p.problems = append(p.problems, p.Object.Problem(diag.TooManyProblems, nil, fmt.Sprintf("only the first %d %ss of an object are shown", maxProblems, problem.Severity)))
	}
}

// isFull reports whether the limit on problems of a severity has been reached.
func (p *Pass) isFull(severity diag.Severity) bool { return p.counts[severity] >= maxProblems }

// fromServer returns a problem that the server reports, with the server's original message.
func (p *Pass) fromServer(code diag.Code, path fieldpath.Path, message, original string) diag.Problem {
	problem := p.Object.Problem(code, path, message)
	problem.By, problem.Original = diag.ByServer, original
	return problem
}

// kubectlValidates reports whether kubectl checks the object against OpenAPI itself.
func (p *Pass) kubectlValidates() bool {
	const firstWithStrictDecoding = 25
	return p.Object.InList || release.Number(p.Catalog.Release.Name) < firstWithStrictDecoding
}

var (
	metadataPath = fieldpath.Path{"metadata"}
	statusPath   = fieldpath.Path{"status"}
)
