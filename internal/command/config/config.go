// Package config finds a repository's .kindscope.yaml, and sets a command's flags from it.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/kindscope/kindscope/internal/command/disk"
	"github.com/kindscope/kindscope/internal/model/filetree"
	"github.com/kindscope/kindscope/internal/model/flagfile"
)

// Find returns the nearest file at or above a path, within its Git repository, or "".
func Find(path string) string {
	for folder := path; ; folder = filepath.Join(folder, "..") {
		if file := filepath.Join(folder, flagfile.Name); disk.Exists(file) {
			return file
		}
		absolute, err := filepath.Abs(folder)
		if err != nil || absolute == filepath.Dir(absolute) || disk.Exists(filepath.Join(folder, ".git")) {
			return ""
		}
	}
}

type file struct {
	path string
	// checkPath refuses a path, as it is written, that the file may not name.
	checkPath func(written string) error
	// advice follows the reason for such a refusal.
	advice string
}

// ErrUnread is wrapped by the error for a file that Kindscope refuses to read.
var ErrUnread = errors.New("isn't read")

// Apply sets a command's flags from a repository's file, which can name no path outside that repository.
// What was typed wins, and lists add up, the typed values last.
func Apply(path string, command *cobra.Command) error {
	return applyAround(disk.Around, path, ". To trust this file, name it with --config", command)
}

// ApplyNearest is Find and Apply for a Reader that is confined to the working folder. It tries a path, and then that folder.
func ApplyNearest(files *disk.Reader, path string, command *cobra.Command) error {
	found := cmp.Or(files.Nearest(flagfile.Name, path), files.Nearest(flagfile.Name, "."))
	if found == "" {
		return nil
	}
	return applyAround(files.Around, found, "", command)
}

func applyAround(around func(folder string) (*disk.Confined, error), path, advice string, command *cobra.Command) error {
	repository, err := around(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer repository.Close()
	folder, _ := disk.RealPath(filepath.Dir(path))
	data, err := repository.Read(filepath.Join(folder, flagfile.Name), flagfile.MaxBytes)
	if filetree.IsRefused(err) {
		return fmt.Errorf("%s %w: %w", path, ErrUnread, err)
	} else if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return file{path: path, advice: advice, checkPath: func(written string) error {
		if !filepath.IsAbs(written) {
			written = filepath.Join(folder, written)
		}
		return repository.Check(written)
	}}.apply(data, command)
}

// ApplyTrusted is Apply for a file that the user has named, which can name any path.
func ApplyTrusted(path string, command *cobra.Command) error {
	opened, err := os.Open(path)
	if err != nil {
		return disk.Plain(err)
	}
	defer opened.Close()
	data, err := filetree.ReadAll(opened, 0, flagfile.MaxBytes)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return file{path: path, checkPath: func(string) error { return nil }}.apply(data, command)
}

func (f file) apply(data []byte, command *cobra.Command) error {
	flags, err := flagfile.Read(data, command.CommandPath())
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		if err == nil && flags.Has(flag.Name) {
			err = f.set(flag, flags)
		}
	})
	switch fault, isFault := errors.AsType[*flagfile.Error](err); {
	case !isFault:
		return err
	case fault.Line == 0:
		return fmt.Errorf("%s: %w", f.path, err)
	case fault.Column == 0:
		return fmt.Errorf("%s: line %d: %w", f.path, fault.Line, err)
	default:
		return fmt.Errorf("%s:%d:%d: %w", f.path, fault.Line, fault.Column, err)
	}
}

func (f file) set(flag *pflag.Flag, flags flagfile.Flags) error {
	list, isList := flag.Value.(pflag.SliceValue)
	last, err := flags.Last(flag.Name)
	values := []flagfile.Value{last}
	if isList {
		values, err = flags.List(flag.Name)
	}
	if err = cmp.Or(err, f.resolvePaths(flag, values)); err != nil {
		return err
	}
	texts := flagfile.Texts(values)
	if isList {
		err = list.Replace(append(texts, list.GetSlice()...))
	} else if !flag.Changed {
		err = flag.Value.Set(texts[0])
	}
	if err != nil {
		return last.Errorf("`%s` takes a %s, not `%s`", flag.Name, flag.Value.Type(), strings.Join(texts, ","))
	}
	return nil
}

// resolvePaths makes the values of a flag that takes paths count from the file.
func (f file) resolvePaths(flag *pflag.Flag, values []flagfile.Value) error {
	if takes, _ := pflag.UnquoteUsage(flag); !slices.Contains([]string{"path", "file", "folder"}, takes) {
		return nil
	}
	for i, value := range values {
		if err := f.checkPath(value.Text); err != nil {
			return value.Errorf("`%s` can't name `%s`: %s%s", flag.Name, value.Text, err, f.advice)
		}
		if !filepath.IsAbs(value.Text) {
			values[i].Text = filepath.Join(filepath.Dir(f.path), value.Text)
		}
	}
	return nil
}
