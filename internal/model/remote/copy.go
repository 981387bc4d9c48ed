package remote

import (
	"path"
	"strings"
)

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

// LeavesCopy reports whether a path that is written in a folder of a downloaded copy leads out of that copy.
func LeavesCopy(folder, written string) bool {
	top := CopyOf(folder)
	return top != "" && (path.IsAbs(written) || CopyOf(path.Join(folder, written)) != top)
}

// NamesCopy reports whether a problem's file is in a downloaded copy. Such a name is SOURCE//PATH, or a single file's URL.
func NamesCopy(name string) bool {
	start, rest, _ := strings.Cut(name, ":")
	return len(start) > len("C") && !strings.Contains(start, "/") && strings.Contains(rest, "//")
}
