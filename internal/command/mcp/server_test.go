package mcp

import (
	"context"
	"errors"
	"io"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// awkwardTools has a search that runs until it is cancelled, and a resolve that panics.
type awkwardTools struct {
	Tools
	searching chan struct{}
}

func (a awkwardTools) Search(ctx context.Context, _ Search) (Answer, error) {
	close(a.searching)
	<-ctx.Done()
	return Answer{}, ctx.Err()
}

func (awkwardTools) Resolve(context.Context, Resolve) (Answer, error) { panic("a bug") }

func TestTheServerOutlivesACancelledCallAndAPanic(t *testing.T) {
	tools := awkwardTools{searching: make(chan struct{})}
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	ended := make(chan error)
	go func() { ended <- Serve(t.Context(), "test", tools, serverIn, serverOut) }()
	client, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.IOTransport{Reader: clientIn, Writer: clientOut}, nil)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		<-tools.searching
		cancel()
	}()
	if _, err := client.CallTool(ctx, &sdk.CallToolParams{Name: "search", Arguments: Search{Query: "a"}}); !errors.Is(err, context.Canceled) {
		t.Errorf("the search ended with %v", err)
	}
	for range 2 {
		result, err := client.CallTool(t.Context(), &sdk.CallToolParams{Name: "resolve", Arguments: Resolve{Name: "a"}})
		if err != nil || !result.IsError || result.Content[0].(*sdk.TextContent).Text != "this call failed because of a bug in Kindscope: a bug" {
			t.Fatalf("got %+v and %v", result, err)
		}
	}
	if err := errors.Join(client.Close(), <-ended); err != nil {
		t.Error(err)
	}
}
