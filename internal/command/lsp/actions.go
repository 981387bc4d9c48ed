package lsp

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"
	lsp "go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/kindscope/kindscope/internal/command/terminal"
	"github.com/kindscope/kindscope/internal/model/diag"
)

const (
	fixAll = lsp.CodeActionKindSourceFixAll + ".kindscope"
	// addPackCommand takes a pack's name. The server only says how to download it; an editor's extension may do that itself.
	addPackCommand = "kindscope.addPack"
)

func (s *server) codeActions(_ context.Context, params *lsp.CodeActionParams) (any, error) {
	d := s.document(params.TextDocument.URI)
	if d == nil {
		return nil, nil
	} else if !d.isSettled {
		return nil, errNotReady
	}
	actions, found := []lsp.CodeAction{}, d.project.found[d.spelled]
	isWanted := func(kind lsp.CodeActionKind) bool {
		return slices.ContainsFunc(params.Context.Only, func(only lsp.CodeActionKind) bool { return strings.HasPrefix(string(kind)+".", string(only)+".") })
	}
	isAnyWanted := len(params.Context.Only) == 0
	for i := 0; i < len(found) && (isAnyWanted || isWanted(lsp.CodeActionKindQuickFix)); i++ {
		// The cursor need only be on the problem's line. An unknown kind is marked on its apiVersion, and its kind is on the next line.
		at := found[i].shown.Range
		if found[i].Pack != "" {
			at.End.Line++
		}
		if at.Start.Line <= params.Range.End.Line && params.Range.Start.Line <= at.End.Line {
			actions = append(actions, s.quickFixes(d, found[i])...)
		}
	}
	if edits, count := safeEdits(d, found); count > 0 && isWanted(fixAll) || count > 1 && isAnyWanted {
		actions = append(actions, lsp.CodeAction{Title: "Apply all safe fixes in this file", Kind: new(fixAll), Edit: s.edit(d, edits)})
	}
	return actions, nil
}

func (s *server) quickFixes(d *document, found finding) (actions []lsp.CodeAction) {
	start := func(title string) lsp.CodeAction {
		return lsp.CodeAction{Title: terminal.Safe(title), Kind: new(lsp.CodeActionKindQuickFix), Diagnostics: []lsp.Diagnostic{found.shown}}
	}
	for _, fix := range found.Fixes {
		action := start(fix.Title)
		// An editor may apply a preferred fix without asking.
		action.Edit, action.IsPreferred = s.edit(d, editsOf(d, fix)), new(found.SafeFix() != nil)
		actions = append(actions, action)
	}
	if found.Pack != "" {
		// A string always encodes.
		name, _ := lsp.Marshal(found.Pack)
		action := start("Get the pack with `" + downloadCommand(found.Pack) + "`")
		action.Command = lsp.Command{Title: action.Title, Command: addPackCommand, Arguments: []lsp.LSPAny{name}}
		actions = append(actions, action)
	}
	return actions
}

func editsOf(d *document, fix diag.Fix) (edits []lsp.TextEdit) {
	for _, edit := range fix.Edits {
		edits = append(edits, lsp.TextEdit{Range: d.rangeOf(edit.Span), NewText: edit.Text})
	}
	return edits
}

// safeEdits leaves out a fix that touches an earlier one. It is offered again after that one is applied.
func safeEdits(d *document, found []finding) (all []lsp.TextEdit, fixes int) {
	touches := func(edit lsp.TextEdit) bool {
		return slices.ContainsFunc(all, func(other lsp.TextEdit) bool {
			return !isBefore(edit.Range.End, other.Range.Start) && !isBefore(other.Range.End, edit.Range.Start)
		})
	}
	for i := range found {
		if fix := found[i].SafeFix(); fix != nil {
			if edits := editsOf(d, *fix); !slices.ContainsFunc(edits, touches) {
				all, fixes = append(all, edits...), fixes+1
			}
		}
	}
	return all, fixes
}

// edit names the document's version where the editor can refuse an edit of an older one.
func (s *server) edit(d *document, edits []lsp.TextEdit) *lsp.WorkspaceEdit {
	if !s.client.hasVersionedEdits {
		return &lsp.WorkspaceEdit{Changes: map[uri.URI][]lsp.TextEdit{d.spelled: edits}}
	}
	change := &lsp.TextDocumentEdit{}
	change.TextDocument.URI, change.TextDocument.Version = d.spelled, new(d.version)
	for i := range edits {
		change.Edits = append(change.Edits, &edits[i])
	}
	return &lsp.WorkspaceEdit{DocumentChanges: []lsp.DocumentChange{change}}
}

func (s *server) executeCommand(_ context.Context, params *lsp.ExecuteCommandParams) (any, error) {
	var pack string
	if params.Command != addPackCommand || len(params.Arguments) != 1 || lsp.Unmarshal(params.Arguments[0], &pack) != nil {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, "the only command is "+addPackCommand+", which takes a pack's name")
	}
	s.tell(lsp.MethodWindowShowMessage, lsp.MessageTypeInfo, "Run `"+downloadCommand(pack)+"` in a terminal. Your files are checked again once the pack is there.")
	return nil, nil
}
