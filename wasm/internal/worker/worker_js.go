// Package worker serves an Explorer to the page. web/src/engine/worker.ts is the other end.
package worker

import (
	"encoding/json"
	"syscall/js"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme"
)

const maxDocumentBytes = 16 << 20

var host = js.Global().Get("kindscope")

// Serve answers questions for ever. It fills in the options that come from the page.
func Serve(options scheme.Options) {
	pace := newPacer()
	options.Samples = samples{}
	options.MaxDocumentBytes = maxDocumentBytes
	options.Progress = func(file string, line int) {
		pace.adjust()
		host.Call("progress", file, line)
	}
	explorer := scheme.New(options)

	// A callback must not block, and an answer may have to wait for a file.
	questions := make(chan protocol.Encoded, 1)
	host.Set("ask", js.FuncOf(func(_ js.Value, args []js.Value) any {
		questions <- protocol.Encoded{Name: args[0].String(), Body: []byte(args[1].String()), Files: attachments(args[2])}
		return nil
	}))
	reply(protocol.Done{}, nil)
	for question := range questions {
		pace.adjust()
		reply(explorer.Ask(question))
	}
}

func reply(answer any, err error) {
	var encoded []byte
	if err == nil {
		encoded, err = json.Marshal(answer)
	}
	if err != nil {
		host.Call("answer", "", err.Error())
		return
	}
	host.Call("answer", string(encoded), "")
}

// attachments leaves the bytes in JavaScript's memory, which can shrink, until they are read.
func attachments(list js.Value) []protocol.File {
	files := make([]protocol.File, list.Length())
	for i := range files {
		data := list.Index(i).Get("data")
		files[i] = protocol.File{Name: list.Index(i).Get("name").String(), Read: func() ([]byte, error) { return bytesOf(data), nil }}
	}
	return files
}

func bytesOf(array js.Value) []byte {
	data := make([]byte, array.Length())
	js.CopyBytesToGo(data, array)
	return data
}
