package worker

import (
	"encoding/json"
	"syscall/js"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme"
)

// FindSecretsInPage lets the scripts ask protocol.FindSecrets without a worker. A page that is being left can't wait for one.
func FindSecretsInPage() {
	explorer := scheme.New(scheme.Options{MaxDocumentBytes: maxDocumentBytes})
	host.Call("findSecretsWith", js.FuncOf(func(_ js.Value, args []js.Value) any {
		// The question reads no file, and its answer is plain data.
		found, _ := protocol.Ask(explorer, protocol.FindSecrets{Text: args[0].String()})
		encoded, _ := json.Marshal(found)
		return string(encoded)
	}))
}
