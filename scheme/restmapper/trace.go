package restmapper

import "k8s.io/apimachinery/pkg/runtime/schema"

// Trace collects the reasons for answers. It must not be shared between goroutines.
type Trace struct {
	Steps []Step
}

// Stage names the part of a mapper that took a step.
type Stage string

// The stages.
const (
	StageShortName  Stage = "short name"
	StageCandidates Stage = "candidates"
	StagePriority   Stage = "priority"
	StageDiscovery  Stage = "discovery"
)

// Step is one reason.
type Step struct {
	Stage Stage
	// Text is for people, and may be reworded. Names in it are in backquotes.
	Text string
	// Candidates are the matches that remain after the step. Fields that the step doesn't know are empty.
	Candidates []Candidate
}

// Candidate is a kind, a resource or both.
type Candidate struct {
	schema.GroupVersion
	Kind, Resource string
}

func (t *Trace) add(stage Stage, text string, candidates ...Candidate) {
	if t != nil {
		t.Steps = append(t.Steps, Step{Stage: stage, Text: text, Candidates: candidates})
	}
}

func groupLabel(group string) string {
	if group == "" {
		return "the core group"
	}
	return "`" + group + "`"
}
