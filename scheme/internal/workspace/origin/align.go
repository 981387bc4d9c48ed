package origin

import (
	"slices"
	"strings"

	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

var (
	action = spelling.Pattern(`\s*\{\{.*?\}\}\s*`)
	// silentAction matches a template action that produces no output itself.
	silentAction = spelling.Pattern(`\{\{-?\s*(?:(?:if|else|end|with|range|define)\b|/\*|\$\w+\s*:?=).*?\}\}`)
)

// pattern is a line of a template.
type pattern struct {
	// pieces are the text around its actions.
	pieces []string
	indent int
	// prints is set when it has an action that gives text.
	prints bool
}

func patternOf(line string) pattern {
	return pattern{action().Split(strings.TrimSpace(line), -1), document.Indentation(line), strings.Contains(silentAction().ReplaceAllString(line, ""), "{{")}
}

// fit returns 0 if the pattern can't produce a line, and otherwise a score that is higher for a more certain match.
func (p pattern) fit(content string, indent int) int {
	if len(p.pieces) == 0 || p.pieces[0] == "" && strings.Trim(strings.Join(p.pieces, ""), `:-" `) == "" || len(p.pieces) == 1 && content != p.pieces[0] ||
		!strings.HasPrefix(content, p.pieces[0]) || !strings.HasSuffix(content, p.pieces[len(p.pieces)-1]) {
		return 0
	}
	for _, piece := range p.pieces {
		var found bool
		if _, content, found = strings.Cut(content, piece); !found {
			return 0
		}
	}
	if indent != p.indent {
		// Helm trims a document's first line, and nothing else changes the indentation of a template's line.
		if indent > 0 {
			return 0
		}
		return 1
	}
	if len(p.pieces) == 1 {
		return 4
	}
	return 3
}

// The costs of going from one line of a template to another, against a gain of 100 for each point of fit.
const (
	costOfLine     = 1
	costOfJump     = 20
	costOfLoop     = 90
	costOfDocument = 2000
	// gainOfAction is for a line that matches no template line, and so comes from an action such as toYaml or include.
	gainOfAction = 50
	// maxAligned limits the product of the two lengths. Only CRDs are longer, and those are nearly all plain text.
	maxAligned = 20_000_000
)

// align returns, for each line of a document, the index of the template line that produced it. It finds
// the likeliest path through the template, which may jump ahead past an `if` and back in a `range`.
func align(rendered, template []string) []int {
	lines := make([]int, len(rendered))
	if len(rendered)*len(template) > maxAligned {
		for i, at := 0, 0; i < len(rendered); i++ {
			at += max(slices.Index(template[at:], rendered[i]), 0)
			lines[i] = at
		}
		return lines
	}
	patterns := make([]pattern, len(template))
	for j, line := range template {
		patterns[j] = patternOf(line)
	}
	scores, from := make([]int, len(template)), make([][]int32, len(rendered))
	for i, line := range rendered {
		scores, from[i] = arrivals(scores, template)
		for j, p := range patterns {
			if fit := p.fit(strings.TrimSpace(line), document.Indentation(line)); fit > 0 {
				scores[j] += 100 * fit
			} else if p.prints {
				scores[j] += gainOfAction
			}
		}
	}
	for i, j := len(rendered)-1, slices.Index(scores, slices.Max(scores)); i >= 0; i-- {
		lines[i], j = j, int(from[i][j])
	}
	return lines
}

// arrivals gives the best score with which each line of a template can be reached, and from which line.
func arrivals(scores []int, template []string) (best []int, from []int32) {
	best, from = make([]int, len(scores)), make([]int32, len(scores))
	offer := func(to, at, score int) {
		if score > best[to] {
			best[to], from[to] = score, int32(at)
		}
	}
	for j := range scores {
		if best[j], from[j] = scores[j]-costOfLine, int32(j); j > 0 {
			offer(j, j-1, scores[j-1])
		}
	}
	for _, way := range []struct{ start, step, cost int }{{0, 1, costOfJump}, {len(scores) - 1, -1, costOfLoop}} {
		carried, at := scores[way.start], way.start
		for j := way.start; j >= 0 && j < len(scores); j += way.step {
			if carried -= costOfLine; strings.HasPrefix(template[j], "---") {
				carried -= costOfDocument
			}
			if offer(j, at, carried-way.cost); scores[j] > carried {
				carried, at = scores[j], j
			}
		}
	}
	return best, from
}
