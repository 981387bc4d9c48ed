package lsp

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"go.lsp.dev/jsonrpc2"
	lsp "go.lsp.dev/protocol"

	"github.com/kindscope/kindscope/internal/command/terminal"
)

// pipes are standard input and output, which stay open.
type pipes struct {
	io.Reader
	io.Writer
}

func (pipes) Close() error { return nil }

// receive queues the editor's messages in their order. The stream reuses its buffer, so each is copied.
func (s *server) receive(ctx context.Context) {
	for {
		message, _, err := s.stream.Read(ctx)
		if _, isOneMessage := errors.AsType[*jsonrpc2.Error](err); isOneMessage {
			s.reply(jsonrpc2.ID{}, nil, err)
		} else if err != nil {
			s.queue.add(func() bool { s.stop(unlessEnd(err)); return true })
			return
		}
		switch message := message.(type) {
		case *jsonrpc2.Call:
			s.queueRequest(ctx, message.ID(), strings.Clone(message.Method()), bytes.Clone(message.Params()))
		case *jsonrpc2.Notification:
			s.queueNotification(ctx, strings.Clone(message.Method()), bytes.Clone(message.Params()))
		}
	}
}

func unlessEnd(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (s *server) queueNotification(ctx context.Context, method string, params []byte) {
	if method == lsp.MethodCancelRequest {
		s.cancel(params)
	}
	s.queue.add(func() bool {
		if _, err := s.dispatch(ctx, method, params); err != nil && s.isInitialized && !s.isShutDown && !errors.Is(err, jsonrpc2.ErrMethodNotFound) {
			s.tell(lsp.MethodWindowLogMessage, lsp.MessageTypeError, method+": "+err.Error())
		}
		return true
	})
}

func (s *server) cancel(params []byte) {
	var cancelled lsp.CancelParams
	// Parameters that can't be read name no request.
	_ = lsp.Unmarshal(params, &cancelled)
	var id jsonrpc2.ID
	switch token := cancelled.ID.(type) {
	case lsp.Integer:
		id = jsonrpc2.NewNumberID(int64(token))
	case lsp.String:
		id = jsonrpc2.NewStringID(string(token))
	}
	if cancel, isRunning := s.cancels.Load(id); isRunning {
		cancel.(context.CancelFunc)()
	}
}

// errNotReady is from a request that needs builds which haven't run yet. It is tried again after them.
var errNotReady = errors.New("the file's units aren't built yet")

func (s *server) queueRequest(ctx context.Context, id jsonrpc2.ID, method string, params []byte) {
	if text, isText := id.StringValue(); isText {
		id = jsonrpc2.NewStringID(strings.Clone(text))
	}
	ctx, cancel := context.WithCancel(ctx)
	s.cancels.Store(id, cancel)
	isWaiting, editsBefore := false, 0
	s.queue.add(func() bool {
		// After an edit, the positions in a waiting request are out of date.
		result, err := any(nil), error(lsp.ErrContentModified)
		if !isWaiting || editsBefore == s.edits {
			result, err = s.dispatch(ctx, method, params)
		}
		if isWaiting, editsBefore = errors.Is(err, errNotReady), s.edits; isWaiting {
			return false
		}
		if err != nil && ctx.Err() != nil {
			err = lsp.ErrRequestCancelled
		}
		s.cancels.Delete(id)
		cancel()
		s.reply(id, result, err)
		return true
	})
}

func (s *server) reply(id jsonrpc2.ID, result any, failure error) {
	encoded, err := lsp.Marshal(result)
	s.write(jsonrpc2.NewResponse(id, encoded, cmp.Or(failure, err)))
}

func (s *server) notify(method string, params any) {
	// Plain data always encodes.
	encoded, _ := lsp.Marshal(params)
	s.write(jsonrpc2.NewNotification(method, encoded))
}

// tell shows or logs a message, depending on the method.
func (s *server) tell(method string, severity lsp.MessageType, message string) {
	s.notify(method, &lsp.ShowMessageParams{Type: severity, Message: terminal.Safe(message)})
}

func (s *server) write(message jsonrpc2.Message) {
	if _, err := s.stream.Write(context.Background(), message); err != nil {
		s.stop(err)
	}
}
