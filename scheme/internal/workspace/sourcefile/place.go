package sourcefile

import (
	"slices"
	"strings"

	yaml "go.yaml.in/yaml/v3"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/remote"
)

// Place is a range of text in a user's file.
type Place struct {
	doc *sourceDocument
	// span counts from the start of the document.
	span diag.Span
}

// File is the one that the place is in.
func (p Place) File() *File { return p.doc.file }

// Columns returns another range of the same line.
func (p Place) Columns(start, end int) Place {
	return Place{p.doc, diag.At(p.span.Line, start, end-start)}
}

// outermost converts a place in inline YAML to a place in the enclosing file. The line and column stay exact only in a literal block.
func (p Place) outermost() Place {
	for p.doc.host != nil {
		host := *p.doc.host
		if span, _, isExact := p.doc.inHost(p.span); isExact {
			p = Place{host.doc, span}
		} else {
			p = host.Place()
		}
	}
	return p
}

func (d *sourceDocument) inHost(span diag.Span) (_ diag.Span, indent string, isExact bool) {
	if d.host.doc.locate != nil {
		return span, "", false
	}
	parsed, path := d.host.Written()
	_, node, _ := parsed.Find(path)
	if node == nil || node.Style&yaml.LiteralStyle == 0 {
		return span, "", false
	}
	for i, line := range strings.Split(node.Value, "\n") {
		if line != "" && node.Line+i < len(parsed.Lines()) {
			indent = strings.TrimSuffix(parsed.Lines()[node.Line+i], line)
			break
		}
	}
	span = d.whole.InFile(span)
	return diag.Span{Line: node.Line + span.Line, Column: span.Column + len(indent), EndLine: node.Line + span.EndLine, EndColumn: span.EndColumn + len(indent)}, indent, true
}

// InFile is the place with lines and columns that count from the start of its file.
func (p Place) InFile() diag.Related {
	p = p.outermost()
	return diag.Related{File: p.doc.file.Name, Span: p.doc.whole.InFile(p.span)}
}

// Related returns the place as a related place for a problem.
func (p Place) Related(message string) diag.Related {
	related := p.InFile()
	related.Message = message
	return related
}

// outermostFix moves a fix as outermost does a place. It is nil where the string isn't a literal block.
func (d *sourceDocument) outermostFix(fix diag.Fix) *diag.Fix {
	for ; d.host != nil; d = d.host.doc {
		fix.Edits = slices.Clone(fix.Edits)
		for i, edit := range fix.Edits {
			span, indent, isExact := d.inHost(edit.Span)
			if !isExact || d.isAltered {
				return nil
			}
			fix.Edits[i] = diag.Edit{Span: span, Text: strings.ReplaceAll(edit.Text, "\n", "\n"+indent)}
		}
	}
	return &fix
}

// FixInFile moves a fix of the place's document to its file. It is nil if that can't be done.
func (p Place) FixInFile(fix diag.Fix) *diag.Fix {
	if moved := p.doc.outermostFix(fix); moved != nil {
		return p.outermost().doc.whole.FixInFile(moved)
	}
	return nil
}

// Move transfers a problem from another text to this place, and replaces its fixes with the
// given fixes for this document. It reports whether a comment here silences the problem.
func (p Place) Move(problem *diag.Problem, fixes ...diag.Fix) (isSilenced bool) {
	problem.Fixes = fixes
	return p.mark(problem)
}

func (p Place) mark(problem *diag.Problem) (isSilenced bool) {
	fixes := problem.Fixes
	problem.Fixes = nil
	for _, fix := range fixes {
		problem.Offer(p.doc.outermostFix(fix))
	}
	if p.doc.host != nil {
		if values := p.doc.whole.SecretValues(); values != nil {
			values.HideIn(problem)
		}
	}
	p = p.outermost()
	lines := p.doc.whole.Unparsed()
	quoted := lines.Problem(problem.Code, p.span, "")
	problem.Span, problem.Excerpt, problem.ExcerptColumn = p.span, quoted.Excerpt, quoted.ExcerptColumn
	isSilenced = lines.Silences(*problem)
	if *problem = p.doc.whole.ProblemsInFile(p.doc.file.Name, []diag.Problem{*problem})[0]; problem.Secret {
		problem.Excerpt = ""
	}
	return isSilenced
}

// Problem returns a problem at this place.
func (p Place) Problem(code diag.Code, message string) diag.Problem {
	problem := code.At(p.span, message)
	if p.mark(&problem); strings.Contains(problem.Excerpt, "://") {
		problem.Excerpt = remote.Mask(problem.Excerpt)
	}
	return problem
}

// Replace returns a copy of a fix that instead writes text at this place.
func (p Place) Replace(like diag.Fix, text string) diag.Fix {
	like.Edits = []diag.Edit{{Span: p.span, Text: text}}
	return like
}
