package document

import "github.com/kindscope/kindscope/internal/model/diag"

// Silences reports whether a comment silences a problem.
func (p *Parsed) Silences(problem diag.Problem) bool {
	if problem.Code.SilencedBy(p.line(problem.Line), p.line(problem.Line-1)) {
		return true
	}
	// A build drops comments, so look for the comment in its source files.
	problem.Span, problem.Related = p.InFile(problem.Span), nil
	return p.Build != nil && p.Build.Move(&problem)
}
