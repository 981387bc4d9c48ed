package revision

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"reflect"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/model/filetree"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// workTree finds the ways in which a work tree differs from its commit without anyone having changed it. The file system
// hides these differences, so that none is mistaken for a change.
type workTree struct {
	*FS
	git         git
	top, commit string
}

// leftOut has the files that a sparse checkout doesn't have.
func (w workTree) leftOut() (map[string]bool, error) {
	listed, err := records(w.git.command("ls-files", "-z", "-t"))
	isLeftOut := map[string]bool{}
	for _, record := range listed {
		if name, isSkipped := strings.CutPrefix(record, "S "); isSkipped {
			_, err := fs.Lstat(w.disk, path.Join(w.top, name))
			isLeftOut[name] = err != nil
		}
	}
	return isLeftOut, err
}

// noteConversions marks the files whose line endings Git converts, and those that go through a filter such as git-crypt.
func (w workTree) noteConversions(files []string) error {
	command := w.git.command("check-attr", "-z", "--stdin", "text", "eol", "filter")
	command.Stdin = strings.NewReader(strings.Join(files, "\x00"))
	listed, err := records(command)
	if err != nil {
		return err
	}
	convertsAll := w.git.line("config", "core.autocrlf") == "input" || w.git.line("config", "--type=bool", "core.autocrlf") == "true"
	filtered := map[string][]string{}
	// Each of the three attributes has a path, a name and a value.
	for record := range slices.Chunk(listed, 9) {
		name, text, eol, filter := record[0], record[2], record[5], record[8]
		w.nodes[path.Join(w.top, name)].convertsLineEndings = text != "unset" && (convertsAll || text != "unspecified" || eol != "unspecified")
		if filter != "unspecified" && filter != "unset" {
			filtered[filter] = append(filtered[filter], name)
		}
	}
	return w.noteFiltered(filtered)
}

// noteFiltered takes a filtered file from the work tree if Git knows it to be unchanged. Its content can't be known otherwise.
func (w workTree) noteFiltered(byFilter map[string][]string) error {
	var switchedOff []string
	for filter := range byFilter {
		if w.git.line("config", "filter."+filter+".smudge")+w.git.line("config", "filter."+filter+".process") == "" {
			delete(byFilter, filter)
		}
		for _, setting := range []string{"clean=", "process=", "required=false"} {
			switchedOff = append(switchedOff, "-c", "filter."+filter+"."+setting)
		}
	}
	if len(byFilter) == 0 {
		return nil
	}
	changed, err := records(w.git.command(append(switchedOff, "diff-index", "-z", "--name-only", "--relative", "--ignore-submodules", w.commit, "--")...))
	for filter, names := range byFilter {
		for _, name := range names {
			file := w.nodes[path.Join(w.top, name)]
			if file.isOnDisk = !slices.Contains(changed, name); !file.isOnDisk {
				file.refusal = fmt.Errorf("Git stores it through the filter `%s`, which Kindscope doesn't run", filter) //nolint:staticcheck // Git is a name.
			}
		}
	}
	return err
}

// addIgnored gives the commit the files that Git ignores, such as a chart's downloaded dependencies. They aren't part of any change.
func (w workTree) addIgnored() error {
	listed, err := records(w.git.command("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"))
	for _, record := range listed {
		name := path.Join(w.top, record)
		info, err := fs.Lstat(w.disk, name)
		if parent := w.nodes[path.Dir(name)]; err == nil && w.nodes[name] == nil && parent != nil && parent.mode.IsDir() && !w.isOtherDependency(name) {
			w.add(name, &node{mode: info.Mode().Type(), isOnDisk: true})
		}
	}
	return err
}

// isOtherDependency reports whether a path is, or is in, the charts folder of a chart that may have had other dependencies in the commit.
func (w workTree) isOtherDependency(name string) bool {
	if path.Base(name) != "charts" {
		name = path.Dir(name)
	}
	return path.Base(name) == "charts" && slices.ContainsFunc([]string{"Chart.yaml", "Chart.lock", "requirements.yaml"}, func(file string) bool {
		if file = path.Join(path.Dir(name), file); w.nodes[file] == nil || w.nodes[file].isOnDisk {
			return false
		}
		was, is := dependenciesIn(w.FS, file), dependenciesIn(w.disk, file)
		// A packed copy of a local chart was made from the work tree.
		return !reflect.DeepEqual(was, is) || strings.Contains(fmt.Sprint(was), "file://")
	})
}

func dependenciesIn(fsys fs.FS, name string) any {
	var chart struct{ Dependencies any }
	// The chart's build reports a file that doesn't parse.
	_ = yaml.Unmarshal(contentOf(fsys, name), &chart)
	return chart.Dependencies
}

// contentOf is nil for a file that can't be read.
func contentOf(fsys fs.FS, name string) []byte {
	tree := filetree.New(fsys)
	entry, err := tree.Stat(name)
	if err != nil {
		return nil
	}
	content, _ := tree.Read(entry, protocol.MaxFileBytes)
	return content
}

// withLineEndingsOf gives a commit's text the line endings of the work tree's copy.
func withLineEndingsOf(onDisk, content []byte) []byte {
	lf, crlf := []byte("\n"), []byte("\r\n")
	switch {
	case !bytes.Contains(onDisk, crlf) || bytes.ContainsAny(content, "\r\x00"):
		return content
	case bytes.Equal(bytes.ReplaceAll(onDisk, crlf, lf), content):
		return onDisk
	}
	return bytes.ReplaceAll(content, lf, crlf)
}
