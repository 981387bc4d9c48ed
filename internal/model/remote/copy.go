package remote

import "strings"

// Folder is where the engine's file system has the downloaded copies, each in a folder of its own.
const Folder = ".kindscope-fetched"

// CopyOf returns the folder of the downloaded copy that a path is in, or "".
func CopyOf(path string) string {
	rest, isInside := strings.CutPrefix(path, Folder+"/")
	if !isInside {
		return ""
	}
	name, _, _ := strings.Cut(rest, "/")
	return Folder + "/" + name
}
