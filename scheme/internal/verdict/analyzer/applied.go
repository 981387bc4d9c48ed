package analyzer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/secret"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/listitem"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict/exchange"
)

// updates reports whether the request updates a live object.
func (p *Pass) updates() bool { return p.View != nil && p.View.Old != nil }

// each visits the causes and notices of one reason.
func (p *Pass) each(reason server.Reason, visit func(server.Cause)) {
	for _, causes := range [][]server.Cause{p.Exchange.Causes, p.Exchange.Notices} {
		for _, cause := range causes {
			if cause.Reason == reason {
				visit(cause)
			}
		}
	}
}

// mergedPath returns the path of a cause in the merged object.
func (p *Pass) mergedPath(cause server.Cause) fieldpath.Path {
	if cause.Path != nil || cause.Field == "" {
		return cause.Path
	}
	return p.Exchange.LocateMerged(cause.Field, cause.Value)
}

// isSource reports whether a path in the user's object names a different field, from which the server derived the merged field.
func isSource(own, merged fieldpath.Path) bool {
	return len(own) > 0 && !slices.Contains(merged, any(own.Key()))
}

// about returns a problem for a cause, positioned in the user's object.
func (p *Pass) about(code diag.Code, cause server.Cause, message string) diag.Problem {
	problem := p.fromServer(code, p.Exchange.Original(p.Exchange.FromMerged(p.mergedPath(cause))), message, cause.Text)
	problem.Field = cmp.Or(cause.Field, problem.Field)
	return problem
}

// liveValue is a field of the live object.
type liveValue struct {
	value   any
	secret  bool
	related []diag.Related
}

// liveAt reads a path of Response.Old, and finds it in the live object's file.
func (p *Pass) liveAt(path fieldpath.Path) liveValue {
	old := manifest.Decode(p.Exchange.Old)
	value, _ := path.Get(old)
	found := liveValue{value: value, secret: secret.At(old, path, value)}
	if p.updates() {
		given := manifest.Decode(p.View.Old.Body)
		written, _ := listitem.Correspond(path, old, given)
		found.related = p.View.Old.Related(exchange.Source(given, written), "the live object has "+found.String())
	}
	return found
}

// liveCounterpart is like liveAt, but takes a path in another state of the object.
func (p *Pass) liveCounterpart(path fieldpath.Path, in map[string]any) liveValue {
	if inLive, whole := listitem.Correspond(path, in, manifest.Decode(p.Exchange.Old)); whole {
		return p.liveAt(inLive)
	}
	return liveValue{}
}

func (v liveValue) String() string {
	switch {
	case v.value == nil:
		return "no such field"
	case v.secret:
		return "another value"
	}
	return "`" + fieldpath.Show(v.value) + "`"
}

// restore returns a fix that sets the field to the live value, or removes it if the live object doesn't have it.
func (v liveValue) restore(object *manifest.Object, path fieldpath.Path) *diag.Fix {
	text := fieldpath.JSON(v.value)
	switch value := v.value.(type) {
	case nil:
		return dropField(object, path)
	case map[string]any, []any:
		return nil
	case string:
		if object.Document.Format == document.YAML {
			text = document.Scalar(value)
		}
	}
	if v.secret {
		return nil
	}
	return object.Document.ReplaceSource(object.Base.Child(path...), "Restore "+fieldpath.Shorten(text, 40), text)
}

// dropField removes a key with a scalar, where the two have a line to themselves and the map has other keys.
func dropField(object *manifest.Object, path fieldpath.Path) *diag.Fix {
	doc, at := object.Document, object.Base.Child(path...)
	key, value, exact := doc.Find(at)
	if !exact || key == nil || doc.Format != document.YAML || key.Line != value.Line || doc.Source(at) == "" || len(path.Parent().Map(object.Value)) < 2 {
		return nil
	}
	line := doc.Lines()[key.Line-1]
	_, rest, _ := strings.Cut(line[strings.Index(line, ":")+1:], doc.Source(at))
	if rest = strings.TrimSpace(rest); document.Indentation(line) != key.Column-1 || rest != "" && rest[0] != '#' || key.Line == 1 {
		return nil
	}
	span := diag.Span{Line: key.Line - 1, Column: len([]rune(doc.Lines()[key.Line-2])) + 1, EndLine: key.Line, EndColumn: len([]rune(line)) + 1}
	return &diag.Fix{Title: "Remove " + path.Key(), Edits: []diag.Edit{{Span: span}}}
}
