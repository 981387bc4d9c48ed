package fetch

import (
	"bytes"
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/kindscope/kindscope/internal/command/download"
	"github.com/kindscope/kindscope/internal/model/remote"
)

// gitAddress leaves out relative paths, hosts that SSH would take for options, and the forms
// TRANSPORT::ADDRESS and TRANSPORT://ADDRESS, with which Git runs a program of that name.
var gitAddress = regexp.MustCompile(`^(?:file:///.|(?:https?|ssh|git)://(?:\w[^/]*@)?(\w[\w.-]*|\[[0-9a-fA-F:.]+\])(?::\d*)?/|(?:\w[\w.-]*@)?(\w[\w.-]+):(?:[\w~.]|/[^/]))[^\x00-\x1f]*$`)

func checkGitAddress(url string) error {
	match := gitAddress.FindStringSubmatch(url)
	if match == nil {
		return errors.New("a Git repository's address must start with https://, http://, ssh://, git://, file:/// or USER@HOST:")
	}
	return download.CheckHost(strings.Trim(match[1]+match[2], "[]"))
}

func (f *Fetcher) fromGit(ctx context.Context, source remote.Source) (found content, _ error) {
	if err := checkGitAddress(source.URL); err != nil {
		return found, err
	}
	ref := source.Revision
	if source.Versions != "" {
		tags, err := f.Tags(ctx, cache, source.URL)
		if err != nil {
			return found, err
		}
		at, err := pickVersion(tags, source.Versions)
		if err != nil {
			return found, err
		}
		ref, found.Version = "refs/tags/"+tags[at], tags[at]
	}
	revision, err := f.Revision(ctx, cache, source.URL, ref)
	if err != nil {
		return found, err
	}
	found.Digest, found.close = revision.Commit, revision.Close
	found.write = func(files *tree) error {
		return revision.Entries(func(entry download.Entry) bool { return files.admit(entry.Size) }, func(entry download.Entry, data []byte) {
			if entry.IsLink {
				files.addLink(entry.Path, string(data))
			} else {
				files.addFile(entry.Path, bytes.NewReader(data))
			}
		})
	}
	return found, nil
}
