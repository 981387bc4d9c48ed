package gitops

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/filetree"
	"github.com/kindscope/kindscope/internal/model/remote"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
	"github.com/kindscope/kindscope/scheme/internal/verdict/placeholder"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// Source is a repository or an artifact that an object names.
type Source struct {
	// Remote has no URL when the source's own object isn't in the repository.
	Remote remote.Source
	// Name is the source's name in messages, and At is where the source is referred to.
	Name string
	At   sourcefile.Node
	// IsBootstrap is set for the source that the controller itself is installed from.
	IsBootstrap bool
}

// Inside joins a written path to a root, which it can't leave.
func Inside(root, written string) string { return path.Join(root, path.Clean("/"+written)) }

// Root finds the root folder of a source, given a path in it. There is no sure way to tell which URLs mean this
// repository, since it may be a fork or have no remote. So unless its remotes rule that out, the source is assumed
// to be this repository if the path exists here. If there is no root, the unit has a problem that says why.
func (s Surroundings) Root(source Source, written string, u *Unit) (root string, found bool) {
	isOwn, mayBeOwn := s.compare(source.Remote)
	name, isTop := cmp.Or(source.Remote.URL, source.Name), path.Clean("/"+written) == "/"
	root, found = s.rootWith(written)
	switch {
	case found && !isTop && (isOwn || mayBeOwn || source.IsBootstrap):
		u.Top, u.OwnSources = root, append(u.OwnSources, name)
		return root, true
	case mayBeOwn && s.HasPathOf(name):
		isOwn = true
	case !isOwn && !source.IsBootstrap && (!mayBeOwn || isTop):
		return s.Copy(source, "", u)
	}
	first, _, _ := strings.Cut(path.Clean("/" + written)[1:], "/")
	root, found = s.rootWith(first)
	// A source that isn't defined here may be another repository, if not even the path's first folder is here.
	if isOwn || source.IsBootstrap && (found || source.Remote.URL != "" || s.suggest(Inside(s.Roots[0], first)) != "") {
		return cmp.Or(root, s.Roots[0]), true
	}
	if source.Remote.URL == "" {
		source.At = u.Source
	}
	return s.Copy(source, "this repository has no `"+written+"`, and ", u)
}

// Copy finds the downloaded copy of a source. If there is none, it reports a problem whose message begins with start.
func (s Surroundings) Copy(source Source, start string, u *Unit) (root string, found bool) {
	switch r := source.Remote; {
	case r.URL == "":
		u.Report(source.At, diag.NotFollowed, start+"the source `"+source.Name+"` isn't defined here, so its contents aren't checked")
	case slices.ContainsFunc([]string{r.URL, r.Name, r.Revision, r.Versions, r.Digest}, isOpen):
		u.Report(source.At, diag.NotFollowed, start+"`"+s.StandIns.Spell(r.String())+"` contains a variable whose value isn't known, so its contents aren't checked")
	default:
		if s.Fetched != nil {
			root, found = s.Fetched(r)
		}
		if !found {
			u.Unfetched = append(u.Unfetched, r)
			u.Report(source.At, diag.NotFetched, start+"`"+r.String()+"` isn't checked until `kindscope fetch` has downloaded it")
		}
	}
	return root, found
}

func isOpen(text string) bool {
	return placeholder.IsUnknown(text) || strings.Contains(text, "${") || strings.Contains(text, "{{")
}

func (s Surroundings) rootWith(written string) (root string, found bool) {
	for _, root := range s.Roots {
		if s.File(Inside(root, written)).Err == nil {
			return root, true
		}
	}
	return "", false
}

// compare checks a source's URL against the repository's remotes. A remote with the same repository name may be a fork.
func (s Surroundings) compare(source remote.Source) (isOwn, mayBeOwn bool) {
	var remotes []string
	for _, url := range s.GitURLs {
		if isOwn = isOwn || withoutScheme(url) == withoutScheme(source.URL); build.IsRemote(url) && !strings.HasPrefix(url, "file:") {
			remotes = append(remotes, path.Base(withoutScheme(url)))
		}
	}
	isNamesake := slices.Contains(remotes, path.Base(withoutScheme(source.URL)))
	return isOwn && source.URL != "", source.URL == "" || len(remotes) == 0 || isNamesake || source.Kind == remote.OCI
}

var scheme = spelling.Pattern(`^([a-z+]+://)?([^/@]*@)?([^/:]*)(:\d+/|:)?`)

// withoutScheme normalises a URL, so that the HTTPS and SSH addresses of a repository are equal.
func withoutScheme(url string) string {
	return strings.TrimSuffix(path.Clean(scheme().ReplaceAllString(strings.ToLower(url), "$3/")), ".git")
}

// FindFolder finds a folder of a source. Without it, the unit has a problem that says why.
func (s Surroundings) FindFolder(root string, written sourcefile.Node, u *Unit) (folder string, found bool) {
	file := s.File(Inside(root, written.Text()))
	switch {
	case isOpen(written.Text()) && file.Err != nil:
		u.Report(written, diag.NotFollowed, "`"+s.StandIns.Spell(written.Text())+"` contains a variable whose value isn't known, so that folder isn't checked")
	case errors.Is(file.Err, fs.ErrNotExist):
		u.Report(written, diag.MissingPath, "there is no folder `"+written.Text()+"`"+s.suggest(file.Path))
	case filetree.IsRefused(file.Err):
		u.Report(written, diag.RenderRefused, "`"+written.Text()+"` can't be read: "+file.Err.Error())
	case file.Err != nil:
		u.Report(written, diag.RenderFailed, "`"+written.Text()+"` can't be read: "+file.Err.Error())
	case !file.IsDir():
		u.Report(written, diag.MissingPath, "`"+written.Text()+"` is a file, but must be a folder")
	default:
		return file.Real, true
	}
	return "", false
}

// suggest returns a "did you mean" hint for the first missing part of a path, if its folder has an entry with a similar name.
func (s Surroundings) suggest(missing string) string {
	for path.Dir(missing) != "." && s.File(path.Dir(missing)).Err != nil {
		missing = path.Dir(missing)
	}
	var names []string
	for _, entry := range s.List(path.Dir(missing)) {
		names = append(names, path.Base(entry.Path))
	}
	if near := spelling.Nearest(path.Base(missing), names); near != "" {
		return "; did you mean `" + near + "` for `" + path.Base(missing) + "`?"
	}
	return ""
}
