package protocol

import (
	"cmp"
	"slices"
)

// Fact is a named value.
type Fact struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	Note  string `json:"note,omitempty"`
}

// The stages that a Step may name.
const (
	MergeStage      = "merge"
	AdmissionStage  = "admission"
	ValidationStage = "validation"
	PodsStage       = "pods"
)

// NewPodsFact is the one fact of a PodsStage whose Pods are accepted.
const NewPodsFact = "new Pods"

// Step is one stage of the machinery at work.
type Step struct {
	Title string `json:"title"`
	// Stage is set on the steps that a lesson picks out.
	Stage string `json:"-"`
	// Func is the Go function that does it in kubectl or the server.
	Func  string `json:"func,omitempty"`
	Text  string `json:"text,omitempty"`
	Facts []Fact `json:"facts,omitempty"`
	Data  string `json:"data,omitempty"`
	// Failure is why the trace ends at this step.
	Failure string `json:"failure,omitempty"`
	// Diagram, on one step of a lesson's tool, draws the whole example.
	Diagram *Graph `json:"diagram,omitempty"`
}

// Trace asks for the steps that the object at the cursor goes through, from bytes to the server's reply.
type Trace struct {
	Expects[[]Step]
	InUnit
	Cursor Place
}

// Scheme asks what is registered in the runtime.Scheme.
type Scheme struct {
	Expects[Registry]
	// Filter matches a group, a kind or a Go type.
	Filter string
	// Group, when set, limits the kinds to that group's label.
	Group string
	Limit int
}

// Registry lists the groups of the Scheme and the kinds that passed the filter.
type Registry struct {
	Groups  []RegistryGroup `json:"groups"`
	Kinds   []Registration  `json:"kinds"`
	Matched int             `json:"matched"`
}

// RegistryGroup has its versions in priority order.
type RegistryGroup struct {
	Group    string   `json:"group"`
	Versions []string `json:"versions"`
}

// Registration ties a GVK to a Go type.
type Registration struct {
	GVK
	GoType string `json:"goType"`
	// Role is "versioned", "internal", "unversioned" or "added by AddToGroupVersion".
	Role        string `json:"role"`
	HasDefaults bool   `json:"hasDefaults"`
}

// Registered asks about one kind of the Scheme.
type Registered struct {
	Expects[RegistrationDetail]
	GVK GVK
}

// RegistrationDetail adds what is costly to find for every kind.
type RegistrationDetail struct {
	Registration
	// SameType are all the GVKs of the Go type.
	SameType       []GVK    `json:"sameType"`
	Internal       string   `json:"internalType,omitempty"`
	Convertible    []GVK    `json:"convertsTo,omitempty"`
	FieldSelectors []string `json:"fieldSelectors,omitempty"`
}

// Run applies a tool of the lessons and the Scheme view to some input.
// It never sees the editor.
type Run struct {
	Expects[[]Step]
	Tool, Input string
	Cluster     LessonCluster
}

// LessonCluster is what a tool runs on: some loaded sources, by ID, or without any the example cluster.
type LessonCluster struct {
	Release string
	Sources []string
}

// Quiz is a lesson's question. The engine runs Tool on Input and reads Fact from the result.
// When Input holds "{answer}", the learner's answer goes there and the fact must be Equals;
// otherwise the learner's answer must be the fact.
type Quiz struct {
	Ask      string `json:"ask"`
	Tool     string `json:"tool"`
	Input    string `json:"input"`
	Fact     string `json:"fact"`
	Equals   string `json:"equals,omitempty"`
	Hint     string `json:"hint,omitempty"`
	Solution string `json:"solution"`
	// Explanation follows the mark of a right answer.
	Explanation string `json:"explanation,omitempty"`
	// Right are other spellings of the solution, and Wrong are likely mistakes with what to say of each.
	// Both are tests of the question. Neither decides a mark.
	Right []string          `json:"right,omitempty"`
	Wrong map[string]string `json:"wrong,omitempty"`
	// Except are words that no right answer holds, though they might work.
	Except []string `json:"except,omitempty"`
	// Cluster is "example" to keep the question off the site's own sources.
	Cluster string `json:"cluster,omitempty"`
}

// Grade asks whether an answer to a quiz is right.
type Grade struct {
	Expects[Mark]
	Quiz    Quiz
	Answer  string
	Cluster LessonCluster
}

// Mark is the result of Grade.
type Mark struct {
	Right bool
	Why   string
}

// Lesson is a Markdown file, parsed when the site is built.
type Lesson struct {
	Name    string `json:"name"`
	Title   string `json:"title"`
	Summary string `json:"summary"`
	// Lead is the summary with its emphasis and links.
	Lead []Markup `json:"lead"`
	Body []Markup `json:"body"`
	// Release is the site's, for what is OnSite.
	Release string `json:"release,omitempty"`
	File    string `json:"-"`
}

// Promise is the outcome that a lesson's text claims for a run of its example.
type Promise struct {
	// Facts are values by name. Of several facts with one name, the last counts.
	Facts map[string]string `json:"facts,omitempty"`
	// Shows are texts that appear somewhere in the result.
	Shows []string `json:"shows,omitempty"`
	// Fails is part of the reason why the run stops. Without it, the run must not stop.
	Fails string `json:"fails,omitempty"`
}

// Outcome picks from a run the facts that a promise names, and the reason why it stopped.
func (p Promise) Outcome(run []Step) (facts []Fact, failure string) {
	for _, step := range run {
		for _, fact := range step.Facts {
			if _, named := p.Facts[fact.Name]; named {
				facts = append(slices.DeleteFunc(facts, func(earlier Fact) bool { return earlier.Name == fact.Name }), fact)
			}
		}
		failure = cmp.Or(step.Failure, failure)
	}
	return facts, failure
}

// Markup is a node of a lesson. Tag is an HTML tag from a fixed set, "try", "step", "expect", "question", or empty for text.
// The Text of a step is the whole input that it gives the example before it.
type Markup struct {
	Tag     string   `json:"tag,omitempty"`
	Text    string   `json:"text,omitempty"`
	Link    string   `json:"link,omitempty"`
	Tool    string   `json:"tool,omitempty"`
	Quiz    *Quiz    `json:"quiz,omitempty"`
	Promise *Promise `json:"promise,omitempty"`
	// Start is the number of an ordered list's first item.
	Start    string   `json:"start,omitempty"`
	Children []Markup `json:"children,omitempty"`
	// Hint is what a question shows after a wrong answer.
	Hint []Markup `json:"hint,omitempty"`
	// OnSite is set on an example or question that runs on the site's own sources. One that is OnExample never does.
	OnSite    bool `json:"onSite,omitempty"`
	OnExample bool `json:"-"`
	Line      int  `json:"-"`
}
