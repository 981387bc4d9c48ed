package remote

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
)

// OfKustomize reads a remote entry of a kustomization. For a Git repository it also returns the folder within it.
// Kustomize tries a web address as a file first and then as a repository, so one that could be either is a File.
func OfKustomize(written string, mayBeFolder bool) (source Source, folder string, isValid bool) {
	isWeb := strings.HasPrefix(strings.ToLower(written), "http://") || strings.HasPrefix(strings.ToLower(written), "https://")
	source, folder, isGit := GitBase(written)
	if isGit && mayBeFolder && (!isWeb || isSurelyGit(written)) {
		return source, folder, true
	}
	return Source{Kind: File, URL: written}, "", isWeb
}

func isSurelyGit(written string) bool {
	address, err := url.Parse(written)
	if err != nil || HasManifestName(address.Path) || regexp.MustCompile(`/(raw|releases/download|releases/latest)(/|$)`).MatchString(address.Path) {
		return false
	}
	return strings.EqualFold(address.Host, "github.com") || regexp.MustCompile(`//|\.git(/|$)|/_git/`).MatchString(address.Path)
}

// HasManifestName reports whether a path, of a file or a URL, ends as the name of a manifest does.
func HasManifestName(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name)))
}

// GitBase reads an address as Kustomize's RepoSpec does, which is internal to that module.
func GitBase(written string) (source Source, folder string, isGit bool) {
	address, query, _ := strings.Cut(written, "?")
	host, rest := cutHost(address)
	repository, folder := cutRepository(rest, host == "file://")
	if folder = path.Clean(strings.TrimPrefix(folder, "/")); host == "" || repository == "" || strings.HasPrefix(folder+"/", "../") {
		return Source{}, "", false
	}
	source = Source{Kind: Git, URL: host + repository}
	if values, err := url.ParseQuery(query); err == nil {
		source.Revision = cmp.Or(values.Get("ref"), values.Get("version"))
	}
	return source, folder, true
}

// cutHost returns the start of a URL that Git takes, or "", and the path after it.
func cutHost(address string) (host, rest string) {
	match := regexp.MustCompile(`(?is)^(?:git::)?((?:ssh|https?|file)://)?([a-z][a-z0-9-]*@)?(github\.com[/:])?(.*)`).FindStringSubmatch(address)
	scheme, user, isGitHub, rest := strings.ToLower(match[1]), match[2], match[3] != "", match[3]+match[4]
	separators := "/"
	switch {
	case scheme == "file://":
		return scheme, user + rest
	case scheme == "" && user == "" && !isGitHub:
		return "", ""
	case scheme == "":
		separators = "/:"
	}
	end := strings.IndexAny(rest, separators) + 1
	switch {
	case end == 0:
		return "", ""
	case isGitHub && (scheme == "ssh://" || user != ""):
		return user + "github.com:", rest[end:]
	case isGitHub:
		return "https://github.com/", rest[end:]
	}
	return scheme + user + rest[:end], rest[end:]
}

// cutRepository splits a path at its marker. Without one, the repository is OWNER/NAME, or all of a local path.
func cutRepository(whole string, isLocal bool) (repository, folder string) {
	if project, rest, isAzure := strings.Cut(whole, "_git/"); isAzure {
		name, folder, _ := strings.Cut(rest, "/")
		return project + "_git/" + name, folder
	}
	if repository, folder, isMarked := strings.Cut(whole, "//"); isMarked {
		return repository, folder
	}
	if name, folder, isMarked := strings.Cut(whole, ".git"); isMarked {
		return name + ".git", folder
	}
	segments := strings.Split(whole, "/")
	switch {
	case isLocal:
		return whole, ""
	case len(segments) < 2:
		return "", ""
	}
	return segments[0] + "/" + segments[1], strings.Join(segments[2:], "/")
}

// OfInflatedChart is the source of an entry of helmCharts. With `devel`, Helm takes prereleases too.
func OfInflatedChart(repository, name, version string, isDevel bool) (source Source, isRemote bool) {
	if isDevel && version == "" {
		version = ">0.0.0-0"
	}
	return OfChart(repository, name, version)
}

// OfChart is the source of a chart in a Helm repository or a registry.
func OfChart(repository, name, versions string) (source Source, isRemote bool) {
	switch scheme, _, _ := strings.Cut(repository, "://"); scheme {
	case "oci":
		return Source{Kind: OCI, URL: strings.TrimSuffix(repository, "/") + "/" + name, Versions: cmp.Or(versions, "*")}, true
	case "http", "https":
		return Source{Kind: Chart, URL: strings.TrimSuffix(repository, "/"), Name: name, Versions: versions}, true
	}
	return Source{}, false
}
