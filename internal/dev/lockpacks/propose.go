package main

import (
	"context"
	"fmt"
	"os/exec"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/kindscope/kindscope/internal/command/packs"
	"github.com/kindscope/kindscope/internal/model/packlist"
)

// addNewVersions never removes a version, since users name them in their configuration.
func (l locker) addNewVersions(ctx context.Context, project *packlist.Project) (added []*packlist.Pack, _ error) {
	url, newest := l.gitHub+project.Repository, project.Versions[0]
	refs, err := exec.CommandContext(ctx, "git", "ls-remote", "--refs", "--tags", "--heads", "--", url).Output()
	if err != nil {
		return nil, fmt.Errorf("git ls-remote: %w", err)
	}
	var names []string
	for line := range strings.Lines(string(refs)) {
		if parts := strings.SplitN(strings.TrimSpace(line), "/", 3); len(parts) == 3 {
			names = append(names, parts[2])
		}
	}
	for _, version := range newerThan(newest.Version, names) {
		pack, err := l.versionLike(ctx, newest, packs.GitAddress{URL: url, Ref: version})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", version, err)
		}
		added, project.Versions = append(added, pack), slices.Insert(project.Versions, 0, pack)
	}
	return added, nil
}

// newerThan has, oldest first, the last patch of each minor version that is spelled like a known one and is newer.
func newerThan(known string, tags []string) (newer []string) {
	prefix, numbers := packs.SplitVersion(known)
	var last []int
	for _, tag := range slices.SortedFunc(slices.Values(tags), func(a, b string) int { return packs.CompareVersions(a, b, 0) }) {
		own, next := packs.SplitVersion(tag)
		if own != prefix || len(next) != len(numbers) || slices.Compare(next, numbers) <= 0 {
			continue
		}
		if last != nil && slices.Equal(last[:2], next[:2]) {
			newer = newer[:len(newer)-1]
		}
		newer, last = append(newer, tag), next
	}
	return newer
}

// versionLike has the files of an earlier version that still hold CRDs, and those that have appeared beside them.
func (l locker) versionLike(ctx context.Context, earlier *packlist.Pack, address packs.GitAddress) (*packlist.Pack, error) {
	listed := func(file string) bool {
		return slices.ContainsFunc(earlier.Files, func(known packlist.File) bool { return known.Path == file })
	}
	isBeside := func(file string) bool {
		return packs.IsManifest(file) && slices.ContainsFunc(earlier.Files, func(known packlist.File) bool { return path.Dir(known.Path) == path.Dir(file) })
	}
	// A file that was there before and isn't listed was left out on purpose.
	before, _, err := l.filesWithCRDs(ctx, packs.GitAddress{URL: address.URL, Ref: earlier.Commit}, isBeside)
	if err != nil {
		return nil, err
	}
	files, stamp, err := l.filesWithCRDs(ctx, address, func(file string) bool { return listed(file) || isBeside(file) && !slices.Contains(before, file) })
	pack := &packlist.Pack{About: earlier.About, Stamp: stamp}
	for _, file := range files {
		pack.Files = append(pack.Files, packlist.File{Path: file})
	}
	return pack, err
}

func (l locker) filesWithCRDs(ctx context.Context, address packs.GitAddress, wanted func(string) bool) (files []string, _ packlist.Stamp, _ error) {
	revision, err := l.mirror.Fetch(ctx, address)
	if err != nil {
		return nil, packlist.Stamp{}, err
	}
	defer revision.Close()
	err = revision.Files(wanted, func(file string, content []byte) {
		// A template holds no CRD that could be locked.
		if crds, _ := packs.ReadCRDs(content); len(crds) > 0 {
			files = append(files, file)
		}
	})
	return files, packlist.Stamp{Version: address.Ref, Commit: revision.Commit, Date: revision.Time.Format(time.DateOnly)}, err
}
