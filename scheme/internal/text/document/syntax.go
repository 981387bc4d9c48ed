package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kindscope/kindscope/internal/model/diag"
)

var (
	yamlLine      = regexp.MustCompile(`^line (\d+): `)
	unknownAnchor = regexp.MustCompile(`unknown anchor '(.*)' referenced`)
	helmAction    = regexp.MustCompile(`(?m)^[^#"'\n]*?(\{\{)`)
	notANumber    = regexp.MustCompile(`(?i)[-+]?\.(inf|nan)\b`)
	nullKey       = regexp.MustCompile(`(?m)^[ -]*(~|null|Null|NULL)?:(\s|$)`)
	lineComment   = regexp.MustCompile(`\A\s*//`)
	oddSpace      = regexp.MustCompile(`:\x{A0}`)
	lonelyComma   = regexp.MustCompile(`,\s*[\]}]$`)
)

func (p *Parsed) refuseJSON() {
	_, err := jsonLength(p.Text)
	offset, message := len(bytes.TrimSpace(p.Text))-1, "the JSON ends before all its brackets are closed"
	var syntax *json.SyntaxError
	if errors.As(err, &syntax) {
		offset, message = int(syntax.Offset)-1, "this isn't valid JSON: "+syntax.Error()
		if bytes.HasPrefix(p.Text[offset:], []byte("//")) || bytes.HasPrefix(p.Text[offset:], []byte("/*")) {
			message = "JSON doesn't allow comments; remove this one"
		} else if comma := lonelyComma.FindIndex(p.Text[:syntax.Offset]); comma != nil {
			offset, message = comma[0], "JSON doesn't allow a comma before a closing bracket; remove it"
		}
	}
	p.refuse(p.spanAt(offset, 1), diag.Syntax, message).Original = fmt.Sprint(err)
}

// refuseYAML reports a parser's error at its real position, with a clearer message.
func (p *Parsed) refuseYAML(err error, outline outline) {
	cause := strings.TrimPrefix(err.Error(), "yaml: ")
	line := 1
	if match := yamlLine.FindStringSubmatch(cause); match != nil {
		line, _ = strconv.Atoi(match[1])
		cause = cause[len(match[0]):]
		// The parser, unlike its scanner, counts lines from 0.
		if strings.HasPrefix(cause, "did not find expected") && !strings.Contains(cause, "comment") && !strings.Contains(cause, "alphabetic") {
			line++
		}
	}
	if p.Format == LooseJSON && outline.action < 0 {
		p.refuseJSON()
		return
	}
	span, message := p.explainYAML(cause, line, outline)
	code := diag.Syntax
	// Template braces inside a string are blamed only if the error is on their line.
	if inLine := helmAction.FindStringSubmatchIndex(p.line(span.Line)); outline.action >= 0 || inLine != nil {
		if code = diag.Template; outline.action >= 0 {
			span = p.spanAt(outline.action, 2)
		} else {
			span = diag.At(span.Line, utf8.RuneCountInString(p.line(span.Line)[:inLine[2]])+1, 2)
		}
		message = "`{{` starts a template, which isn't valid YAML until it is rendered; check the output of `helm template`, or quote the value"
	}
	p.refuse(span, code, message).Original = yamlError(err)
}

func yamlError(err error) string { return "error converting YAML to JSON: " + err.Error() }

func (p *Parsed) explainYAML(cause string, line int, outline outline) (diag.Span, string) {
	has := func(part string) bool { return strings.Contains(cause, part) }
	span, text := p.LineSpan(line), p.line(line)
	found := func(pattern *regexp.Regexp) diag.Span {
		if match := pattern.FindIndex(p.Text); match != nil {
			return p.spanAt(match[0], match[1]-match[0])
		}
		return span
	}
	switch {
	case bytes.HasPrefix(bytes.TrimSpace(p.Text), []byte("%")) || strings.HasPrefix(p.line(p.StartLine()), "%"):
		return p.startSpan(), "kubectl splits at `---` before it parses, so it refuses a directive such as `%YAML`; remove this line"
	case strings.HasPrefix(strings.TrimSpace(text), "```"):
		return span, "this is a Markdown code fence, copied along with the text; remove it"
	case lineComment.Match(p.Text):
		return found(lineComment), "`//` doesn't start a comment in JSON or YAML; remove it, or use `#` in YAML"
	case has("control characters") || has("UTF-8") || has("Unicode character"):
		return p.explainCharacter()
	case marginOf(text).hasTab():
		return diag.At(span.Line, strings.IndexByte(text, '\t')+1, 1), tabMessage(text)
	case has("tab character"):
		return diag.At(span.Line, Indentation(text)+1, 1), tabMessage("\t")
	case oddSpace.Match(p.Text):
		return found(oddSpace), "this colon is followed by a non-breaking space (U+00A0); replace it with an ordinary space"
	case outline.openQuote >= 0:
		return p.spanAt(outline.openQuote, 1), "this quote is never closed"
	case has("mapping values are not allowed"):
		return span, "a colon isn't allowed here; check this line's indentation, check that the key above has its colon, or quote the value if it contains `: `"
	case has("could not find expected ':'"):
		for line--; line > 1 && isBlank(p.line(line)); {
			line--
		}
		return p.LineSpan(line), "a key needs a colon and a space after it"
	case has("did not find expected key"), has("did not find expected '-'"):
		return span, "this line's indentation doesn't match the lines above it, or there is text after a closing quote"
	case has("did not find expected ','"):
		return span, "a comma or a closing bracket is missing here or just above"
	case has("cannot start any token"):
		return span, "a value can't start with `@`, `%` or a backquote; quote it"
	case has("unknown escape"):
		return span, "inside double quotes, a backslash starts an escape sequence; use single quotes or double the backslash"
	case has("did not find expected alphabetic"):
		return span, "`*` and `&` start an alias or an anchor; quote the value"
	case unknownAnchor.MatchString(cause):
		name := unknownAnchor.FindStringSubmatch(cause)[1]
		return found(regexp.MustCompile(`\*` + regexp.QuoteMeta(name))), "the anchor `&" + name + "` isn't defined before this alias in the same document"
	case has("unsupported value"):
		return found(notANumber), "JSON has no infinity or NaN; quote the value"
	case has("map key"):
		return found(nullKey), "a key must be a string, and this one is null, a list or a map"
	}
	return span, "this isn't valid YAML: " + cause
}

func (p *Parsed) explainCharacter() (diag.Span, string) {
	for offset, r := range string(p.Text) {
		switch {
		case r == 0:
			return p.spanAt(offset, 1), "this is a NUL byte, so the file is binary or is UTF-16 without a byte order mark; save it as UTF-8"
		case r == utf8.RuneError && !bytes.HasPrefix(p.Text[offset:], []byte("\uFFFD")):
			return p.spanAt(offset, 1), "this byte isn't UTF-8; save the file as UTF-8"
		case unicode.IsControl(r) && !strings.ContainsRune("\t\r\n\u0085", r), r == 0xFFFE, r == 0xFFFF:
			return p.spanAt(offset, 1), fmt.Sprintf("YAML doesn't allow the invisible control character %U, which often comes from text decoded in the wrong encoding", r)
		}
	}
	return p.startSpan(), "YAML doesn't allow one of this document's characters"
}
