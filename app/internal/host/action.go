package host

import "encoding/json"

// Action names a function of web/src/page/actions.ts, which documents its arguments.
type Action string

// The actions.
const (
	TypeParam   Action = "typeParam"
	ChooseParam Action = "chooseParam"
	SetValue    Action = "setValue"
	Toggle      Action = "toggle"
	OpenDialog  Action = "openDialog"
	CloseDialog Action = "closeDialog"
	Focus       Action = "focus"
	Dismiss     Action = "dismiss"
	Undo        Action = "undo"
	Copy        Action = "copy"

	OpenFile       Action = "openFile"
	ShowFile       Action = "showFile"
	CloseFile      Action = "closeFile"
	CloseAllFiles  Action = "closeAllFiles"
	SetLive        Action = "setLive"
	ShowOtherLive  Action = "showOtherLive"
	OpenOtherFiles Action = "openOtherFiles"
	TakeAsApplied  Action = "takeAsApplied"
	GoTo           Action = "goTo"
	Fix            Action = "fix"

	OpenExample       Action = "openExample"
	CloseFolder       Action = "closeFolder"
	AddFile           Action = "addFile"
	RevertFile        Action = "revertFile"
	DownloadPatch     Action = "downloadPatch"
	SaveIntoFolder    Action = "saveIntoFolder"
	RetryBuilders     Action = "retryBuilders"
	InspectUnit       Action = "inspectUnit"
	TakeUnitAsApplied Action = "takeUnitAsApplied"

	SetBenchPane Action = "setBenchPane"
	FillBench    Action = "fillBench"
	TryInBench   Action = "tryInBench"
	OpenInBench  Action = "openInBench"

	TakeFiles     Action = "takeFiles"
	LoadText      Action = "loadText"
	LoadPasted    Action = "loadPasted"
	MoveToSources Action = "moveToSources"
	LoadExample   Action = "loadExample"
	RemoveSource  Action = "removeSource"
	UseSource     Action = "useSource"
	ChooseCluster Action = "chooseCluster"
	ChooseRelease Action = "chooseRelease"
	ChoosePack    Action = "choosePack"
	KeepPack      Action = "keepPack"
	ChangeSetting Action = "changeSetting"
	LoadRules     Action = "loadRules"

	KeepSecrets      Action = "keepSecrets"
	ForgetEverything Action = "forgetEverything"
	MakeLink         Action = "share"
)

// Where files go. Any other destination sets a source aside, and names it in the address's
// parameter of that name, after SourcePrefix.
const (
	ToEditor     = "editor"
	ToRepository = "repository"
	ToLive       = "live"
	ToSources    = "sources"
	SourcePrefix = "source:"
)

// BenchKey comes before the name of one of the workbench's editors, or one of the other names here. That makes
// its key in State.Values and, for an editor, the destination of its files.
const (
	BenchKey         = "workbench "
	BenchSubresource = "subresource"
	BenchScope       = "scope"
)

// ExampleKey is the key of the example cluster among the sources.
const ExampleKey = "example"

// Call is an action with its arguments, as an attribute holds it.
type Call string

// With gives an action its arguments, which must be plain data.
func (a Action) With(arguments ...any) Call {
	encoded, _ := json.Marshal(append([]any{a}, arguments...))
	return Call(encoded)
}
