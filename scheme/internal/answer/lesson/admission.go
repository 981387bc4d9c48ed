package lesson

import (
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

// explainAdmission follows the last object to the first stage that refuses it, and then a workload's Pods.
func explainAdmission(last applied) (done steps) {
	var graph protocol.Graph
	at := graph.Add(protocol.Node{Label: last.checked.Name, Caption: last.checked.Kind})
	stopped := fact("stopped by", "nothing")
	var pods *protocol.Step
	for _, step := range last.trace() {
		refuses := step.Failure != "" && last.checked.Verdict == protocol.Rejected
		if step.Stage == protocol.PodsStage {
			pods = &step
		}
		if step.Stage != protocol.AdmissionStage && step.Stage != protocol.ValidationStage && !refuses {
			continue
		}
		node := protocol.Node{Label: strings.TrimPrefix(step.Title, "Admission: ")}
		if refuses {
			// The lesson is meant to show the refusal, so it isn't a failure of the example.
			step.Facts, step.Failure, node.State = append(step.Facts, fact("refuses", step.Failure)), "", protocol.NodeFailed
			stopped.Value = node.Label
		}
		if at, done = graph.Add(node, at), append(done, step); refuses {
			break
		}
	}
	switch {
	case last.checked.Verdict == protocol.Unchecked:
		stopped = protocol.Fact{Name: stopped.Name, Value: "unknown", Note: last.checked.Basis}
	case last.checked.Verdict != protocol.Rejected:
		at = graph.Add(protocol.Node{Label: "stored", State: protocol.NodeChosen}, at)
	case stopped.Value == "nothing":
		// Every stage of the server has a step.
		stopped.Value = "kubectl"
		graph.Add(protocol.Node{Label: stopped.Value, State: protocol.NodeFailed}, at)
	}
	facts := []protocol.Fact{stopped}
	if pods != nil {
		node, refuser := protocol.Node{Label: "created", Caption: "its Pods", State: protocol.NodeChosen}, "nothing"
		// A refusal is a fact that is named for its plugin.
		if first := pods.Facts[0]; first.Name != protocol.NewPodsFact {
			refuser, node.State, node.Label, node.Note = first.Name, protocol.NodeFailed, "refused", "by "+first.Name
			facts[0].Note = "That is only the " + last.checked.Kind + " itself. Its Pods are refused later."
		}
		graph.Follow(at, "later", node)
		done, facts = append(done, *pods), append(facts, fact("Pods stopped by", refuser))
	}
	return append(done, protocol.Step{Title: "The last object's path through admission", Facts: facts, Diagram: &graph})
}
