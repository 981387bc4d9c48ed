package document

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	yaml "go.yaml.in/yaml/v3"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

const curlyQuotes = "“”‘’"

func hasOddCharacter(text []byte) bool {
	for _, c := range text {
		if c >= 0x80 {
			return bytes.ContainsAny(text, curlyQuotes+"\uFFFD")
		}
	}
	return false
}

// findLosses warns about everything that kubectl's reader silently drops or changes.
func (p *Parsed) findLosses() {
	p.walkNodes(nil, p.Root(), func(path fieldpath.Path, node *yaml.Node, isKey bool) {
		switch node.Kind {
		case yaml.MappingNode:
			p.findLostKeys(path, node)
		case yaml.ScalarNode:
			p.findChangedText(path, node, isKey)
		}
	})
	if p.tree.trailing {
		p.warn(diag.UnreadText, nil, p.LineSpan(p.firstUnreadLine()),
			"kubectl stops reading before this line and ignores the rest of the document; start another object with `---`", nil)
	}
}

func (p *Parsed) warn(code diag.Code, path fieldpath.Path, span diag.Span, message string, fix *diag.Fix, related ...diag.Related) {
	const most = 100
	if len(p.Problems) == most {
		p.Problems = append(p.Problems, p.Problem(diag.TooManyProblems, span, fmt.Sprintf("only the first %d warnings about dropped or changed text are shown for a document; there are more from here on", most)))
	}
	if len(p.Problems) >= most {
		return
	}
	problem := p.Problem(code, span, message)
	problem.Path, problem.Field, problem.Related = p.inObject(path).String(), p.inObject(path).String(), related
	problem.Offer(fix)
	p.Problems = append(p.Problems, problem)
}

// inObject makes a path relative to the object. An item cut from a YAML list is wrapped in a list of one.
func (p *Parsed) inObject(path fieldpath.Path) fieldpath.Path {
	if p.IsItem() && p.Format != JSON && len(path) > 0 {
		return path[1:]
	}
	return path
}

func (p *Parsed) lost(key *yaml.Node) diag.Related {
	return diag.Related{Span: p.NodeSpan(key), Message: "this value is lost"}
}

// linesAbove gives a distance instead of a line number, so that a message stays true when its document moves.
func linesAbove(earlier, later *yaml.Node) string {
	if earlier.Line == later.Line {
		return "earlier on this line"
	}
	return spelling.Count(later.Line-earlier.Line, "line") + " above"
}

func (p *Parsed) findLostKeys(path fieldpath.Path, mapping *yaml.Node) {
	written := map[string]*yaml.Node{}
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		key := mapping.Content[i]
		if isMerge(key) {
			for _, name := range slices.Sorted(maps.Keys(p.tree.merged(mapping.Content[i+1]))) {
				if earlier := written[name]; earlier != nil {
					p.warn(diag.MergeOverwrites, path.Child(name), p.NodeSpan(key), fmt.Sprintf(
						"this merge overwrites the `%s` written %s, although explicit keys take precedence in the YAML specification; put `<<` first", name, linesAbove(earlier, key)), nil, p.lost(earlier))
				}
			}
			continue
		}
		name := KeyName(key)
		earlier := written[name]
		switch {
		case earlier == nil:
		case len(p.inObject(path)) == 0 && (name == "apiVersion" || name == "kind"):
			var fix *diag.Fix
			if mapping.Style == 0 && key.Column == 1 {
				fix = &diag.Fix{Title: "Insert ---", Edits: []diag.Edit{{Span: diag.At(key.Line, 1, 0), Text: "---\n"}}}
			}
			p.warn(diag.MissingSeparator, nil, p.NodeSpan(key), fmt.Sprintf(
				"`%s` is a duplicate key: is a `---` missing? Without it the later keys overwrite the earlier ones, and the object above is never created", name), fix, p.lost(earlier))
			return
		default:
			p.warn(diag.DuplicateKey, path.Child(name), p.NodeSpan(key), fmt.Sprintf(
				"duplicate key: kubectl keeps this `%s` and silently drops the one %s", name, linesAbove(earlier, key)), nil, p.lost(earlier))
		}
		written[name] = key
	}
}

func (p *Parsed) findChangedText(path fieldpath.Path, node *yaml.Node, isKey bool) {
	text := node.Value
	switch {
	case isKey && KeyName(node) != text:
		p.warn(diag.RenamedKey, path, p.NodeSpan(node), fmt.Sprintf("YAML 1.1 turns the key `%s` into `%s`; quote it to keep it", text, KeyName(node)),
			p.replace(node, "Quote the key", strconv.Quote(text)))
	case strings.ContainsRune(text, '\uFFFD'):
		p.warn(diag.InvalidEncoding, path, p.NodeSpan(node),
			"a byte here isn't UTF-8 (Windows-1252, perhaps) and is stored as the replacement character U+FFFD; save the file as UTF-8", nil)
	case !isKey && node.Style == 0 && isOctal(text) && !isFileMode(path.Key()):
		read, _ := strconv.ParseInt(text, 8, 64)
		meant, _ := strconv.ParseInt(text, 10, 64)
		p.warn(diag.OctalNumber, path, p.NodeSpan(node), fmt.Sprintf("YAML 1.1 reads `%s` as octal, which makes it %d; write `%d` or `%[2]d`", text, read, meant),
			p.replace(node, fmt.Sprint("Change to ", meant), fmt.Sprint(meant)))
	case node.Style == 0 && isCurlyQuoted(text):
		p.warn(diag.CurlyQuotes, path, p.NodeSpan(node), "YAML doesn't treat curly quotes as quotes, so they become part of the value; use straight quotes",
			p.replace(node, "Use straight quotes", strconv.Quote(strings.Trim(text, curlyQuotes+`"'`))))
	}
}

// isOctal reports whether a leading zero changes a number's value.
func isOctal(text string) bool {
	octal, err := strconv.ParseInt(text, 8, 64)
	decimal, _ := strconv.ParseInt(text, 10, 64)
	return err == nil && octal != decimal && mayBeOctal([]byte(text))
}

func isFileMode(key string) bool {
	key = strings.ToLower(key)
	return strings.HasSuffix(key, "mode") || strings.HasSuffix(key, "umask") || strings.Contains(key, "perm")
}

func isCurlyQuoted(text string) bool {
	return strings.TrimLeft(text, curlyQuotes) != text && strings.TrimRight(text, curlyQuotes+`"'`) != text
}

// firstUnreadLine is the first line with content after the document's value.
func (p *Parsed) firstUnreadLine() int {
	last := p.Root()
	for len(last.Content) > 0 {
		last = last.Content[len(last.Content)-1]
	}
	for number := last.Line + 1; number <= len(p.Lines()); number++ {
		line := p.line(number)
		if !isBlank(line) && Indentation(line) < p.Root().Column && strings.Trim(line, " \t.]},") != "" {
			return number
		}
	}
	return last.Line
}
