package lsp

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	lsp "go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/kindscope/kindscope/internal/command/terminal"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/internal/model/shell"
)

// mostDiagnostics limits those of one file, which are sent again after each key.
const mostDiagnostics = 1000

// finding is a problem, and the diagnostic that shows it.
type finding struct {
	diag.Problem
	shown lsp.Diagnostic
}

// file is one that an answer names. It need not be open.
type file struct {
	uri uri.URI
	*text
}

// finder reads each file once while an answer is formatted.
type finder struct {
	*server
	project *project
	// files has nil for the name of a file in a downloaded chart or base.
	files map[string]*file
}

func (s *server) finderFor(p *project) finder { return finder{s, p, map[string]*file{}} }

func (f finder) find(name string) *file {
	if _, isKnown := f.files[name]; !isKnown {
		f.files[name] = f.read(name)
	}
	return f.files[name]
}

func (f finder) read(name string) *file {
	if d := f.project.alone; d != nil && name == aloneName {
		return &file{d.spelled, d.text}
	} else if d != nil {
		return nil
	}
	real, content, isFound := f.project.files.Find(name)
	if !isFound {
		return nil
	} else if at := slices.IndexFunc(f.documents, func(d *document) bool { return d.real == real }); at >= 0 {
		return &file{f.documents[at].spelled, f.documents[at].text}
	}
	// This decoder replaces what it can't read, and never fails.
	content, _, _ = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content)
	return &file{uri.File(real), newText(content, f.client.encoding)}
}

func (f finder) locate(name string, span diag.Span) (_ lsp.Location, isFound bool) {
	if found := f.find(name); found != nil {
		return lsp.Location{URI: found.uri, Range: found.rangeOf(span)}, true
	}
	return lsp.Location{}, false
}

// diagnose asks for the problems of a project's documents, and publishes those that have changed.
func (s *server) diagnose(ctx context.Context, p *project, buildsOthers bool) {
	// After a failure, each change gets a new engine.
	if p.failure != nil {
		documents := s.documentsOf(p)
		s.closeProject(p)
		for _, d := range documents {
			s.assign(ctx, d)
			p = d.project
		}
	}
	documents, question := s.documentsOf(p), protocol.Diagnose{BuildsOthers: buildsOthers}
	for _, d := range documents {
		question.Paths = append(question.Paths, p.pathOf(d))
	}
	answer, err := ask(ctx, p, question)
	if err != nil && ctx.Err() != nil && p.failure == nil {
		return
	}
	p.found, p.isOutdated, p.hasMoreToBuild = s.finderFor(p).sort(answer.Problems), false, answer.CanGoOn
	for _, d := range documents {
		if d.isSettled = !slices.Contains(answer.Pending, p.pathOf(d)); err != nil {
			problem := diag.NotChecked.At(diag.Span{Line: 1, Column: 1}, "this file isn't checked: "+err.Error())
			problem.Severity = diag.Warning
			p.found[d.spelled] = []finding{{problem, s.finderFor(p).show(problem, d.text)}}
		}
	}
	s.publish()
}

// sort gives each problem to its file, the errors first if there are too many.
func (f finder) sort(problems []diag.Problem) map[uri.URI][]finding {
	byFile, texts := map[uri.URI][]diag.Problem{}, map[uri.URI]*text{}
	for _, problem := range problems {
		if in := f.moveToOwnFile(&problem); in != nil {
			byFile[in.uri], texts[in.uri] = append(byFile[in.uri], problem), in.text
		}
	}
	found := map[uri.URI][]finding{}
	for id, own := range byFile {
		if left := len(own) - mostDiagnostics; left > 0 {
			own = slices.Concat(diag.Errors(own), slices.DeleteFunc(own, diag.Problem.IsError))[:mostDiagnostics]
			own = append(own, diag.NotChecked.At(diag.Span{Line: 1, Column: 1}, fmt.Sprintf("only %d of this file's %d problems are shown", mostDiagnostics, mostDiagnostics+left)))
		}
		slices.SortStableFunc(own, func(a, b diag.Problem) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
		// A file that is also reached through a link has each problem under both names.
		own = slices.CompactFunc(own, func(a, b diag.Problem) bool { return a.Span == b.Span && a.Text() == b.Text() })
		for _, problem := range own {
			found[id] = append(found[id], finding{problem, f.show(problem, texts[id])})
		}
	}
	return found
}

// moveToOwnFile finds a problem's file. A problem in a downloaded chart or base moves to the place that uses the download.
func (f finder) moveToOwnFile(problem *diag.Problem) *file {
	if in := f.find(problem.File); in != nil {
		return in
	}
	for i, related := range problem.Related {
		if in := f.find(related.File); in != nil {
			problem.Message += fmt.Sprintf(" (in %s, line %d)", problem.File, problem.Line)
			problem.Span, problem.Fixes, problem.Related = related.Span, nil, slices.Delete(slices.Clone(problem.Related), i, i+1)
			return in
		}
	}
	return nil
}

var severities = map[diag.Severity]lsp.DiagnosticSeverity{
	diag.Error: lsp.DiagnosticSeverityError, diag.Warning: lsp.DiagnosticSeverityWarning, diag.Note: lsp.DiagnosticSeverityInformation,
}

func (f finder) show(problem diag.Problem, in *text) lsp.Diagnostic {
	lines := []string{problem.Text()}
	if problem.Original != "" && problem.Original != problem.Text() && problem.Original != problem.Message {
		lines = append(lines, problem.By+": "+problem.Original)
	}
	if hint := hintFor(problem); hint != "" {
		lines = append(lines, "hint: "+hint)
	}
	shown := lsp.Diagnostic{
		Range: in.rangeOf(problem.Span), Severity: severities[problem.Severity], Code: lsp.String(problem.Code),
		Source: lsp.NewOptional("kindscope"), Message: lsp.String(safeLines(strings.Join(lines, "\n"))),
	}
	for _, related := range problem.Related {
		if location, isFound := f.locate(related.File, related.Span); isFound {
			shown.RelatedInformation = append(shown.RelatedInformation, lsp.DiagnosticRelatedInformation{Location: location, Message: terminal.Safe(related.Message)})
		}
	}
	return shown
}

// hintFor names keys of .kindscope.yaml where the command would name its flags.
func hintFor(problem diag.Problem) string {
	switch {
	case problem.Code == diag.BadFlag:
		return ""
	case problem.Pack != "":
		return "run `" + downloadCommand(problem.Pack) + "`. If .kindscope.yaml lists packs, add this one there too"
	case problem.Code == diag.UnknownKind && len(problem.Fixes) == 0:
		return "in .kindscope.yaml, `from` loads CRDs or a cluster's dump, and `ignore-missing-schemas` leaves unknown kinds unchecked"
	case problem.Code == diag.NeedsValues:
		return "in .kindscope.yaml, `values` names a values file"
	}
	return ""
}

func downloadCommand(pack string) string { return "kindscope packs add " + shell.Quote(pack) }

// safeLines keeps a user's text from reaching the terminal that an editor runs in.
func safeLines(message string) string {
	lines := strings.Split(strings.ReplaceAll(message, "\t", " "), "\n")
	for i := range lines {
		lines[i] = terminal.Safe(lines[i])
	}
	return strings.Join(lines, "\n")
}

// publish sends the diagnostics of each edited document, and those of other files where they have changed.
func (s *server) publish() {
	// An open file gets those of its own project, and any other file those of the first project that has some.
	others := map[uri.URI][]finding{}
	for id := range s.published {
		others[id] = nil
	}
	for _, p := range slices.Backward(s.projects) {
		if !p.isOutdated {
			maps.Copy(others, p.found)
			continue
		}
		for id := range p.found {
			delete(others, id)
		}
	}
	for _, d := range s.documents {
		delete(others, d.spelled)
		// An empty list would say that all is well before that is known.
		if found := d.project.found[d.spelled]; !d.project.isOutdated && (d.isSettled || len(found) > 0) {
			s.send(lsp.PublishDiagnosticsParams{URI: d.spelled, Version: lsp.NewOptional(d.version)}, found, !d.isPublished)
			d.isPublished = true
		}
	}
	for id, found := range others {
		s.send(lsp.PublishDiagnosticsParams{URI: id}, found, false)
	}
}

func (s *server) send(params lsp.PublishDiagnosticsParams, found []finding, evenIfSame bool) {
	params.Diagnostics = []lsp.Diagnostic{}
	for i := range found {
		params.Diagnostics = append(params.Diagnostics, found[i].shown)
	}
	if evenIfSame || !reflect.DeepEqual(params.Diagnostics, append([]lsp.Diagnostic{}, s.published[params.URI]...)) {
		s.notify(lsp.MethodTextDocumentPublishDiagnostics, &params)
	}
	if s.published[params.URI] = params.Diagnostics; len(found) == 0 {
		delete(s.published, params.URI)
	}
}
