package host

import (
	"encoding/json"
	"syscall/js"
)

var bridge = js.Global().Get("kindscope")

// Snapshot is the state at this moment.
func Snapshot() State {
	var state State
	if err := json.Unmarshal([]byte(bridge.Call("snapshot").String()), &state); err != nil {
		panic(err)
	}
	return state
}

// OnChange has notify called whenever the state has changed.
func OnChange(notify func()) {
	bridge.Call("onChange", js.FuncOf(func(js.Value, []js.Value) any {
		notify()
		return nil
	}))
}

// Ask sends a question to the engine. It is a query.Transport.
func Ask(name, body string, aboutEditor bool, reply func(answer, failure string)) {
	var callback js.Func
	callback = js.FuncOf(func(_ js.Value, args []js.Value) any {
		callback.Release()
		reply(args[0].String(), args[1].String())
		return nil
	})
	bridge.Call("ask", name, body, aboutEditor, callback)
}

// Drawn says that a drawing is in the document, and whether it still lacks an answer.
func Drawn(waiting bool) { bridge.Call("drawn", waiting) }
