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

// The destinations of opened or dropped files. Any other destination names a parameter of the address: the files are
// loaded as a source that is set aside, and that parameter is set to SourcePrefix and the source's ID.
const (
	ToEditor     = "editor"
	ToRepository = "repository"
	ToLive       = "live"
	ToSources    = "sources"
	SourcePrefix = "source:"
)

// BenchKey is the prefix of the workbench's keys in State.Values. It is followed by the name of an editor, or by one of
// the other names here. An editor's key is also the destination for files that are dropped on it.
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
