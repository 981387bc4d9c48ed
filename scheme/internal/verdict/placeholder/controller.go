package placeholder

import (
	"strings"

	"github.com/fluxcd/pkg/envsubst/parse"

	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

// Use is a variable that a text reads.
type Use struct {
	Name string
	// Expression is the whole `${...}` that it is in.
	Expression string
	HasDefault bool
}

// Uses lists the variables of a text, in its order.
func Uses(text string) (uses []Use) {
	for at := 0; at+1 < len(text); at++ {
		switch text[at : at+2] {
		case "$$":
			at++
		case "${":
			if expression, tree := firstExpression(text[at:]); tree != nil {
				uses, at = append(uses, usesIn(tree, expression)...), at+len(expression)-1
			}
		}
	}
	return uses
}

func usesIn(node parse.Node, expression string) (uses []Use) {
	switch node := node.(type) {
	case *parse.ListNode:
		for _, inner := range node.Nodes {
			uses = append(uses, usesIn(inner, expression)...)
		}
	case *parse.FuncNode:
		uses = []Use{{Name: node.Param, Expression: expression, HasDefault: hasDefault(node)}}
	}
	return uses
}

func hasDefault(node *parse.FuncNode) bool { return strings.ContainsAny(node.Name, "=-+?") }

// StandIns maps the token of each unknown value to the text that it replaces. Tokens let an unknown value pass through another build.
type StandIns map[string]string

// Add returns the token of an unknown value, which messages show as the given text.
func (s StandIns) Add(written string) string {
	s[tokenFor(written)] = written
	return tokenFor(written)
}

// ReplaceEncrypted replaces each value that SOPS has encrypted with an unknown value.
func (s StandIns) ReplaceEncrypted(object any) {
	fieldpath.Walk(object, func(path fieldpath.Path, value any) bool {
		if text, _ := value.(string); IsEncrypted(text) {
			path.Set(object, s.Add("${encrypted}"))
		}
		return true
	})
}

// Spell replaces each token with what the user wrote.
func (s StandIns) Spell(text string) string {
	if !hasToken(text) {
		return text
	}
	return token().ReplaceAllStringFunc(text, func(found string) string {
		if written, isKnown := s[found]; isKnown {
			return written
		}
		return found
	})
}

// Restore takes a document that was made from Spell(original), and replaces the same values with their tokens again.
func (s StandIns) Restore(doc document.Document, original string) document.Document {
	isUnknown := map[string]bool{}
	for _, found := range token().FindAllString(original, -1) {
		isUnknown[s[found]] = true
	}
	var substitutions []document.Substitution
	text := string(doc.Text)
	for _, use := range Uses(text) {
		done := 0
		if len(substitutions) > 0 {
			done = substitutions[len(substitutions)-1].End
		}
		if at := strings.Index(text[done:], use.Expression); at >= 0 && isUnknown[use.Expression] {
			substitutions = append(substitutions, document.Substitution{Start: done + at, End: done + at + len(use.Expression), Text: tokenFor(use.Expression), StandsIn: true})
		}
	}
	return doc.Substitute(substitutions)
}
