package document

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	yamlnode "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

// replace returns a fix that replaces a scalar. Like every fix in this file, it is nil when the text's layout doesn't
// allow the edit. A fix is only a suggestion, unless it just changes letter case or its caller marks it safe.

func (p *Parsed) replace(node *yamlnode.Node, title, text string) *diag.Fix {
	if node == nil || p.source(node) == "" {
		return nil
	}
	return &diag.Fix{Title: title, Edits: []diag.Edit{{Span: p.NodeSpan(node), Text: text}}}
}

// ReplaceSource replaces the scalar at a path with text, which it doesn't quote.
func (p *Parsed) ReplaceSource(path fieldpath.Path, title, text string) *diag.Fix {
	if _, value, exact := p.Find(path); exact {
		return p.replace(value, title, text)
	}
	return nil
}

// ReplaceString replaces the scalar at a path with a string. It adds quotes if the scalar had them or the string needs them.
func (p *Parsed) ReplaceString(path fieldpath.Path, text string) *diag.Fix {
	if _, value, exact := p.Find(path); exact {
		return p.replace(value, "Change to "+text, spellLike(value, text)).SafeIf(strings.EqualFold(value.Value, text))
	}
	return nil
}

// RenameKey gives the key at a path another name.
func (p *Parsed) RenameKey(path fieldpath.Path, name string) *diag.Fix {
	if key, _, exact := p.Find(path); exact && key != nil {
		return p.replace(key, "Rename to "+name, spellLike(key, name)).SafeIf(strings.EqualFold(key.Value, name))
	}
	return nil
}

func spellLike(node *yamlnode.Node, text string) string {
	if node.Style != 0 {
		return strconv.Quote(text)
	}
	return Scalar(text)
}

// Scalar formats a string as YAML that kubectl reads back unchanged, without quotes where that is safe.
func Scalar(text string) string {
	if spelled, err := yaml.Marshal(text); err == nil && string(spelled) == text+"\n" && !strings.ContainsAny(text, ",[]{}") {
		return text
	}
	return fieldpath.JSON(text)
}

// Move returns a fix that moves the field at a path, with its comments, into the map at target.
func (p *Parsed) Move(path, target fieldpath.Path) *diag.Fix {
	key, _, exact := p.Find(path)
	_, from, _ := p.Find(path.Parent())
	_, into, found := p.Find(target)
	if !exact || !found || key == nil || p.untabbed != nil || !isBlockMap(from) || !isBlockMap(into) || !slices.Contains(from.Content, key) {
		return nil
	}
	if _, taken := p.tree.entries(into)[key.Value]; taken || Indentation(p.line(key.Line)) != key.Column-1 {
		return nil
	}
	first, last := key.Line, p.lastLine(key)
	for strings.HasPrefix(p.line(first-1), strings.Repeat(" ", key.Column-1)+"#") {
		first--
	}
	var moved strings.Builder
	for _, line := range p.Lines()[first-1 : last] {
		moved.WriteByte('\n')
		if line != "" {
			moved.WriteString(strings.Repeat(" ", into.Content[0].Column-1) + line[min(Indentation(line), key.Column-1):])
		}
	}
	cut := diag.Edit{Span: diag.Span{Line: first - 1, Column: p.endColumn(first - 1), EndLine: last, EndColumn: p.endColumn(last)}}
	fix := &diag.Fix{Title: "Move " + key.Value}
	end := p.lastLine(into.Content[len(into.Content)-2])
	if end == last || end == first-1 {
		cut.Text = moved.String()
		fix.Edits = []diag.Edit{cut}
		return fix
	}
	fix.Edits = []diag.Edit{cut, {Span: diag.At(end, p.endColumn(end), 0), Text: moved.String()}}
	slices.SortFunc(fix.Edits, func(a, b diag.Edit) int { return a.Line - b.Line })
	return fix
}

// AddEntry writes a key and a string as the first entry of the map at a path.
func (p *Parsed) AddEntry(path fieldpath.Path, key, value string) *diag.Fix {
	return p.addFirst(path, key, value, spellLike)
}

// AddSource is like AddEntry, but doesn't quote the value, which may be a number.
func (p *Parsed) AddSource(path fieldpath.Path, key, text string) *diag.Fix {
	return p.addFirst(path, key, text, func(_ *yamlnode.Node, text string) string { return text })
}

func (p *Parsed) addFirst(path fieldpath.Path, key, value string, spell func(*yamlnode.Node, string) string) *diag.Fix {
	_, mapping, exact := p.Find(path)
	if !exact || mapping.Kind != yamlnode.MappingNode || len(mapping.Content) == 0 {
		return nil
	}
	first := mapping.Content[0]
	entry, separator := spellLike(first, key)+": "+spell(first, value), ", "
	if isBlockMap(mapping) {
		separator = "\n" + strings.Repeat(" ", first.Column-1)
	}
	return &diag.Fix{Title: "Add " + key + ": " + value, Edits: []diag.Edit{{Span: diag.At(first.Line, first.Column, 0), Text: entry + separator}}}
}

func isBlockMap(node *yamlnode.Node) bool {
	return node.Kind == yamlnode.MappingNode && node.Style == 0 && len(node.Content) > 0
}

func (p *Parsed) endColumn(line int) int { return utf8.RuneCountInString(p.line(line)) + 1 }

// lastLine returns the last line of a block map's entry. A list may have the same indentation as its key.
func (p *Parsed) lastLine(key *yamlnode.Node) int {
	last := key.Line
	for number := key.Line + 1; number <= len(p.Lines()); number++ {
		line := p.line(number)
		indent := Indentation(line)
		switch {
		case strings.TrimSpace(line) == "", isBlank(line) && indent < key.Column:
		case indent >= key.Column, indent == key.Column-1 && strings.HasPrefix(line[indent:]+" ", "- "):
			last = number
		default:
			return last
		}
	}
	return last
}
