// Package lsptest plays an editor for the language server's tests and benchmarks. It has its own few types, so that
// it reads the protocol's JSON without the server's library.
package lsptest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"go.lsp.dev/jsonrpc2"
)

// Object is a JSON object.
type Object = map[string]any

// Position counts from 0.
type Position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

// Range ends before End.
type Range struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

// Location is a range of a file.
type Location struct {
	URI   string
	Range Range
}

// Diagnostic is one problem.
type Diagnostic struct {
	Range              Range
	Severity           int
	Code, Message      string
	RelatedInformation []struct{ Location Location }
}

// Published is what the server has last said of a file.
type Published struct {
	URI         string
	Version     int
	Diagnostics []Diagnostic
}

// Editor is connected to a server.
type Editor struct {
	// Encoding is the one that the server has chosen.
	Encoding string

	conn     jsonrpc2.Conn
	versions map[string]int
	// mutex guards the fields below. Changed is closed and replaced with each notification.
	mutex     sync.Mutex
	changed   chan struct{}
	published map[string]Published
	messages  []string
}

// patience only keeps a fault from hanging the run.
const patience = time.Minute

// URI is that of an absolute path.
func URI(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// Connect initializes a server for a folder, which may be "".
func Connect(fromServer io.Reader, toServer io.WriteCloser, folder string, capabilities Object) (*Editor, error) {
	stream := struct {
		io.Reader
		io.WriteCloser
	}{fromServer, toServer}
	e := &Editor{conn: jsonrpc2.NewConn(jsonrpc2.NewStream(stream)), versions: map[string]int{}, changed: make(chan struct{}), published: map[string]Published{}}
	e.conn.Go(context.Background(), e.receive)
	params := Object{"processId": nil, "rootUri": nil, "capabilities": capabilities}
	if folder != "" {
		params["rootUri"] = URI(folder)
	}
	var result struct {
		Capabilities struct{ PositionEncoding string }
	}
	err := e.Call(context.Background(), "initialize", params, &result)
	e.Encoding = result.Capabilities.PositionEncoding
	return e, errors.Join(err, e.Notify("initialized", Object{}))
}

func (e *Editor) receive(_ context.Context, request *jsonrpc2.Request) (any, error) {
	var params struct {
		Published
		Message string
	}
	err := json.Unmarshal(request.Params(), &params)
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if params.URI != "" {
		e.published[params.URI] = params.Published
	} else {
		e.messages = append(e.messages, params.Message)
	}
	close(e.changed)
	e.changed = make(chan struct{})
	return nil, err
}

func encode(params any) jsonrpc2.RawMessage {
	// Tests give only plain data.
	encoded, _ := json.Marshal(params)
	return encoded
}

// Call sends a request and waits for its result.
func (e *Editor) Call(ctx context.Context, method string, params, result any) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var answer jsonrpc2.RawMessage
	if _, err := e.conn.Call(ctx, method, encode(params), &answer); err != nil || result == nil || len(answer) == 0 {
		return err
	}
	return json.Unmarshal(answer, result)
}

// Notify sends a notification.
func (e *Editor) Notify(method string, params any) error {
	return e.conn.Notify(context.Background(), method, encode(params))
}

// Write opens a document with a text, or replaces its text.
func (e *Editor) Write(uri, text string) error {
	if e.versions[uri] == 0 {
		e.versions[uri]++
		return e.Notify("textDocument/didOpen", Object{"textDocument": Object{"uri": uri, "languageId": "yaml", "version": 1, "text": text}})
	}
	return e.Change(uri, Object{"text": text})
}

// Change sends one of the protocol's content changes.
func (e *Editor) Change(uri string, change any) error {
	e.versions[uri]++
	return e.Notify("textDocument/didChange", Object{"textDocument": Object{"uri": uri, "version": e.versions[uri]}, "contentChanges": []any{change}})
}

// Close closes a document, without saving it.
func (e *Editor) Close(uri string) error {
	delete(e.versions, uri)
	e.mutex.Lock()
	e.published[uri] = Published{URI: uri, Diagnostics: e.published[uri].Diagnostics}
	e.mutex.Unlock()
	return e.Notify("textDocument/didClose", Object{"textDocument": Object{"uri": uri}})
}

func (e *Editor) await(isDone func() bool) bool {
	timeout := time.After(patience)
	for {
		e.mutex.Lock()
		done, changed := isDone(), e.changed
		e.mutex.Unlock()
		if done {
			return true
		}
		select {
		case <-changed:
		case <-e.conn.Done():
			return false
		case <-timeout:
			return false
		}
	}
}

// Await waits until a file's diagnostics are those of its current version and pass a test, which may be nil.
func (e *Editor) Await(uri string, fits func([]Diagnostic) bool) ([]Diagnostic, error) {
	var last Published
	if !e.await(func() bool {
		last = e.published[uri]
		return last.URI != "" && last.Version == e.versions[uri] && (fits == nil || fits(last.Diagnostics))
	}) {
		return last.Diagnostics, fmt.Errorf("version %d of %s didn't get the expected diagnostics; the last were %+v", e.versions[uri], uri, last)
	}
	return last.Diagnostics, nil
}

// AwaitMessage returns the first message that the server has shown or logged, or "" if none comes.
func (e *Editor) AwaitMessage() (first string) {
	e.await(func() bool {
		if len(e.messages) > 0 {
			first = e.messages[0]
		}
		return first != ""
	})
	return first
}

// Messages are all that the server has shown or logged so far.
func (e *Editor) Messages() []string {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return e.messages
}

// Exit ends the server as an editor does.
func (e *Editor) Exit() error {
	return errors.Join(e.Call(context.Background(), "shutdown", nil, nil), e.Notify("exit", nil))
}
