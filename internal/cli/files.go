package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/protocol"
)

type standardInput struct {
	reader io.Reader
	taken  bool
}

// readOnce keeps what can't be read a second time, such as a pipe.
func readOnce(name string, read func() ([]byte, error)) ([]protocol.File, error) {
	data, err := read()
	return []protocol.File{protocol.FileOf(name, data)}, plainly(err)
}

// plainly drops the name of the system call from an error about a path.
func plainly(err error) error {
	var pathErr *fs.PathError
	if errors.As(err, &pathErr) {
		return fmt.Errorf("%s: %w", pathErr.Path, pathErr.Err)
	}
	return err
}

// filesAt lists the file at a path, standard input for "-", or the files under a folder that keep accepts.
func (s *session) filesAt(path string, keep func(path string, info fs.FileInfo) (bool, error)) ([]protocol.File, error) {
	if path == "-" {
		if s.stdin.taken {
			return nil, errors.New("standard input can be given only once")
		}
		s.stdin.taken = true
		return readOnce(path, func() ([]byte, error) { return io.ReadAll(s.stdin.reader) })
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, plainly(err)
	case info.Mode().IsRegular():
		return []protocol.File{onDisk(path)}, nil
	case !info.IsDir():
		return readOnce(path, onDisk(path).Read)
	}
	var files []protocol.File
	// The separator makes the walk follow a link to a folder.
	err = filepath.WalkDir(path+string(filepath.Separator), func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() && entry.Name() != ".git" {
			return err
		} else if entry.IsDir() {
			return filepath.SkipDir
		}
		// A broken link stays in the list, so that reading it says what is wrong.
		info, statErr := os.Stat(name)
		if statErr != nil {
			info, err = entry.Info()
		} else if !info.Mode().IsRegular() {
			return nil
		}
		kept := false
		if err == nil {
			kept, err = keep(name, info)
		}
		if kept {
			files = append(files, onDisk(name))
		}
		return err
	})
	return files, plainly(err)
}

func onDisk(path string) protocol.File {
	return protocol.File{Name: path, Read: func() ([]byte, error) {
		data, err := os.ReadFile(path)
		return data, plainly(err)
	}}
}

// sourceFiles takes every file, since a source is recognised by its content.
func (s *session) sourceFiles(path string) ([]protocol.File, error) {
	fits := func(name string, info fs.FileInfo) (bool, error) {
		if info.Size() > protocol.MaxSourceBytes {
			return false, fmt.Errorf("%s: it is larger than Kindscope's limit of %d MB", name, protocol.MaxSourceBytes>>20)
		}
		return true, nil
	}
	if info, err := os.Stat(path); err == nil {
		if _, err := fits(path, info); err != nil {
			return nil, err
		}
	}
	return s.filesAt(path, fits)
}

// manifestFiles takes from folders what kubectl would: .yaml, .yml and .json.
func (s *session) manifestFiles(paths, excludes []string) (protocol.Attached, error) {
	excluded, err := globs(excludes)
	if err != nil {
		return protocol.Attached{}, err
	}
	var all []protocol.File
	for _, path := range paths {
		files, err := s.filesAt(path, func(name string, _ fs.FileInfo) (bool, error) {
			return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name))), nil
		})
		if err != nil {
			return protocol.Attached{}, err
		}
		all = append(all, files...)
	}
	return protocol.Attached{Files: slices.DeleteFunc(all, func(file protocol.File) bool { return excluded(file.Name) })}, nil
}

var globPart = regexp.MustCompile(`\*\*/|\*\*|\*|\?|\[[^\]]+\]|[^*?\[]+|\[`)

// globs matches a path when a pattern fits any run of its segments. `**` crosses segments.
func globs(patterns []string) (func(path string) bool, error) {
	var compiled []*regexp.Regexp
	for _, pattern := range patterns {
		cleaned := strings.Trim(filepath.ToSlash(filepath.Clean(pattern)), "/")
		expression, err := regexp.Compile("(^|/)" + globPart.ReplaceAllStringFunc(cleaned, func(part string) string {
			if wildcard, known := map[string]string{"**/": "(.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}[part]; known {
				return wildcard
			} else if part[0] == '[' {
				return strings.Replace(part, "[!", "[^", 1)
			}
			return regexp.QuoteMeta(part)
		}) + "(/|$)")
		if err != nil || strings.Count(cleaned, "[") > strings.Count(cleaned, "]") {
			return nil, fmt.Errorf("--exclude %s: its brackets are malformed", pattern)
		}
		compiled = append(compiled, expression)
	}
	return func(path string) bool {
		return slices.ContainsFunc(compiled, func(expression *regexp.Regexp) bool { return expression.MatchString(filepath.ToSlash(path)) })
	}, nil
}
