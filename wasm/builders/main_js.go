// Command builders is the worker that runs Kustomize and Helm. It has no files of its own, and asks for each one.
// web/src/folder/builder-worker.ts is the other end.
package main

import (
	"encoding/json"
	"net/http"
	"os"
	"runtime/debug"
	"syscall/js"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/scheme/builders"
)

// softMemoryLimit has the collector work harder well before the page stops the worker.
const softMemoryLimit = 1 << 30

func main() {
	debug.SetMemoryLimit(softMemoryLimit)
	// Builders refuse every URL. If one gets past them, the request still fails here.
	http.DefaultTransport = http.NewFileTransportFS(os.DirFS(os.DevNull))

	host, messages := js.Global().Get("kindscope"), make(chan string, 1)
	host.Set("receive", js.FuncOf(func(_ js.Value, args []js.Value) any {
		messages <- args[0].String()
		return nil
	}))
	host.Call("send", "")
	build.Connection{
		Receive: func() (message build.ToBuilder) {
			if err := json.Unmarshal([]byte(<-messages), &message); err != nil {
				panic(err)
			}
			return message
		},
		Send: func(message build.FromBuilder) {
			// It is plain data.
			encoded, _ := json.Marshal(message)
			host.Call("send", string(encoded))
		},
	}.Serve(builders.New())
}
