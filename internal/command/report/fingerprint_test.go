package report

import (
	"testing"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

func TestAnIdentityHasNoWording(t *testing.T) {
	for _, of := range []protocol.Object{{}, {Kind: "Pod", Name: "web"}} {
		problem := diag.Problem{File: "a.yaml", Code: diag.NoObjects, Message: "one wording", Original: "line 1"}
		reworded := problem
		reworded.Message, reworded.Original = "another wording", "line 2"
		if identityOf(problem, of).hash != identityOf(reworded, of).hash {
			t.Errorf("the wording changes the identity of a problem in %+v", of)
		}
	}
}
