package lsp

import (
	"bytes"
	"context"
	"strings"

	lsp "go.lsp.dev/protocol"

	"github.com/kindscope/kindscope/internal/command/terminal"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// cursorAt is nil for a document that isn't open.
func (s *server) cursorAt(at lsp.TextDocumentPositionParams) (*document, protocol.Place) {
	d := s.document(at.TextDocument.URI)
	if d == nil {
		return nil, protocol.Place{}
	}
	line, column := d.placeOf(d.offsetOf(at.Position))
	return d, protocol.Place{File: d.project.pathOf(d), Line: line, Column: column}
}

func (s *server) complete(ctx context.Context, params *lsp.CompletionParams) (any, error) {
	d, cursor := s.cursorAt(params.TextDocumentPositionParams)
	if d == nil {
		return nil, nil
	}
	completions, err := ask(ctx, d.project, protocol.CompleteInFolder{Cursor: cursor})
	offset := d.offsetOf(params.Position)
	start := len(bytes.TrimRightFunc(d.content[:offset], protocol.IsInWord))
	end := len(d.content) - len(bytes.TrimLeftFunc(d.content[offset:], protocol.IsInWord))
	word := lsp.Range{Start: d.positionOf(start), End: d.positionOf(end)}
	list := &lsp.CompletionList{Items: []lsp.CompletionItem{}}
	for _, completion := range completions {
		item := lsp.CompletionItem{
			Label: terminal.Safe(completion.Label), Kind: lsp.CompletionItemKindValue,
			InsertTextFormat: lsp.InsertTextFormatPlainText, TextEdit: &lsp.TextEdit{Range: word, NewText: completion.Insert},
		}
		if strings.HasSuffix(completion.Insert, ": ") || completion.Info != "" {
			item.Kind = lsp.CompletionItemKindField
		}
		if completion.Detail != "" {
			item.Detail = lsp.NewOptional(terminal.Safe(completion.Detail))
		}
		if completion.Info != "" {
			item.Documentation = plainText(completion.Info)
		}
		list.Items = append(list.Items, item)
	}
	return list, err
}

// plainText is never Markdown, since a CRD's description could then load an image or hold a link.
func plainText(value string) *lsp.MarkupContent {
	return &lsp.MarkupContent{Kind: lsp.MarkupKindPlainText, Value: safeLines(value)}
}

func (s *server) hover(ctx context.Context, params *lsp.HoverParams) (any, error) {
	d, cursor := s.cursorAt(params.TextDocumentPositionParams)
	if d == nil {
		return nil, nil
	}
	field, err := ask(ctx, d.project, protocol.HoverInFolder{Cursor: cursor})
	if err != nil || field.Name == "" {
		return nil, err
	}
	return &lsp.Hover{Contents: plainText(describe(field))}, nil
}

func describe(field protocol.Field) string {
	heading := field.Path + ": " + field.Type
	if field.Required {
		heading += ", required"
	}
	if field.Deprecated {
		heading += ", deprecated"
	}
	var facts strings.Builder
	add := func(label, value string) {
		if value != "" {
			facts.WriteString(label + ": " + value + "\n")
		}
	}
	add("default", field.Default)
	add("one of", strings.Join(field.Enum, ", "))
	for _, fact := range field.Constraints {
		add(fact.Name, fact.Value)
	}
	for _, rule := range field.Rules {
		add("rule", rule.Rule)
	}
	add("since", field.Since)
	for _, change := range field.Changes {
		add("differs", change)
	}
	return strings.TrimSpace(heading + "\n" + facts.String() + "\n" + field.Description)
}
