package inspect

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
	"github.com/kindscope/kindscope/scheme/internal/verdict/placeholder"
)

// Trace follows an object from bytes to the server's reply, and ends at the step that fails.
// Object is nil for a document that holds none.
func Trace(checker *verdict.Checker, origin document.Origin, parsed *document.Parsed, object *manifest.Object) []protocol.Step {
	steps := readerSteps(origin, parsed, object)
	switch {
	case object == nil:
	case parsed.IsSubstituted() && placeholder.Find(object) != nil:
		steps = append(steps, protocol.Step{Title: "Unknown values", Text: "The remaining steps depend on variables that have no value."})
	default:
		steps = append(steps, objectSteps(checker, object)...)
	}
	for i := range steps {
		if steps[i].Data = fieldpath.Shorten(parsed.AsWritten(steps[i].Data), 20_000); steps[i].Failure != "" {
			return steps[:i+1]
		}
	}
	return steps
}

func failures(problems []diag.Problem, keep func(diag.Problem) bool) string {
	var texts []string
	for _, problem := range problems {
		if problem.Severity == diag.Error && (keep == nil || keep(problem)) {
			texts = append(texts, problem.Text())
		}
	}
	return strings.Join(texts, "\n")
}

func readerSteps(origin document.Origin, parsed *document.Parsed, object *manifest.Object) []protocol.Step {
	const shownBytes = 32
	format, splitter, converter := "YAML", "yaml.YAMLReader.Read", "sigs.k8s.io/yaml.YAMLToJSON"
	if parsed.Format == document.JSON || parsed.Format == document.BrokenJSON {
		format, splitter, converter = "JSON", "json.Decoder.Decode", "runtime.RawExtension.UnmarshalJSON"
	}
	if parsed.Format == document.LooseJSON {
		format = "JSON at first, then YAML when that fails"
	}
	raw := parsed.Raw
	if _, isMap := parsed.Value.(map[string]any); isMap && parsed.Format != document.JSON {
		// kubectl's converter sorts the keys.
		raw = manifest.Encode(manifest.Decode(raw))
	}
	objects, problems := manifest.Read(parsed)
	decoded := protocol.Step{
		Title: "Object or list?", Func: "unstructured.UnstructuredJSONScheme.Decode", Failure: failures(problems, nil),
		Text:  "Anything with `items` is a list, which kubectl flattens. Anything else is one object, and must have a `kind`.",
		Facts: []protocol.Fact{{Name: "Go type", Value: "*unstructured.Unstructured"}},
	}
	if object != nil && len(object.Base) > 0 {
		decoded.Facts = []protocol.Fact{
			{Name: "Go type", Value: "*unstructured.UnstructuredList"}, {Name: "items", Value: strconv.Itoa(len(objects))}, {Name: "this one", Value: object.Base.String()},
		}
	} else if len(objects) == 0 {
		decoded.Facts, decoded.Failure = nil, cmp.Or(decoded.Failure, "This document holds no object, so kubectl skips it.")
	}
	return []protocol.Step{{
		Title: "Bytes", Func: "resource.FileVisitor.Visit", Text: "kubectl decodes the file to UTF-8, using its byte order mark if it has one. These are this document's first bytes.",
		Facts: []protocol.Fact{{Name: "file size", Value: fmt.Sprintf("%d bytes", origin.Size)}, {Name: "encoding", Value: origin.Encoding}},
		Data:  fmt.Sprintf("% x", parsed.Text[:min(len(parsed.Text), shownBytes)]),
	}, {
		Title: "YAML or JSON?", Func: "yaml.NewYAMLOrJSONDecoder", Text: "A file is JSON if its first character, after white space, is `{`. The file's name doesn't matter.",
		Facts: []protocol.Fact{{Name: "detected", Value: format}},
	}, {
		Title: "Document split", Func: splitter, Text: "YAML is cut at each line that starts with `---`, and JSON after each value.",
		Facts: []protocol.Fact{{Name: "lines", Value: fmt.Sprintf("%d to %d", parsed.Line, parsed.Line+parsed.LineCount()-1)}}, Data: string(parsed.Text),
	}, {
		Title: "RawExtension", Func: converter, Text: "The document becomes JSON in a runtime.RawExtension. Comments, anchors and line numbers are lost at this step.",
		Data: string(raw), Failure: failures(parsed.Problems, nil),
	}, decoded}
}

// Identity is the two steps from TypeMeta to a resource.
func Identity(checked protocol.Object) []protocol.Step {
	mapping := protocol.Step{Title: "RESTMapping", Func: "meta.RESTMapper.RESTMapping", Text: "Discovery says which resource serves this kind, and whether it has namespaces."}
	if checked.URL == "" {
		mapping.Failure = cmp.Or(failures(checked.Problems, nil), "The kind is unknown.")
	} else {
		scope := protocol.Resource{Namespaced: checked.Namespaced}.Scope()
		mapping.Facts = []protocol.Fact{{Name: "resource", Value: checked.Resource}, {Name: "scope", Value: scope}, {Name: "URL", Value: checked.URL}}
	}
	return []protocol.Step{{
		Title: "GVK", Func: "unstructured.Unstructured.GroupVersionKind", Text: "`apiVersion` is split at its slash. Without one, the group is the nameless core group.",
		Facts: []protocol.Fact{{Name: "group", Value: protocol.GroupLabel(checked.Group)}, {Name: "version", Value: checked.Version}, {Name: "kind", Value: checked.Kind}},
	}, mapping}
}

func objectSteps(checker *verdict.Checker, object *manifest.Object) []protocol.Step {
	var inServer []protocol.Step
	checked := checker.At(protocol.DryRun).Object(object, func(step protocol.Step) { inServer = append(inServer, step) })
	steps := Identity(checked)
	if refusal := failures(checked.Problems, func(p diag.Problem) bool { return p.By == diag.ByKubectl }); refusal != "" {
		return append(steps, protocol.Step{Title: "kubectl's checks", Text: "kubectl decodes the metadata, and checks some objects against OpenAPI, before it sends anything.", Failure: refusal})
	}
	// The engine has decided without the rules: by the schema, or for what they never see.
	if refusal := failures(checked.Problems, nil); len(inServer) == 0 || refusal != "" && !slices.ContainsFunc(inServer, func(s protocol.Step) bool { return s.Failure != "" }) {
		return append(steps, protocol.Step{Title: "Schema", Text: checked.Basis, Failure: refusal})
	}
	return append(steps, inServer...)
}
