package download

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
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

	"github.com/kindscope/kindscope/internal/model/filetree"
)

// Revision is one commit of a repository, fetched by the user's own Git so that their credentials and proxies apply.
// Nothing is checked out, so no hook, filter or link of the repository takes effect.
type Revision struct {
	Commit string
	Time   time.Time

	ctx    context.Context
	client *Client
	folder string
}

var (
	// validRef leaves out what Git would read as an option or as a mapping of refs.
	validRef       = regexp.MustCompile(`^\w[\w./+@-]*$`)
	shortCommit    = regexp.MustCompile(`^[0-9a-f]{7,40}$`)
	passingFailure = regexp.MustCompile(`error: (408|429|5\d\d)|HTTP (408|429|5\d\d)|early EOF|[Cc]onnection reset|timed out|Empty reply`)
)

// Revision gets the commit that a tag, a branch, a reference or a hash names, or else HEAD. The caller closes it.
func (c *Client) Revision(ctx context.Context, cache Cache, url, ref string) (*Revision, error) {
	if ref = cmp.Or(ref, "HEAD"); !validRef.MatchString(ref) {
		return nil, fmt.Errorf("%q isn't the name of a tag, a branch or a commit", ref)
	}
	r, err := c.emptyRepository(ctx, cache)
	if err != nil {
		return nil, err
	}
	if err := r.fetch(url, ref); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// Tags lists those of a repository.
func (c *Client) Tags(ctx context.Context, cache Cache, url string) (tags []string, _ error) {
	// In a repository of its own, Git reads no configuration of the one that the user is in.
	r, err := c.emptyRepository(ctx, cache)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	listing, err := r.gitWithRetries("ls-remote", "--tags", "--refs", "--", url)
	for line := range strings.Lines(string(listing)) {
		if _, tag, isTag := strings.Cut(strings.TrimSpace(line), "\trefs/tags/"); isTag {
			tags = append(tags, tag)
		}
	}
	return tags, err
}

func (c *Client) emptyRepository(ctx context.Context, cache Cache) (_ *Revision, err error) {
	r := &Revision{ctx: ctx, client: c}
	if r.folder, err = cache.NewWorkFolder(); err != nil {
		return nil, err
	}
	if _, err := r.git("init", "--quiet", "--bare", "--template="); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *Revision) gitWithRetries(arguments ...string) ([]byte, error) {
	return r.client.retry(r.ctx, func() ([]byte, error) {
		output, err := r.git(arguments...)
		if err != nil && !passingFailure.MatchString(err.Error()) {
			err = backoff.Permanent(err)
		}
		return output, err
	})
}

func (r *Revision) fetch(url, ref string) error {
	fetch := func(arguments ...string) error {
		_, err := r.gitWithRetries(append([]string{"fetch", "--quiet", "--no-tags"}, arguments...)...)
		return err
	}
	fetched, err := "FETCH_HEAD", fetch("--depth=1", "--", url, ref)
	if err != nil && strings.Contains(err.Error(), "does not support shallow") {
		// A plain web server can only give the whole history.
		err = fetch("--", url, ref)
	}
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
func (c *Client) gitEnvironment() []string {
	// A hook runs with variables that point at the user's own repository.
	environment := slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR"}, name)
	})
	// Git's messages are read, so they must be in English.
	if environment = append(environment, "LC_ALL=C"); c.NeverPrompts {
		environment = append(environment, "GIT_TERMINAL_PROMPT=0")
	}
	if c.GitHubToken == "" {
		return environment
	}
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	return append(environment, fmt.Sprintf("GIT_CONFIG_COUNT=%d", count+1),
		fmt.Sprintf("GIT_CONFIG_KEY_%d=http.https://github.com/.extraHeader", count),
		fmt.Sprintf("GIT_CONFIG_VALUE_%d=Authorization: %s", count, Basic("x-access-token", c.GitHubToken)))
}

func (r *Revision) command(arguments ...string) *exec.Cmd {
	command := exec.CommandContext(r.ctx, "git", append([]string{"--git-dir=" + r.folder}, arguments...)...)
	command.Env = r.client.gitEnvironment()
	return command
}

func (r *Revision) git(arguments ...string) ([]byte, error) {
	var said bytes.Buffer
	command := r.command(arguments...)
	command.Stderr = &said
	pipe, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return nil, err
	}
	// A small repository can hold a tree that lists without end.
	output, tooLarge := filetree.ReadAll(pipe, 0, MaxFileBytes)
	pipe.Close()
	if err := command.Wait(); tooLarge != nil {
		return nil, fmt.Errorf("the output of git %s: %w", arguments[0], tooLarge)
	} else if err != nil {
		return nil, fmt.Errorf("git %s: %s", arguments[0], cmp.Or(Redact(strings.Join(strings.Fields(said.String()), " ")), err.Error()))
	}
	return output, nil
}

// Close deletes what was fetched.
func (r *Revision) Close() { _ = os.RemoveAll(r.folder) }

// Entry is a file of a revision. The content of a link is its target.
type Entry struct {
	Path   string
	Size   int64
	IsLink bool
}

// Files calls each with the path and the content of every regular file that is wanted, in the order of their paths.
func (r *Revision) Files(wanted func(path string) bool, each func(path string, content []byte)) error {
	return r.Entries(func(entry Entry) bool { return !entry.IsLink && wanted(entry.Path) }, func(entry Entry, content []byte) { each(entry.Path, content) })
}

// Entries is like Files, and has links too. Both leave out submodules, and files of more than MaxFileBytes.
func (r *Revision) Entries(wanted func(Entry) bool, each func(entry Entry, content []byte)) error {
	listing, err := r.git("ls-tree", "-r", "-z", "-l", r.Commit)
	if err != nil {
		return err
	}
	var entries []Entry
	var objects bytes.Buffer
	for line := range strings.SplitSeq(string(listing), "\x00") {
		var mode, kind, object string
		about, path, _ := strings.Cut(line, "\t")
		entry := Entry{Path: path, IsLink: strings.HasPrefix(about, "120")}
		if _, err := fmt.Sscan(about, &mode, &kind, &object, &entry.Size); err == nil && entry.Size <= MaxFileBytes && wanted(entry) {
			entries = append(entries, entry)
			fmt.Fprintln(&objects, object)
		}
	}
	return r.readObjects(&objects, func(i int, content []byte) { each(entries[i], content) })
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
