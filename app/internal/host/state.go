// Package host is the views' end of the bridge to the page's scripts (web/src/page/bridge.ts):
// the state that they hold, and the actions that they carry out. web/src/protocol.ts is generated from it.
package host

import "github.com/kindscope/kindscope/internal/model/protocol"

// State is everything that a view may depend on, apart from the engine's answers.
type State struct {
	Settings
	Hash string `json:"hash"`
	// Generation counts the changes of sources, release and engine.
	Generation int      `json:"generation"`
	Sources    []Source `json:"sources"`
	Loading    Loading  `json:"loading"`
	Editor     Editor   `json:"editor"`
	Folder     Folder   `json:"folder"`
	Rules      Task     `json:"rules"`
	Offline    Task     `json:"offline"`
	Kept       Kept     `json:"kept"`
	// ShowsOnlyPacks is set for a site of some projects alone.
	ShowsOnlyPacks bool     `json:"showsOnlyPacks"`
	StorageProblem string   `json:"storageProblem"`
	Notices        []Notice `json:"notices"`
	// UndoHistory has all that can still be undone, the latest first.
	UndoHistory []Notice `json:"undoHistory"`
	Share       Share    `json:"share"`
	// WindowWidth changes in steps, each of which has the pictures laid out again.
	WindowWidth int `json:"windowWidth"`
	// Values and Sets are what the views keep outside the address, for as long as the tab is open.
	Values map[string]string   `json:"values"`
	Sets   map[string][]string `json:"sets"`
}

// Settings are stored, and all but KeepSecrets and KeptPacks travel in share links. The zero value of each is its default.
type Settings struct {
	Release string `json:"release"`
	// Gates are in the server's syntax: A=true,B=false.
	Gates          string `json:"gates"`
	ApplyMode      string `json:"applyMode"`
	Manager        string `json:"manager"`
	ForceConflicts bool   `json:"forceConflicts"`
	KeepSecrets    bool   `json:"keepSecrets"`
	// Packs are the versions that the user chose, as in protocol.Use's Pins.
	Packs string `json:"packs"`
	// KeptPacks names the projects to keep for offline use, with commas between them, or is protocol.AllPacks.
	KeptPacks string `json:"keptPacks"`
}

// Kept says which of the site's projects can be read offline.
type Kept struct {
	Task
	// Offered counts the site's projects, and Projects names those that are stored whole.
	Offered  int      `json:"offered"`
	Projects []string `json:"projects"`
}

// Source is a loaded source. One that is set aside adds nothing to the catalog.
type Source struct {
	Key   string `json:"key"`
	Name  string `json:"name"`
	Aside bool   `json:"aside"`
	// Purpose is the parameter of the address that it was set aside for.
	Purpose string `json:"purpose,omitempty"`
	BuiltIn bool   `json:"builtIn,omitempty"`
	// Loaded is the time, as the user's locale writes it.
	Loaded  string `json:"loaded,omitempty"`
	Problem string `json:"problem,omitempty"`
	// Trimmed names the files of which only the discovery, OpenAPI and CRDs are stored.
	Trimmed     []string        `json:"trimmed,omitempty"`
	Description protocol.Source `json:"description,omitzero"`
}

// Loading is the work that the user waits for: reading a source, or checking the editor's text.
type Loading struct {
	Source   string `json:"source"`
	Checking bool   `json:"checking"`
	Percent  int    `json:"percent"`
}

// LiveFile is the name of the file that holds what is in the cluster.
const LiveFile = "(cluster)"

// Editor describes the editors' files. Their text never passes through the views.
type Editor struct {
	Version int `json:"version"`
	// Files are the manifests, without LiveFile.
	Files     []string       `json:"files"`
	Empty     bool           `json:"empty"`
	LiveEmpty bool           `json:"liveEmpty"`
	Cursor    protocol.Place `json:"cursor"`
	Withheld  []Withheld     `json:"withheld"`
	// Held names the documents that are kept for this tab only, since they may hold a Secret's values.
	Held []string `json:"held"`
	// OtherFiles counts the stored files that this tab doesn't have, and OtherLive describes such live objects.
	OtherFiles int      `json:"otherFiles"`
	OtherLive  []string `json:"otherLive"`
}

// Folder is the one that the Repository view has open. Its Name is empty while there is none.
type Folder struct {
	Name string `json:"name"`
	// Opening names another that is being read.
	Opening string `json:"opening"`
	// File is the one that the address names, if the folder has it.
	File string `json:"file"`
	// ReadOnly says why the file in the editor can't be edited.
	ReadOnly string   `json:"readOnly"`
	Edited   []string `json:"edited"`
	// CanSave is set in a browser that can write into a folder.
	CanSave bool `json:"canSave"`
	// Builders is the download of Kustomize and Helm, which is Waiting until a folder needs them.
	Builders Task `json:"builders"`
}

// Withheld is a document that stopped an engine, and isn't sent again until it is edited.
type Withheld struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Reason string `json:"reason"`
}

// The states of a Task that the views tell apart.
const (
	Waiting  = "waiting"
	Starting = "starting"
	Saving   = "saving"
	Ready    = "ready"
	Failed   = "failed"
)

// Task is work in the background.
type Task struct {
	State   string `json:"state"`
	Percent int    `json:"percent"`
	Problem string `json:"problem"`
}

// Notice tells of something that just happened.
type Notice struct {
	ID       int    `json:"id"`
	Text     string `json:"text"`
	Failure  bool   `json:"failure"`
	Undoable bool   `json:"undoable"`
}

// Share is the link that was last made, and what it carries.
type Share struct {
	Link string `json:"link"`
	// Carries lists all that is in the link.
	Carries []Carried `json:"carries"`
	// Held names the documents that may hold a Secret's values, which the link has only WithSecrets.
	Held        []string `json:"held"`
	WithSecrets bool     `json:"withSecrets"`
	// Needs names the sources that the view relies on, which a link can't carry.
	Needs []string `json:"needs"`
}

// Carried is one part of a link. Detail is the user's own text, or empty.
type Carried struct {
	What   string `json:"what"`
	Detail string `json:"detail"`
}

// Lessons asks for the site's lessons.
type Lessons struct {
	protocol.Expects[[]protocol.Lesson]
}

// Examples asks for the site's example manifests.
type Examples struct {
	protocol.Expects[[]protocol.Example]
}
