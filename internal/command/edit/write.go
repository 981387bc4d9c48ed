package edit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"syscall"

	"github.com/kindscope/kindscope/internal/command/disk"
)

// writeAll puts back what it has written if any file fails.
func writeAll(files []*File) error {
	for i, file := range files {
		touched, err := overwrite(file, file.after)
		if err == nil {
			continue
		}
		if touched {
			i++
		}
		var lost []error
		for _, written := range files[:i] {
			if _, err := overwrite(written, written.before); err != nil {
				lost = append(lost, disk.Plain(err))
			}
		}
		if len(lost) > 0 {
			return fmt.Errorf("%w; and some files couldn't be put back as they were: %w", disk.Plain(err), errors.Join(lost...))
		}
		return fmt.Errorf("no file is changed: %w", disk.Plain(err))
	}
	return nil
}

// overwrite writes into the file itself, which keeps its owner, permissions and hard links, and needs no temporary file.
func overwrite(file *File, data []byte) (touched bool, _ error) {
	open, err := os.OpenFile(file.Name, os.O_WRONLY, 0)
	if err != nil {
		return false, err
	}
	// The file grows first, so that a full disk fails before any old byte is replaced.
	kept := min(len(file.before), len(data))
	if _, err = open.WriteAt(data[kept:], int64(kept)); err == nil {
		if _, err = open.WriteAt(data[:kept], 0); err == nil {
			err = open.Truncate(int64(len(data)))
		}
	}
	// Writing clears these two bits.
	if mode := file.info.Mode(); err == nil && mode&(fs.ModeSetuid|fs.ModeSetgid) != 0 {
		err = open.Chmod(mode)
	}
	return true, errors.Join(err, open.Close())
}

// uninterrupted lets work finish before an interrupt ends the command.
func uninterrupted(work func() error) error {
	caught := make(chan os.Signal, 1)
	signal.Notify(caught, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := work()
	if signal.Stop(caught); err == nil && len(caught) > 0 {
		return errors.New("interrupted; the changes that had already begun were written in full")
	}
	return err
}
