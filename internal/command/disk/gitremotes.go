package disk

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/kindscope/kindscope/internal/model/filetree"
	"github.com/kindscope/kindscope/internal/model/remote"
)

var (
	configSection = regexp.MustCompile(`^\s*\[\s*([\w-]+)`)
	configURL     = regexp.MustCompile(`(?i)^\s*(?:\[[^\]]*\]\s*)?url\s*=\s*(?:"([^"]*)"|([^\s;#]+))`)
)

// gitRemotes lists the URLs of a work tree's remotes. It reads Git's configuration itself, so that a check runs no program.
func gitRemotes(top string, within *boundary) (urls []string) {
	folder := filepath.Join(top, ".git")
	// A submodule or a linked work tree has a file that names the real folder, which may name a shared one.
	if target, isLinked := strings.CutPrefix(smallFile(folder, within), "gitdir: "); isLinked {
		folder = resolve(top, target)
	}
	folder = resolve(folder, smallFile(filepath.Join(folder, "commondir"), within))
	section := ""
	for line := range strings.Lines(smallFile(filepath.Join(folder, "config"), within)) {
		if match := configSection.FindStringSubmatch(line); match != nil {
			section = strings.ToLower(match[1])
		}
		if match := configURL.FindStringSubmatch(line); match != nil && section == "remote" {
			urls = append(urls, remote.WithoutUser(match[1]+match[2]))
		}
	}
	return urls
}

func resolve(folder, written string) string {
	if filepath.IsAbs(written) {
		return written
	}
	return filepath.Join(folder, written)
}

// smallFile is "" for anything but a regular file of at most a megabyte.
func smallFile(name string, within *boundary) string {
	file, err := within.openFile(name, readFlags)
	if err != nil {
		return ""
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || filetree.CheckRegular(info.Mode()) != nil {
		return ""
	}
	content, _ := filetree.ReadAll(file, info.Size(), 1<<20)
	return strings.TrimSpace(string(content))
}
