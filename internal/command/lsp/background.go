package lsp

import (
	"context"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/kindscope/kindscope/internal/command/disk"
)

// nextInBackground does the most urgent work: diagnostics after a change, a look at the disk, or builds that no open file needs.
func (s *server) nextInBackground(ctx context.Context) (pause time.Duration) {
	if s.isShutDown || len(s.documents) == 0 {
		return time.Hour
	}
	if at := slices.IndexFunc(s.projects, func(p *project) bool { return p.isOutdated }); at >= 0 {
		s.diagnose(ctx, s.projects[at], false)
	} else if pause = time.Until(s.nextLook); pause <= 0 {
		s.lookAtDisk(ctx)
	} else if at := slices.IndexFunc(s.projects, func(p *project) bool { return p.hasMoreToBuild }); at >= 0 {
		s.diagnose(ctx, s.projects[at], true)
	} else {
		return pause
	}
	return 0
}

func (s *server) lookAtDiskNow(ctx context.Context, _ []byte) (any, error) {
	s.lookAtDisk(ctx)
	return nil, nil
}

// lookAtDisk takes in what other programs have changed. It is due once a second, or less often if it would take over a twentieth of the time.
func (s *server) lookAtDisk(ctx context.Context) {
	started := time.Now()
	if downloads := s.lookAtDownloads(); !slices.EqualFunc(downloads, s.downloads, disk.IsSame) {
		s.downloads = downloads
		s.closeProjects()
	}
	for _, p := range slices.Clone(s.projects) {
		if len(s.documentsOf(p)) > 0 {
			s.takeChanges(ctx, p)
		}
	}
	if ctx.Err() == nil {
		s.nextLook = time.Now().Add(max(time.Second, 20*time.Since(started)))
	}
	// A new .kindscope.yaml or Git repository changes what a file is checked with.
	for _, d := range s.documents {
		s.assign(ctx, d)
	}
	s.closeIdleProjects()
}

func (s *server) lookAtDownloads() (infos []fs.FileInfo) {
	for _, folder := range s.Downloads {
		// It need not exist.
		info, _ := os.Stat(folder)
		infos = append(infos, info)
	}
	return infos
}

// takeChanges reports false if it had to close the project.
func (s *server) takeChanges(ctx context.Context, p *project) (isOpen bool) {
	if p.files == nil {
		return true
	}
	changes := p.files.Changes(ctx)
	if changes.IsReplaced {
		s.closeProject(p)
	} else if len(changes.Edited) > 0 || changes.HasOtherPaths {
		s.report(p, changes.ChangeFolder)
	}
	return !changes.IsReplaced
}
