package packs

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// Revision is one commit of a repository, fetched by the user's own Git so that their credentials and proxies apply.
// Nothing is checked out, so no hook, filter or link of the repository takes effect.
type Revision struct {
	Commit string
	Time   time.Time

	ctx         context.Context
	folder      string
	environment []string
}

var (
	// validRef leaves out what Git would read as an option or as a mapping of refs.
	validRef       = regexp.MustCompile(`^\w[\w./+-]*$`)
	shortCommit    = regexp.MustCompile(`^[0-9a-f]{7,40}$`)
	passingFailure = regexp.MustCompile(`error: (408|429|5\d\d)|HTTP (408|429|5\d\d)|early EOF|[Cc]onnection reset|timed out|Empty reply`)
)

// Fetch gets the commit that a tag, a branch or a hash names. The caller closes it.
func (m *Mirror) Fetch(ctx context.Context, address GitAddress) (_ *Revision, err error) {
	ref := cmp.Or(address.Ref, "HEAD")
	if !validRef.MatchString(ref) {
		return nil, fmt.Errorf("%q isn't the name of a tag, a branch or a commit", ref)
	}
	r := &Revision{ctx: ctx, environment: m.gitEnvironment()}
	if r.folder, err = newWorkFolder(); err != nil {
		return nil, err
	}
	if err := r.fetch(m, address.URL, ref); err != nil {
		r.Close()
		return nil, errors.New(strings.ReplaceAll(err.Error(), address.URL, address.repository()))
	}
	return r, nil
}

func (r *Revision) fetch(m *Mirror, url, ref string) error {
	fetch := func(arguments ...string) error {
		_, err := retry(r.ctx, m, func() ([]byte, error) {
			output, err := r.git(append([]string{"fetch", "--quiet", "--no-tags"}, arguments...)...)
			if err != nil && !passingFailure.MatchString(err.Error()) {
				err = backoff.Permanent(err)
			}
			return output, err
		})
		return err
	}
	if _, err := r.git("init", "--quiet", "--bare", "--template="); err != nil {
		return err
	}
	fetched, err := "FETCH_HEAD", fetch("--depth=1", "--", url, ref)
	if err != nil && shortCommit.MatchString(ref) {
		// A server gives a commit only by its whole hash, and some not even then.
		fetched, err = ref, fetch("--", url, "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")
	}
	if err != nil {
		return err
	}
	line, err := r.git("rev-list", "--max-count=1", "--timestamp", fetched+"^{commit}", "--")
	if err != nil {
		return fmt.Errorf("the repository has no commit %s", ref)
	}
	timestamp, commit, _ := strings.Cut(strings.TrimSpace(string(line)), " ")
	seconds, err := strconv.ParseInt(timestamp, 10, 64)
	r.Commit, r.Time = commit, time.Unix(seconds, 0).UTC()
	return err
}

// gitEnvironment gives Git the token for github.com alone. On its command line, other users could read it.
func (m *Mirror) gitEnvironment() []string {
	// A hook runs with variables that point at the user's own repository.
	environment := slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR"}, name)
	})
	if m.token == "" {
		return environment
	}
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	return append(environment, fmt.Sprintf("GIT_CONFIG_COUNT=%d", count+1),
		fmt.Sprintf("GIT_CONFIG_KEY_%d=http.https://github.com/.extraHeader", count),
		fmt.Sprintf("GIT_CONFIG_VALUE_%d=Authorization: Basic %s", count, base64.StdEncoding.EncodeToString([]byte("x-access-token:"+m.token))))
}

func (r *Revision) command(arguments ...string) *exec.Cmd {
	command := exec.CommandContext(r.ctx, "git", append([]string{"--git-dir=" + r.folder}, arguments...)...)
	command.Env = r.environment
	return command
}

func (r *Revision) git(arguments ...string) ([]byte, error) {
	output, err := r.command(arguments...).Output()
	if exit, hasRun := errors.AsType[*exec.ExitError](err); hasRun {
		return nil, fmt.Errorf("git %s: %s", arguments[0], strings.Join(strings.Fields(string(exit.Stderr)), " "))
	}
	return output, err
}

// Close deletes what was fetched.
func (r *Revision) Close() { _ = os.RemoveAll(r.folder) }

// Files calls each with the path and the content of every regular file that is wanted, in the order of their paths.
func (r *Revision) Files(wanted func(path string) bool, each func(path string, content []byte)) error {
	listing, err := r.git("ls-tree", "-r", "-z", "-l", r.Commit)
	if err != nil {
		return err
	}
	var paths []string
	var objects bytes.Buffer
	for line := range strings.SplitSeq(string(listing), "\x00") {
		var mode, kind, object string
		var size int
		about, path, _ := strings.Cut(line, "\t")
		if _, err := fmt.Sscan(about, &mode, &kind, &object, &size); err == nil && strings.HasPrefix(mode, "100") && size <= maxFileBytes && wanted(path) {
			paths = append(paths, path)
			fmt.Fprintln(&objects, object)
		}
	}
	return r.readObjects(&objects, func(i int, content []byte) { each(paths[i], content) })
}

func (r *Revision) readObjects(objects *bytes.Buffer, each func(i int, content []byte)) error {
	command := r.command("cat-file", "--batch=%(objectsize)")
	command.Stdin = objects
	pipe, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return err
	}
	output := bufio.NewReader(pipe)
	for i, size := 0, 0; ; i++ {
		if _, err := fmt.Fscanln(output, &size); err != nil {
			return command.Wait()
		}
		// A line feed follows each object.
		content := make([]byte, size+1)
		if _, err := io.ReadFull(output, content); err != nil {
			return errors.Join(err, command.Wait())
		}
		each(i, content[:size])
	}
}
