// Package lsp is the language server. It keeps an editor's texts, asks the engine about them, and formats the answers.
package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"sync"
	"time"

	"go.lsp.dev/jsonrpc2"
	lsp "go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/kindscope/kindscope/internal/command/disk"
	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// Options connect the server to the rest of the command.
type Options struct {
	Version string
	Builder build.Builder
	// NewEngine starts the engine for one repository, with the command's flags and the packs that are downloaded by then.
	NewEngine func(build.Builder) (Engine, error)
	// Downloads are the folders whose entries change when a pack or a source is downloaded.
	Downloads []string
}

// Engine answers the questions about one repository.
type Engine struct {
	protocol.ContextAsker
	// ChoosePacks is that of protocol.OpenFolder.
	ChoosePacks func(names []string) (refs []string, _ error)
}

// ErrNoShutdown ends a server that was told to exit before it was told to shut down. The protocol asks for exit status 1 then.
var ErrNoShutdown = errors.New("the editor sent exit without shutdown")

// server has the state of one session. The fields from handlers on belong to the goroutine that works through the queue.
type server struct {
	Options
	stream jsonrpc2.Stream
	queue  *queue
	// cancels has a context.CancelFunc by the ID of each request that isn't answered yet.
	cancels sync.Map
	// stop ends Serve with an error, or with context.Canceled for none.
	stop context.CancelCauseFunc

	handlers                  map[string]handler
	isInitialized, isShutDown bool
	client                    client
	// workspaces are the real paths of the editor's folders.
	workspaces []string

	// documents has the most recently edited first, and so has projects.
	documents []*document
	projects  []*project
	unsaved   disk.Unsaved
	// edits counts the changes of documents.
	edits int
	// published has the last diagnostics of each file that has some.
	published map[uri.URI][]lsp.Diagnostic

	// nextLook is when the disk is compared again with what was read.
	nextLook time.Time
	// downloads has the state of Options.Downloads.
	downloads []fs.FileInfo
}

// client is what the editor can do.
type client struct {
	encoding                            lsp.PositionEncodingKind
	hasNestedSymbols, hasVersionedEdits bool
}

// Serve talks to an editor until it says exit, or its stream ends.
func Serve(ctx context.Context, options Options, in io.Reader, out io.Writer) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	s := &server{Options: options, stream: jsonrpc2.NewStream(pipes{in, out}), queue: newQueue(), stop: stop, handlers: handlers(), unsaved: disk.Unsaved{}, published: map[uri.URI][]lsp.Diagnostic{}}
	s.downloads = s.lookAtDownloads()
	defer s.closeProjects()
	go s.receive(ctx)
	s.queue.work(ctx, s.nextInBackground)
	if err := context.Cause(ctx); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// handler takes a message's parameters as JSON. For a request it returns the result.
type handler func(s *server, ctx context.Context, params []byte) (any, error)

func decoded[P any](handle func(*server, context.Context, *P) (any, error)) handler {
	return func(s *server, ctx context.Context, encoded []byte) (any, error) {
		var params P
		if err := lsp.Unmarshal(encoded, &params); err != nil {
			return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error())
		}
		return handle(s, ctx, &params)
	}
}

func handlers() map[string]handler {
	return map[string]handler{
		lsp.MethodInitialize: decoded((*server).initialize),
		lsp.MethodShutdown:   (*server).shutDown,
		lsp.MethodExit:       (*server).exit,
		lsp.MethodWorkspaceDidChangeWorkspaceFolders: decoded((*server).changeWorkspaces),
		lsp.MethodWorkspaceDidChangeWatchedFiles:     (*server).lookAtDiskNow,
		lsp.MethodTextDocumentDidOpen:                decoded((*server).open),
		lsp.MethodTextDocumentDidChange:              decoded((*server).change),
		lsp.MethodTextDocumentDidClose:               decoded((*server).close),
		lsp.MethodTextDocumentCompletion:             decoded((*server).complete),
		lsp.MethodTextDocumentHover:                  decoded((*server).hover),
		lsp.MethodTextDocumentDefinition:             decoded((*server).definition),
		lsp.MethodTextDocumentDocumentSymbol:         decoded((*server).documentSymbols),
		lsp.MethodWorkspaceSymbol:                    decoded((*server).workspaceSymbols),
		lsp.MethodTextDocumentCodeAction:             decoded((*server).codeActions),
		lsp.MethodWorkspaceExecuteCommand:            decoded((*server).executeCommand),
	}
}

func (s *server) dispatch(ctx context.Context, method string, params []byte) (result any, err error) {
	handle := s.handlers[method]
	switch {
	case handle == nil:
		return nil, jsonrpc2.ErrMethodNotFound
	case ctx.Err() != nil:
		return nil, lsp.ErrRequestCancelled
	case method == lsp.MethodExit:
	case !s.isInitialized && method != lsp.MethodInitialize:
		return nil, jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "initialize must come first")
	case s.isShutDown:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server has shut down")
	}
	defer recoverAs(&err)
	return handle(s, ctx, params)
}

// recoverAs keeps a fault of Kindscope from ending the editor's session.
func recoverAs(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%w: %v", errCrashed, cause)
	}
}

var errCrashed = errors.New("internal error in Kindscope")

func (s *server) initialize(_ context.Context, params *lsp.InitializeParams) (any, error) {
	s.isInitialized, s.client = true, clientOf(params.Capabilities)
	folders, _ := params.WorkspaceFolders.Get()
	//nolint:staticcheck // Editors without workspace folders still send only the root.
	if root := params.RootURI; len(folders) == 0 && root != nil {
		folders = []lsp.WorkspaceFolder{{URI: *root}}
	}
	s.workspaces = realFolders(folders)
	return &lsp.InitializeResult{
		ServerInfo: lsp.ServerInfo{Name: "kindscope", Version: lsp.NewOptional(s.Version)},
		Capabilities: lsp.ServerCapabilities{
			PositionEncoding:   s.client.encoding,
			TextDocumentSync:   &lsp.TextDocumentSyncOptions{OpenClose: new(true), Change: new(lsp.TextDocumentSyncKindIncremental)},
			CompletionProvider: &lsp.CompletionOptions{TriggerCharacters: []string{"/"}},
			HoverProvider:      lsp.Boolean(true), DefinitionProvider: lsp.Boolean(true),
			DocumentSymbolProvider: lsp.Boolean(true), WorkspaceSymbolProvider: lsp.Boolean(true),
			CodeActionProvider:     &lsp.CodeActionOptions{CodeActionKinds: []lsp.CodeActionKind{lsp.CodeActionKindQuickFix, fixAll}},
			ExecuteCommandProvider: lsp.ExecuteCommandOptions{Commands: []string{addPackCommand}},
			Workspace:              &lsp.WorkspaceOptions{WorkspaceFolders: &lsp.WorkspaceFoldersServerCapabilities{Supported: new(true), ChangeNotifications: lsp.Boolean(true)}},
		},
	}, nil
}

func clientOf(can lsp.ClientCapabilities) client {
	c := client{encoding: lsp.PositionEncodingKindUTF16}
	isSet := func(flag *bool) bool { return flag != nil && *flag }
	if can.General != nil {
		supported := []lsp.PositionEncodingKind{lsp.PositionEncodingKindUTF8, lsp.PositionEncodingKindUTF16, lsp.PositionEncodingKindUTF32}
		if at := slices.IndexFunc(can.General.PositionEncodings, func(offered lsp.PositionEncodingKind) bool { return slices.Contains(supported, offered) }); at >= 0 {
			c.encoding = can.General.PositionEncodings[at]
		}
	}
	c.hasNestedSymbols = can.TextDocument != nil && can.TextDocument.DocumentSymbol != nil && isSet(can.TextDocument.DocumentSymbol.HierarchicalDocumentSymbolSupport)
	c.hasVersionedEdits = can.Workspace != nil && can.Workspace.WorkspaceEdit != nil && isSet(can.Workspace.WorkspaceEdit.DocumentChanges)
	return c
}

func realFolders(folders []lsp.WorkspaceFolder) (paths []string) {
	for _, folder := range folders {
		if folder.URI.IsFile() {
			paths = append(paths, disk.RealPathOfNew(folder.URI.FsPath()))
		}
	}
	return paths
}

func (s *server) changeWorkspaces(ctx context.Context, params *lsp.DidChangeWorkspaceFoldersParams) (any, error) {
	removed := realFolders(params.Event.Removed)
	s.workspaces = append(slices.DeleteFunc(s.workspaces, func(path string) bool { return slices.Contains(removed, path) }), realFolders(params.Event.Added)...)
	s.lookAtDisk(ctx)
	return nil, nil
}

func (s *server) shutDown(context.Context, []byte) (any, error) {
	s.isShutDown = true
	return nil, nil
}

func (s *server) exit(context.Context, []byte) (any, error) {
	if !s.isShutDown {
		s.stop(ErrNoShutdown)
	}
	s.stop(nil)
	return nil, nil
}
