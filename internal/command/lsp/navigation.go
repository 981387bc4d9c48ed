package lsp

import (
	"cmp"
	"context"
	"slices"
	"strings"

	lsp "go.lsp.dev/protocol"

	"github.com/kindscope/kindscope/internal/command/disk"
	"github.com/kindscope/kindscope/internal/command/terminal"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

func (s *server) definition(ctx context.Context, params *lsp.DefinitionParams) (any, error) {
	d, cursor := s.cursorAt(params.TextDocumentPositionParams)
	if d == nil {
		return nil, nil
	} else if !d.isSettled {
		return nil, errNotReady
	}
	places, err := ask(ctx, d.project, protocol.FindDefinition{Cursor: cursor})
	files, locations := s.finderFor(d.project), []lsp.Location{}
	for _, place := range places {
		if location, isFound := files.locate(place.File, place.Span); isFound && !slices.Contains(locations, location) {
			locations = append(locations, location)
		}
	}
	if len(locations) == 0 && d.project.hasMoreToBuild {
		return nil, cmp.Or(err, errNotReady)
	}
	return locations, err
}

func (s *server) documentSymbols(ctx context.Context, params *lsp.DocumentSymbolParams) (any, error) {
	d := s.document(params.TextDocument.URI)
	if d == nil {
		return nil, nil
	}
	symbols, err := ask(ctx, d.project, protocol.ListSymbols{Text: d.content[d.start:]})
	if s.client.hasNestedSymbols {
		return nested(d.text, symbols, lsp.SymbolKindObject), err
	}
	flat := []lsp.SymbolInformation{}
	for _, symbol := range symbols {
		flat = append(flat, objectSymbol(symbol, lsp.Location{URI: d.spelled, Range: d.rangeOf(symbol.Span)}))
	}
	return flat, err
}

// nameOf is never blank, which the protocol forbids.
func nameOf(symbol protocol.Symbol) string {
	return cmp.Or(strings.TrimSpace(terminal.Safe(symbol.Name)), `""`)
}

func objectSymbol(symbol protocol.Symbol, at lsp.Location) lsp.SymbolInformation {
	return lsp.SymbolInformation{
		BaseSymbolInformation: lsp.BaseSymbolInformation{Name: nameOf(symbol), Kind: lsp.SymbolKindObject, ContainerName: new(terminal.Safe(symbol.Detail))},
		Location:              at,
	}
}

func nested(in *text, symbols []protocol.Symbol, kind lsp.SymbolKind) []lsp.DocumentSymbol {
	all := []lsp.DocumentSymbol{}
	for _, symbol := range symbols {
		next := lsp.DocumentSymbol{Name: nameOf(symbol), Kind: kind, Range: in.rangeOf(symbol.Span), SelectionRange: in.rangeOf(symbol.NameSpan)}
		// An editor refuses the whole outline if one name is outside its symbol, as through an alias.
		if isBefore(next.SelectionRange.Start, next.Range.Start) || isBefore(next.Range.End, next.SelectionRange.End) {
			next.SelectionRange = next.Range
		}
		if symbol.Detail != "" {
			next.Detail = new(terminal.Safe(symbol.Detail))
		}
		if len(symbol.Children) > 0 {
			next.Children = nested(in, symbol.Children, lsp.SymbolKindField)
		}
		all = append(all, next)
	}
	return all
}

func isBefore(a, b lsp.Position) bool {
	return a.Line < b.Line || a.Line == b.Line && a.Character < b.Character
}

// workspaceSymbols looks in the editor's folders, and around its open files.
func (s *server) workspaceSymbols(ctx context.Context, params *lsp.WorkspaceSymbolParams) (any, error) {
	for _, folder := range s.workspaces {
		if at := disk.SurroundingsOf(folder, s.workspaces); at.Top != "" {
			s.projectAt(ctx, at, nil)
		}
	}
	// A project's builds go on in the background only while it has documents.
	for _, p := range s.projects {
		for len(s.documentsOf(p)) == 0 {
			if answer, err := ask(ctx, p, protocol.Diagnose{BuildsOthers: true}); err != nil || !answer.CanGoOn {
				break
			}
		}
		if p.isOutdated || p.hasMoreToBuild {
			return nil, errNotReady
		}
	}
	found, seen := []lsp.SymbolInformation{}, map[lsp.Location]bool{}
	for _, p := range s.projects {
		symbols, err := ask(ctx, p, protocol.FindSymbols{Query: params.Query})
		if err != nil {
			return nil, err
		}
		files := s.finderFor(p)
		for _, symbol := range symbols {
			if location, isFound := files.locate(symbol.File, symbol.Span); isFound && !seen[location] {
				seen[location], found = true, append(found, objectSymbol(symbol, location))
			}
		}
	}
	return found, nil
}
