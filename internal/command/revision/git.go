package revision

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// git runs the user's own Git in one folder. Only commands that read are used.
type git struct {
	ctx    context.Context
	folder string
}

func (g git) command(arguments ...string) *exec.Cmd {
	// A file system monitor is a hook.
	command := exec.CommandContext(g.ctx, "git", append([]string{"-C", g.folder, "-c", "core.fsmonitor=false"}, arguments...)...)
	// In a hook, these variables would point a submodule's commands at the outer repository.
	command.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR"}, name)
	})
	// A partial clone would download what it lacks. Older versions of Git only know the second variable.
	command.Env = append(command.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_OPTIONAL_LOCKS=0")
	return command
}

func output(command *exec.Cmd) (string, error) {
	printed, err := command.Output()
	if exit, hasRun := errors.AsType[*exec.ExitError](err); hasRun {
		return "", fmt.Errorf("git says: %s", strings.Join(strings.Fields(string(exit.Stderr)), " "))
	} else if errors.Is(err, exec.ErrNotFound) {
		return "", errors.New("reading a revision needs the program git, which isn't on the PATH")
	}
	return string(printed), err
}

// line is "" if the command fails, which is how Git says that a name or a setting doesn't exist.
func (g git) line(arguments ...string) string {
	printed, _ := output(g.command(arguments...))
	return strings.TrimSpace(printed)
}

// records are those that a command with -z prints.
func records(command *exec.Cmd) ([]string, error) {
	printed, err := output(command)
	if printed == "" {
		return nil, err
	}
	return strings.Split(strings.TrimSuffix(printed, "\x00"), "\x00"), err
}

// resolve finds the commit of a ref. `A...B` is their merge base, and a side that is left out is HEAD.
func (g git) resolve(ref string) (commit string, err error) {
	if _, err := output(g.command("rev-parse", "--git-dir")); err != nil {
		return "", err
	}
	left, right, isFork := strings.Cut(ref, "...")
	if !isFork {
		return g.commitOf(ref)
	}
	sides := []string{left, right}
	for i, side := range sides {
		if side == "" {
			side = "HEAD"
		}
		if sides[i], err = g.commitOf(side); err != nil {
			return "", err
		}
	}
	if commit = g.line("merge-base", sides[0], sides[1]); commit == "" {
		return "", errors.New("the two have no commit in common" + g.adviceIfShallow())
	}
	return commit, nil
}

func (g git) commitOf(ref string) (string, error) {
	// The suffix would become a part of a search such as `:/fix`, so it is added to the hash.
	if object := g.line("rev-parse", "--verify", "--quiet", "--end-of-options", ref); object != "" && object[0] != '^' {
		if commit := g.line("rev-parse", "--verify", "--quiet", object+"^{commit}"); commit != "" {
			return commit, nil
		}
	}
	switch {
	case strings.Contains(ref, ".."):
		return "", fmt.Errorf("`%s` is a range; give one commit, or `REF...` for the commit where HEAD branched off", ref)
	case g.line("rev-parse", "--verify", "--quiet", "--end-of-options", "origin/"+ref) != "":
		return "", fmt.Errorf("the repository has no commit `%s`; did you mean `origin/%[1]s`?", ref)
	}
	return "", fmt.Errorf("the repository has no commit `%s`%s", ref, g.adviceIfShallow())
}

func (g git) adviceIfShallow() string {
	if g.line("rev-parse", "--is-shallow-repository") != "true" {
		return ""
	}
	return "; this clone is shallow, so fetch the missing history with `git fetch`, or set `fetch-depth: 0` in actions/checkout"
}
