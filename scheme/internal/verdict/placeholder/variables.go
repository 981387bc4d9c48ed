// Package placeholder deals with values that aren't in the text: variables that a deployment tool fills in,
// and what SOPS has encrypted. It tells which problems hold whatever those values turn out to be.
package placeholder

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

var (
	// variable matches the forms that envsubst and Flux share: the escape, the name, then a default or another operation.
	variable = spelling.Pattern(`\$(\$?)\{([A-Za-z_]\w*)(?:(:?[=-])([^{}\r\n]*)|([:/#%^,][^{}\r\n]*))?\}`)
	// token stands for an unknown variable. It is a plain scalar anywhere in YAML, and fits most names.
	token = spelling.Pattern(tokenPrefix + `[0-9a-f]{8}`)
)

const tokenPrefix = "u0x"

// Substitute gives variables their values or defaults, and marks the rest as unknown if that is asked for.
func Substitute(doc document.Document, options protocol.Placeholders) document.Document {
	if !options.Any() || !bytes.Contains(doc.Text, []byte("${")) {
		return doc
	}
	var substitutions []document.Substitution
	for _, match := range variable().FindAllSubmatchIndex(doc.Text, -1) {
		part := func(group int) string { return string(doc.Text[max(match[2*group], 0):max(match[2*group+1], 0)]) }
		escape, name, defaulting, fallback, operation := part(1), part(2), part(3), part(4), part(5)
		next := document.Substitution{Start: match[0], End: match[1]}
		switch value, given := options.Values[name]; {
		case escape != "":
			next.End = next.Start + len(escape)
		case defaulting != "" && (!given || value == "" && defaulting[0] == ':'):
			next.Text = fallback
		case given && operation == "":
			next.Text = value
		case given || options.Unknown:
			next.Text, next.StandsIn = fmt.Sprintf("%s%08x", tokenPrefix, crc32.ChecksumIEEE([]byte(part(0)))), true
		default:
			continue
		}
		substitutions = append(substitutions, next)
	}
	return doc.Substitute(substitutions)
}

func hasToken(text string) bool {
	return strings.Contains(text, tokenPrefix) && token().MatchString(text)
}

// IsUnknown reports whether a string is encrypted, or holds an unknown variable.
func IsUnknown(text string) bool { return isEncrypted(text) || hasToken(text) }
