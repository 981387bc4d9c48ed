package document

import "github.com/kindscope/kindscope/internal/model/diag"

// Silences reports whether a comment silences a problem.
func (p *Parsed) Silences(problem diag.Problem) bool {
	return problem.Code.SilencedBy(p.line(problem.Line), p.line(problem.Line-1))
}
