// Package placeholder deals with values that aren't in the text: variables that a deployment tool fills in,
// and values that SOPS has encrypted. It determines which problems occur whatever those values turn out to be.
package placeholder

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/envsubst"
	"github.com/fluxcd/pkg/envsubst/parse"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

const tokenPrefix = "u0x"

// token matches the text that replaces an unknown variable. That text is a plain scalar anywhere in YAML, and is valid in most names.
var token = spelling.Pattern(tokenPrefix + `[0-9a-f]{8}`)

// malformed is the token that replaces the `${` of an expression that Flux can't parse.
const malformed = tokenPrefix + "0bad0bad"

// switchKey is the label or annotation with which an object opts out of Flux's substitution.
const switchKey = "kustomize.toolkit.fluxcd.io/substitute"

func tokenFor(text string) string {
	return fmt.Sprintf("%s%08x", tokenPrefix, crc32.ChecksumIEEE([]byte(text)))
}

// MayHaveVariables reports whether Substitute could change a text.
func MayHaveVariables(text []byte) bool {
	return bytes.Contains(text, []byte("${")) || bytes.Contains(text, []byte("$$"))
}

// Substitute fills in variables as Flux does, and marks the rest as unknown if that is asked for. It gives
// Flux's library one expression at a time, so that each problem can be placed in the text as it is written.
func Substitute(doc document.Document, options protocol.Placeholders) document.Document {
	if !options.Any() || !MayHaveVariables(doc.Text) || doc.Build != nil && doc.Build.HasOwnVariables || IsSwitchedOff(doc) {
		return doc
	}
	var substitutions []document.Substitution
	text := string(doc.Text)
	for at := 0; at+1 < len(text); at++ {
		if text[at] != '$' {
			continue
		}
		switch text[at+1] {
		case '$':
			substitutions, at = append(substitutions, document.Substitution{Start: at, End: at + 1}), at+1
		case '{':
			next, isChanged := substitute(text[at:], options)
			// Flux never substitutes variables in a chart's output, so a shell script there isn't a mistake.
			if isChanged && (next.Text != malformed || doc.Build == nil || !doc.Build.IsChart) {
				substitutions = append(substitutions, document.Substitution{Start: at, End: at + next.End, Text: next.Text, StandsIn: next.StandsIn})
			}
			at += next.End - 1
		}
	}
	return doc.Substitute(substitutions)
}

// IsSwitchedOff reports whether an object opts out of substitution.
func IsSwitchedOff(doc document.Document) bool {
	if !bytes.Contains(doc.Text, []byte(switchKey)) {
		return false
	}
	objects, _ := manifest.Read(doc.Parse(document.DefaultMaxBytes))
	return slices.ContainsFunc(objects, func(object *manifest.Object) bool {
		return fieldpath.Path{"metadata", "labels"}.Map(object.Value)[switchKey] == "disabled" ||
			fieldpath.Path{"metadata", "annotations"}.Map(object.Value)[switchKey] == "disabled"
	})
}

// substitute evaluates the expression at the start of a text.
func substitute(text string, options protocol.Placeholders) (_ document.Substitution, isChanged bool) {
	expression, tree := firstExpression(text)
	if tree != nil && isKnown(tree, options.Values) {
		if value, err := evaluate(expression, options.Values); err == nil {
			return document.Substitution{End: len(expression), Text: value}, true
		}
	} else if tree != nil {
		return document.Substitution{End: len(expression), Text: tokenFor(expression), StandsIn: true}, options.Unknown
	}
	return document.Substitution{End: len("${"), Text: malformed, StandsIn: true}, true
}

// firstExpression tries the closing braces of a line in turn, since only the parser knows which one ends it.
func firstExpression(text string) (string, parse.Node) {
	const mostBraces = 32
	end := 0
	for range mostBraces {
		next := strings.IndexAny(text[end:], "}\r\n")
		if next < 0 || text[end+next] != '}' {
			break
		}
		end += next + 1
		if tree, err := parse.Parse(text[:end]); err == nil {
			return text[:end], tree.Root
		}
	}
	return "", nil
}

func evaluate(expression string, values map[string]string) (value string, err error) {
	// The library panics on some offsets of a substring.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return envsubst.Eval(expression, func(name string) (string, bool) { return values[name], true })
}

// isKnown reports whether an expression's value depends on no variable that lacks both a value and a default.
func isKnown(node parse.Node, values map[string]string) bool {
	allKnown := func(nodes []parse.Node) bool {
		return !slices.ContainsFunc(nodes, func(inner parse.Node) bool { return !isKnown(inner, values) })
	}
	switch node := node.(type) {
	case *parse.ListNode:
		return allKnown(node.Nodes)
	case *parse.FuncNode:
		value, isGiven := values[node.Param]
		if IsUnknown(value) {
			return false
		}
		if hasDefault(node) {
			return value != "" || allKnown(node.Args)
		}
		return isGiven && allKnown(node.Args)
	}
	return true
}

func hasToken(text string) bool {
	return strings.Contains(text, tokenPrefix) && token().MatchString(text)
}

// IsUnknown reports whether a string is encrypted, or contains an unknown variable.
func IsUnknown(text string) bool { return IsEncrypted(text) || hasToken(text) }
