package units

import (
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/filetree"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
)

const (
	// mostInFolder is how many entries of a folder are listed unasked, besides the chosen file and some with problems.
	mostInFolder = 20
	// mostUnfolded is the number of manifests up to which every folder starts open.
	mostUnfolded = 30
	mostMatches  = 100
)

type tally struct{ errors, warnings int }

type treeWriter struct {
	Folder
	toggled []string
	chosen  string
	// tallies has the problems in and under each path.
	tallies map[string]tally
	rows    []protocol.FileRow
}

func (f Folder) tree(q protocol.ReviewFolder, chosen string, problems []diag.Problem) []protocol.FileRow {
	w := treeWriter{Folder: f, toggled: q.Toggled, chosen: chosen, tallies: map[string]tally{}}
	for i := range problems {
		for name := problems[i].File; name != "." && name != "/" && problems[i].Severity != diag.Note; name = path.Dir(name) {
			counts := w.tallies[name]
			if problems[i].IsError() {
				counts.errors++
			} else {
				counts.warnings++
			}
			w.tallies[name] = counts
		}
	}
	if strings.TrimSpace(q.Filter) == "" {
		w.list(".", 0)
		return w.rows
	}
	// The files are in memory, so every folder can be read.
	_ = fs.WalkDir(f.Files, ".", func(name string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() && passes(q.Filter, name) {
			w.rows = append(w.rows, w.fileRow(name, name, 0))
		}
		if len(w.rows) == mostMatches {
			w.rows = append(w.rows, protocol.FileRow{Label: "and perhaps more"})
			return fs.SkipAll
		}
		return nil
	})
	return w.rows
}

func (w *treeWriter) fileRow(name, label string, depth int) protocol.FileRow {
	counts := w.tallies[name]
	// A chart is read whole, and a template may use any file of it.
	isUsed := w.Contents.IsOfBuild(name) || slices.ContainsFunc(w.Parts, func(part *workspace.Part) bool {
		return (part.Unit == nil || part.Unit.IsChart()) && part.Uses(name)
	})
	return protocol.FileRow{Path: name, Label: label, Depth: depth, Errors: counts.errors, Warnings: counts.warnings, Unused: !isUsed}
}

func (w *treeWriter) list(folder string, depth int) {
	entries, _ := fs.ReadDir(w.Files, folder)
	isFile := func(entry fs.DirEntry) bool { return !entry.IsDir() }
	entries = append(slices.DeleteFunc(slices.Clone(entries), isFile), slices.DeleteFunc(entries, fs.DirEntry.IsDir)...)
	all := "all " + folder
	listsAll, leftOut, withProblems := slices.Contains(w.toggled, all), 0, 0
	for i, entry := range entries {
		name := path.Join(folder, entry.Name())
		counts, holdsChosen := w.tallies[name], filetree.Within(name, w.chosen)
		if counts != (tally{}) {
			withProblems++
		}
		switch {
		case i >= mostInFolder && !listsAll && !holdsChosen && (counts == tally{} || withProblems > mostInFolder):
			leftOut++
		case !entry.IsDir():
			w.rows = append(w.rows, w.fileRow(name, entry.Name(), depth))
		default:
			row := protocol.FileRow{Path: name, Label: entry.Name(), Depth: depth, Errors: counts.errors, Warnings: counts.warnings}
			// A toggle names what it does, so that it still applies when another file is chosen.
			if row.Toggle = "open " + name; holdsChosen || w.Reading.Files <= mostUnfolded && entry.Name()[0] != '.' {
				row.Toggle, row.Open = "close "+name, true
			}
			row.Open = row.Open != slices.Contains(w.toggled, row.Toggle)
			if w.rows = append(w.rows, row); row.Open {
				w.list(name, depth+1)
			}
		}
	}
	if leftOut > 0 {
		w.rows = append(w.rows, protocol.FileRow{Label: strconv.Itoa(leftOut) + " more", Depth: depth, Toggle: all})
	}
}
