package protocol

import "github.com/kindscope/kindscope/internal/model/diag"

// OpenFolder makes a folder of a file system the one that the questions about a folder mean, as WriteFolder does for
// the page. The engine reads the files and runs the builds itself. Questions then give files by their paths in that file system,
// and answers by their names.
type OpenFolder struct {
	Expects[Done]
	// Files has the file system, and the one path to check. Of its Builds, only Fetched counts.
	Files Open
	// Top is the folder whose .kindscope.yaml has the flags.
	Top string
	// ChoosePacks turns the packs that those flags name into refs.
	ChoosePacks func(names []string) (refs []string, _ error)
}

// ChangeFolder tells the engine which paths of that file system have changed.
type ChangeFolder struct {
	Expects[Done]
	// Edited are files with another content, and folders with other entries.
	Edited []string
	// HasOtherPaths is set when a file or folder that may be checked has been created or removed.
	HasOtherPaths bool
}

// Diagnose asks for the problems of the files that are open in an editor. It runs only some builds at a time.
type Diagnose struct {
	Expects[Diagnosis]
	// Paths has the most urgent file first.
	Paths []string
	// Without BuildsOthers, only the units that use that file are built. Those that use none of the files come last, and may define kinds.
	BuildsOthers bool
}

// Diagnosis is the answer to Diagnose.
type Diagnosis struct {
	// Problems are those in the files, those of the units that use them, and those of the folder's flags.
	Problems []diag.Problem
	// Pending are the paths that may have more problems once more is built.
	Pending []string
	// CanGoOn is set while some unit isn't built.
	CanGoOn bool
}

// FindDefinition asks where the object, custom field or file that a place refers to is written. It builds nothing.
type FindDefinition struct {
	Expects[[]diag.Related]
	Cursor Place
}

// FindSymbols asks for the folder's objects that have a text in their kind and name.
type FindSymbols struct {
	Expects[[]Symbol]
	Query string
}

// ListSymbols asks for the objects of a text, each with its fields.
type ListSymbols struct {
	Expects[[]Symbol]
	Text []byte
}

// Symbol is an object, one of its fields, or an item of a list.
type Symbol struct {
	Name, Detail string
	// File is empty in the answer to ListSymbols.
	File string
	// Span covers all of it, and NameSpan the part that names it.
	Span, NameSpan diag.Span
	Children       []Symbol
}
