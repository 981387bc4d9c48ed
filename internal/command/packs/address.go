package packs

import (
	"cmp"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/kindscope/kindscope/internal/model/packlist"
)

// GitAddress is URL[//FOLDER][@REF], taken apart.
type GitAddress struct {
	// URL is as it was typed, and may hold a password.
	URL, Folder, Ref string
}

var (
	// gitStart matches up to the path of a URL, of USER@HOST:PATH, of HOST/PATH and of a local repository.
	gitStart = regexp.MustCompile(`^([a-z][a-z0-9+]*://[^/]*/|\w[\w.-]*@[\w.-]+:|[a-z0-9-]+(\.[a-z0-9-]+)+/|\.{1,2}[/@]|/)`)
	nameRest = regexp.MustCompile(`[^a-z0-9]+`)
)

// ParseGit reads an argument that names a Git repository, and not a listed pack.
func ParseGit(argument string) (address GitAddress, isGit bool) {
	start := strings.TrimSuffix(gitStart.FindString(argument), "@")
	if start == "" {
		return address, false
	}
	rest, ref, _ := strings.Cut(argument[len(start):], "@")
	rest, folder, _ := strings.Cut(rest, "//")
	address = GitAddress{URL: start + strings.TrimSuffix(rest, "/"), Folder: strings.Trim(path.Clean("/"+folder), "/"), Ref: ref}
	if start[0] == '.' || start[0] == '/' {
		// Without a working folder, Git says that there is no such repository.
		absolute, _ := filepath.Abs(address.URL)
		address.URL = "file://" + filepath.ToSlash(absolute)
	} else if !strings.Contains(start, ":") {
		address.URL = "https://" + address.URL
	}
	return address, true
}

// repository is the address as it is recorded: without credentials or a ref.
func (a GitAddress) repository() string {
	plain := a.URL
	if start := gitStart.FindString(plain); strings.HasPrefix(start, "http") && strings.Contains(start, "@") {
		scheme, _, _ := strings.Cut(start, "://")
		plain = scheme + "://" + plain[strings.LastIndexByte(start, '@')+1:]
	}
	if a.Folder != "" {
		return plain + "//" + a.Folder
	}
	return plain
}

func (a GitAddress) String() string { return strings.TrimSuffix(a.repository()+"@"+a.Ref, "@") }

// sameRepository ignores `.git`, which hosts make optional.
func sameRepository(a, b string) bool {
	bare := strings.NewReplacer(".git//", "//")
	return strings.TrimSuffix(bare.Replace(a), ".git") == strings.TrimSuffix(bare.Replace(b), ".git")
}

// shortName is the last part of the repository's path, in the letters that a listed pack's name has.
func (a GitAddress) shortName() string {
	last := path.Base(strings.ReplaceAll(strings.TrimSuffix(strings.TrimSuffix(a.URL, ".git"), "/"), ":", "/"))
	if unescaped, err := url.PathUnescape(last); err == nil {
		last = unescaped
	}
	return cmp.Or(strings.Trim(nameRest.ReplaceAllString(strings.ToLower(last), "-"), "-"), "project")
}

// argumentOf is how `packs add` names a pack.
func argumentOf(pack *packlist.Pack) string {
	if pack.FromGit {
		return pack.Repository + "@" + pack.Version
	}
	return pack.Ref()
}
