// Package host is the views' end of the bridge to the page's scripts (web/src/page/bridge.ts):
// the state that they hold, and the actions that they carry out.
package host

import "github.com/kindscope/kindscope/internal/protocol"

// State is everything that a view may depend on, apart from the engine's answers.
type State struct {
	Hash string
	// Generation counts the changes of sources, release and engine.
	Generation int
	// Release is empty for the default.
	Release string
	Sources []Source
	// Loading names the source that is being read.
	Loading        string
	Editor         Editor
	Rules, Offline Task
	StorageProblem string
	KeepSecrets    bool
	Notices        []Notice
	Share          Share
	// Values and Sets are what the views keep outside the address, until a reload.
	Values map[string]string
	Sets   map[string][]string
}

// Source is a loaded source. One that is set aside adds nothing to the catalog.
type Source struct {
	Key, Name      string
	Aside, BuiltIn bool
	Problem        string
	Description    protocol.Source
}

// Editor describes the editor's files. Their text never passes through the views.
type Editor struct {
	Version  int
	Files    []string
	Empty    bool
	Cursor   protocol.Place
	Withheld []Withheld
}

// Withheld is a document that stopped an engine, and isn't sent again until it is edited.
type Withheld struct {
	File   string
	Line   int
	Reason string
}

// The states of a Task that the views tell apart.
const (
	Waiting  = "waiting"
	Starting = "starting"
	Ready    = "ready"
	Failed   = "failed"
)

// Task is work in the background.
type Task struct {
	State   string
	Percent int
	Problem string
}

// Notice tells of something that just happened.
type Notice struct {
	ID                int
	Text              string
	Failure, Undoable bool
}

// Share is the link that was last made.
type Share struct {
	Link                    string
	Files                   int
	HasSecrets, WithSecrets bool
	// Needs names the sources that the view relies on, which a link can't carry.
	Needs []string
}

// Lessons asks for the site's lessons.
type Lessons struct {
	protocol.Expects[[]protocol.Lesson]
}

// Examples asks for the site's example manifests.
type Examples struct {
	protocol.Expects[[]protocol.Example]
}
