package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kindscope/kindscope/internal/command/disk"
	"github.com/kindscope/kindscope/internal/command/revision"
	"github.com/kindscope/kindscope/internal/model/filetree"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

func (f *checkFlags) registerBase(command *cobra.Command, purpose string) {
	command.Flags().StringVar(&f.base, "base", "", "Git `ref` "+purpose+"; for example origin/main, or origin/main... for the commit where HEAD branched off")
}

// openInput gives a question its input. The revision is nil without --base, and must be closed.
func (s *session) openInput(question *protocol.Check, paths []string, flags checkFlags) (base *revision.FS, err error) {
	if flags.base == "" {
		question.Opened, err = s.openPaths(paths, flags.repositoryFlags)
		return nil, err
	}
	base, err = s.openBoth(question, paths, flags)
	if err = cmp.Or(base.Err(), err); err != nil {
		base.Close()
		return nil, err
	}
	return base, nil
}

// openBoth gives a question some paths as the work tree has them, and as a revision does. Each path must be on one side at least.
func (s *session) openBoth(question *protocol.Check, paths []string, flags checkFlags) (_ *revision.FS, err error) {
	nearest, missing := make([]string, len(paths)), make([]string, len(paths))
	for i, typed := range paths {
		nearest[i], missing[i] = splitMissing(typed)
	}
	newer, err := s.opening(nearest, flags.repositoryFlags)
	if err != nil {
		return nil, err
	}
	files, err := s.openRevision(newer, paths, flags.base)
	if err != nil {
		return files, fmt.Errorf("--base: %w", err)
	}
	older, given := newer, newer.Paths
	older.FS, older.Paths, newer.Paths = files, nil, nil
	isNew := func(given protocol.Path) bool {
		_, err := filetree.New(files).Stat(given.Path)
		return given.Stream == nil && errors.Is(err, fs.ErrNotExist)
	}
	for i, one := range given {
		if missing[i] == "" {
			newer.Paths = append(newer.Paths, one)
		}
		if one.Path = path.Join(one.Path, missing[i]); !isNew(one) {
			older.Paths = append(older.Paths, one)
		} else if missing[i] != "" {
			return files, fmt.Errorf("%s: neither the work tree nor `%s` has this path", paths[i], flags.base)
		}
	}
	if newer.Builds != nil {
		builds := *newer.Builds
		builds.Values, older.Builds = slices.DeleteFunc(slices.Clone(builds.Values), isNew), &builds
	}
	s.builder.IsOn = true
	if question.Base, err = s.openFiles(older); err != nil {
		return files, fmt.Errorf("in `%s`: %w", flags.base, err)
	}
	question.Opened, err = s.openFiles(newer)
	return files, err
}

// splitMissing divides a path into the part that exists and the rest, which a change may have deleted.
func splitMissing(typed string) (nearest, missing string) {
	for nearest = typed; nearest != "-" && nearest != "" && nearest != filepath.Dir(nearest); nearest = filepath.Dir(filepath.Clean(nearest)) {
		if _, err := os.Lstat(nearest); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		missing = path.Join(filepath.Base(nearest), missing)
	}
	return nearest, missing
}

func (s *session) openRevision(open protocol.Open, typed []string, ref string) (*revision.FS, error) {
	for i, given := range open.Paths {
		if given.Stream == nil {
			continue
		} else if _, err := given.Stream.Read(); err != nil {
			return nil, fmt.Errorf("%s: %w", typed[i], err)
		}
		return nil, fmt.Errorf("`%s` isn't a file or folder in a Git repository", typed[i])
	}
	if len(open.Tops) != 1 {
		return nil, errors.New("the paths must be in one Git repository")
	}
	return revision.Open(s.context, open.FS, open.Tops[0], disk.SystemPath(open.Tops[0]), ref)
}
