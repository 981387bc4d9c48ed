package protocol

import "github.com/kindscope/kindscope/internal/model/diag"

// Counts are the numbers of a summary in the page.
type Counts struct {
	Objects, Rejected, Unchecked int
	Errors, Warnings, Notes      int
}

// CountObject adds an object by its verdict.
func (c *Counts) CountObject(verdict string) {
	c.Objects++
	switch verdict {
	case Rejected:
		c.Rejected++
	case Unchecked:
		c.Unchecked++
	}
}

// CountProblems adds each problem by its severity.
func (c *Counts) CountProblems(problems []diag.Problem) {
	for i := range problems {
		switch problems[i].Severity {
		case diag.Error:
			c.Errors++
		case diag.Warning:
			c.Warnings++
		default:
			c.Notes++
		}
	}
}
