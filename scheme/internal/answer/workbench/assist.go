package workbench

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/explain"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/release"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
)

// documentAt returns the document that the cursor is in, and the cursor's place in it.
func (w *Workbench) documentAt(cursor protocol.Place) (_ document.Document, line, column int) {
	texts := map[string]string{protocol.DefinitionPane: w.bench.Definition, protocol.ObjectPane: w.bench.Object, protocol.OldPane: w.bench.Old}
	return workspace.DocumentIn([]byte(texts[cursor.File]), cursor)
}

// Hover describes the field under the pointer.
func (w *Workbench) Hover(cursor protocol.Place) protocol.Field {
	doc, line, column := w.documentAt(cursor)
	return explain.Hover(w.checker.Catalog, w.base.Rules, doc.Parse(w.base.MaxDocumentBytes), line, column)
}

// Complete suggests names of CEL in an expression, whether it is being tried or is part of a definition, and otherwise those of YAML.
func (w *Workbench) Complete(trial protocol.BenchTrial, cursor protocol.Place) protocol.BenchCompletions {
	if cursor.File == protocol.ExpressionPane {
		at := w.scopeNamed(trial.At, w.kindOf(w.readObject()))
		return w.completeIn(at, between(trial.Expression, 1, 1, cursor.Line, cursor.Column))
	}
	doc, line, column := w.documentAt(cursor)
	parsed := doc.Parse(w.base.MaxDocumentBytes)
	if path, start, found := parsed.ValueAround(line, column); found {
		if at, isExpression := w.scopeAt(parsed, path); isExpression {
			typed := between(string(doc.Text), start.Line, start.Column, line, column)
			if strings.HasPrefix(typed, `"`) || strings.HasPrefix(typed, "'") {
				typed = typed[1:]
			}
			return w.completeIn(at, typed)
		}
	}
	return protocol.BenchCompletions{Completions: explain.Complete(w.checker.Catalog, string(doc.Text), line, column, w.base.MaxDocumentBytes)}
}

// between cuts a text from one place to another.
func between(text string, line, column, endLine, endColumn int) string {
	var cut strings.Builder
	for atLine, content := range strings.SplitAfter(text, "\n") {
		for atColumn, character := range []rune(content) {
			at := []int{atLine + 1, atColumn + 1}
			if slices.Compare(at, []int{line, column}) >= 0 && slices.Compare(at, []int{endLine, endColumn}) < 0 {
				cut.WriteRune(character)
			}
		}
	}
	return cut.String()
}

// scopeAt reports whether a path of a document holds an expression, and what that can read.
func (w *Workbench) scopeAt(parsed *document.Parsed, path fieldpath.Path) (_ scope, isExpression bool) {
	objects, _ := manifest.Read(parsed)
	at := slices.IndexFunc(objects, func(object *manifest.Object) bool { return path.Within(object.Base) })
	if at < 0 || !slices.Contains([]string{"rule", "expression", "messageExpression", "valueExpression"}, path.Key()) {
		return scope{}, false
	}
	object := objects[at]
	if isAdmission(object, policyKind) {
		return scope{policy: &policy{Object: object}}, true
	}
	crd, err := openapi.ParseCRD(object.Body())
	if path = path[len(object.Base):]; err != nil || path.Parent().Parent().Key() != "x-kubernetes-validations" {
		return scope{}, false
	}
	for written, version := range crd.VersionsIn(object.Value) {
		if root := written.Child("schema", openapi.SchemaKey); path.Within(root) {
			schema, _ := w.checker.Catalog.SchemaIn(crd, version)
			return scope{schema: schemaAt(schema, path[len(root):len(path)-3])}, true
		}
	}
	return scope{}, false
}

// schemaAt follows the keywords of a schema as it is written.
func schemaAt(schema *openapi.Schema, path fieldpath.Path) *openapi.Schema {
	switch {
	case len(path) == 0:
		return schema
	case path[0] == "items":
		return schemaAt(schema.Item(), path[1:])
	case path[0] == "additionalProperties":
		return schemaAt(schema.Values(), path[1:])
	case path[0] == "properties" && len(path) > 1:
		return schemaAt(schema.Field(path[:2].Key()), path[2:])
	}
	return nil
}

func (w *Workbench) completeIn(at scope, typed string) protocol.BenchCompletions {
	names := completer{rules: w.base.Rules, minor: release.Number(w.checker.Catalog.Release.Name), isRule: at.policy == nil}
	if at.policy != nil {
		names.variables = w.variablesOf(*at.policy)
	} else if at.schema != nil {
		names.variables = variables{"self": at.schema, "oldSelf": at.schema}
	}
	return protocol.BenchCompletions{Completions: names.complete(typed), InExpression: true}
}

// variablesOf gives `object` the schema of the object that is being tried, or else of the first resource that the policy matches.
func (w *Workbench) variablesOf(p policy) variables {
	served := w.checker.Catalog
	schemaOf := func(entry *catalog.Entry) *openapi.Schema {
		if entry == nil {
			return nil
		}
		// A kind without a schema has no names to offer.
		schema, _ := served.Schema(entry)
		return schema.Root
	}
	var object *openapi.Schema
	if s := w.readObject(); s.object != nil {
		object = schemaOf(served.Map(s.object.GVK))
	}
	matched := fieldpath.Path{"spec", "matchConstraints", "resourceRules", 0}.Map(p.Value)
	for _, entry := range served.Kinds() {
		if object == nil && entry.Group == fieldpath.Text(matched, "apiGroups", 0) && entry.Resource.Resource == fieldpath.Text(matched, "resources", 0) {
			object = schemaOf(entry)
		}
	}
	own := &openapi.Schema{Keywords: openapi.Keywords{Type: "object", Properties: map[string]*openapi.Schema{}}}
	known := variables{"object": object, "oldObject": object, "variables": own, "authorizer": nil}
	if paramKind := paramKindOf(p.Object); paramKind.Kind != "" {
		known["params"] = schemaOf(served.Kind(paramKind))
	}
	for name, encoded := range w.base.Rules.PolicyVariableSchemas() {
		schema := &openapi.Schema{}
		if json.Unmarshal(encoded, schema) == nil {
			known[name] = schema
		}
	}
	for _, variable := range listIn(p.Value, "spec", "variables") {
		own.Properties[fieldpath.Text(variable, "name")] = cmp.Or(known.schemaOf(strings.TrimSpace(fieldpath.Text(variable, "expression"))), &openapi.Schema{})
	}
	return known
}
