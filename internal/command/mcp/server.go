// Package mcp speaks the Model Context Protocol: it describes Kindscope's tools, checks their arguments and limits the size of their answers.
package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kindscope/kindscope/internal/command/terminal"
)

// maxMessageBytes is above the engine's limit for a document. A longer message ends the connection.
const maxMessageBytes = 256 << 20

type server struct {
	*sdk.Server
	// turn holds a token while a call is being answered. Calls run one at a time, since one check already uses every core.
	turn chan struct{}
}

// Serve answers one client until its input ends.
func Serve(ctx context.Context, version string, tools Tools, in io.Reader, out io.Writer) error {
	s := &server{turn: make(chan struct{}, 1), Server: sdk.NewServer(
		&sdk.Implementation{Name: "kindscope", Title: "Kindscope", Version: version},
		&sdk.ServerOptions{Instructions: instructions, Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}}},
	)}
	s.addTools(tools)
	return s.Run(ctx, &sdk.IOTransport{Reader: io.NopCloser(in), Writer: unclosed{out}, MaxLineLength: maxMessageBytes})
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

type arguments interface{ check() error }

// add doesn't leave the arguments to the SDK, whose messages repeat a wrong value in full, and so perhaps a Secret.
func add[A arguments](s *server, answer func(context.Context, A) (Answer, error), tool *sdk.Tool) {
	schema, err := jsonschema.For[A](nil)
	if err != nil {
		panic(err) // The arguments are plain data.
	}
	tool.InputSchema = schema
	tool.Annotations = &sdk.ToolAnnotations{Title: tool.Title, ReadOnlyHint: true, IdempotentHint: true, DestructiveHint: new(false), OpenWorldHint: new(false)}
	s.AddTool(tool, func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		var found Answer
		given, err := decode[A](request.Params.Arguments, schema)
		if err == nil {
			found, err = s.inTurn(ctx, func() (Answer, error) { return answer(ctx, given) })
		}
		if err != nil {
			found = Answer{Unit: "line"}
			for _, line := range terminal.ErrorLines(err) {
				found.Parts = append(found.Parts, terminal.Safe(line))
			}
		}
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: found.text()}}, IsError: err != nil}, nil
	})
}

func decode[A arguments](encoded json.RawMessage, schema *jsonschema.Schema) (given A, _ error) {
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&given)
	if err == nil || errors.Is(err, io.EOF) {
		return given, given.check()
	}
	known := "this tool takes `" + strings.Join(slices.Sorted(maps.Keys(schema.Properties)), "`, `") + "`"
	mismatch, isMismatch := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case !isMismatch:
		return given, fmt.Errorf("%s; %s", strings.Replace(err.Error(), "json: unknown field", "there is no argument", 1), known)
	case mismatch.Field == "":
		return given, fmt.Errorf("the arguments must be an object; %s", known)
	case mismatch.Type.Kind() == reflect.Bool:
		return given, fmt.Errorf("the argument `%s` must be true or false", mismatch.Field)
	}
	return given, fmt.Errorf("the argument `%s` must be a string", mismatch.Field[strings.LastIndex(mismatch.Field, ".")+1:])
}

// inTurn gives up on a call that is cancelled while it waits.
func (s *server) inTurn(ctx context.Context, answer func() (Answer, error)) (_ Answer, err error) {
	select {
	case s.turn <- struct{}{}:
	case <-ctx.Done():
		return Answer{}, context.Cause(ctx)
	}
	defer func() {
		<-s.turn
		if cause := recover(); cause != nil {
			err = fmt.Errorf("this call failed because of a bug in Kindscope: %v", cause)
		}
	}()
	return answer()
}
