package packs

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/kindscope/kindscope/internal/model/packlist"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

const (
	// gitFolder has a folder for each pack that came from Git, with its record beside its CRDs.
	gitFolder  = "git"
	recordFile = "pack.json"
)

// record describes a pack from Git, which the lock list doesn't have.
type record struct {
	Repository string         `json:"repository"`
	Time       time.Time      `json:"time"`
	Pack       *packlist.Pack `json:"pack"`
}

// NoticeNames are the files at the top of a repository that go wherever its CRDs do.
var NoticeNames = []string{"LICENSE", "LICENSE.md", "LICENSE.txt", "LICENCE", "COPYING", "NOTICE", "NOTICE.md", "NOTICE.txt"}

// IsManifest goes by a file's name.
func IsManifest(file string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(file)))
}

// AddFromGit puts the CRDs of a repository in the cache. The notes say what was left out.
func (c *Cache) AddFromGit(ctx context.Context, mirror *Mirror, address GitAddress) (_ *packlist.Pack, notes []string, _ error) {
	revision, err := mirror.Fetch(ctx, address)
	if err != nil {
		return nil, nil, err
	}
	defer revision.Close()
	pack := &packlist.Pack{
		About: packlist.About{Repository: address.repository(), FromGit: true},
		Stamp: packlist.Stamp{Version: cmp.Or(address.Ref, "HEAD"), Commit: revision.Commit, Date: revision.Time.Format(time.DateOnly)},
	}
	if known := c.gitProject(address); known != nil {
		pack.Repository = known.Repository
	}
	found, files := crdCollector{folder: address.Folder}, map[string][]byte{}
	err = revision.Files(func(file string) bool { return slices.Contains(NoticeNames, file) || found.wants(file) }, func(file string, content []byte) {
		if !slices.Contains(NoticeNames, file) {
			found.read(file, content)
			return
		}
		files[file], pack.Notices = content, append(pack.Notices, packlist.File{Path: file, SHA256: HashOf(content), Bytes: int64(len(content))})
	})
	if err != nil {
		return nil, nil, err
	}
	crds, notes := found.choose()
	if len(crds) == 0 {
		return nil, notes, errors.New("no YAML or JSON file there contains a complete CRD")
	}
	for _, crd := range crds {
		files[fileName(crd.Declared)], pack.CRDs = Compress(crd.JSON), append(pack.CRDs, crd.Declared)
	}
	files[recordFile] = encode(record{Repository: pack.Repository, Time: revision.Time, Pack: pack})
	return pack, notes, store(pack, files)
}

// crdCollector gathers the CRDs under a folder of a repository, which may have several copies of each.
type crdCollector struct {
	folder     string
	found      []foundCRD
	unreadable []string
}

type foundCRD struct {
	CRD
	file string
}

var (
	// notOwn matches the folders in which a repository keeps other projects' CRDs, or made-up ones.
	notOwn  = regexp.MustCompile(`(?i)(^|/)(vendor|node_modules|third[_-]party|testdata|tests?|e2e|fixtures|hack|examples?|\.[^/]+)/`)
	crdLine = regexp.MustCompile(`(?m)^kind: *"?` + crdKind)
)

func (h *crdCollector) wants(file string) bool {
	return IsManifest(file) && (h.folder == "" || strings.HasPrefix(file+"/", h.folder+"/"))
}

func (h *crdCollector) isOwn(file string) bool {
	return !notOwn.MatchString(strings.TrimPrefix(file, h.folder))
}

func (h *crdCollector) read(file string, content []byte) {
	// UTF-16 has a zero beside each letter.
	if !bytes.Contains(content, []byte(crdKind)) && bytes.IndexByte(content, 0) < 0 {
		return
	}
	crds, err := ReadCRDs(content)
	if err != nil && h.isOwn(file) && crdLine.Match(content) {
		h.unreadable = append(h.unreadable, file)
	}
	for _, crd := range crds {
		h.found = append(h.found, foundCRD{crd, file})
	}
}

// rank prefers the files that tools generate CRDs into, and a project's stable ones.
func rank(file string) int {
	switch {
	case strings.Contains(file, "experimental"):
		return 3
	case strings.Contains(file, "config/crd"):
		return 0
	case strings.Contains(file, "crd"):
		return 1
	}
	return 2
}

// choose takes one CRD of each name, and says what it passed over.
func (h *crdCollector) choose() (crds []CRD, notes []string) {
	candidates := slices.DeleteFunc(slices.Clone(h.found), func(crd foundCRD) bool { return !h.isOwn(crd.file) })
	if len(candidates) == 0 {
		candidates = h.found
	}
	slices.SortStableFunc(candidates, func(a, b foundCRD) int { return rank(a.file) - rank(b.file) })
	chosen := map[string]foundCRD{}
	var rivals, foreign []string
	for _, crd := range candidates {
		if first, isTaken := chosen[crd.Declared.Name()]; !isTaken {
			chosen[crd.Declared.Name()] = crd
		} else if !sameSpec(first.JSON, crd.JSON) {
			rivals = append(rivals, fmt.Sprintf("%s is used, and not %s", first.file, crd.file))
		}
	}
	for _, crd := range h.found {
		if _, isTaken := chosen[crd.Declared.Name()]; !isTaken {
			foreign = append(foreign, crd.file)
		}
	}
	note := func(what string, items []string) {
		if items = slices.Compact(items); len(items) > 1 {
			notes = append(notes, fmt.Sprintf("%s: %s, and %d more. URL//FOLDER@REF reads only one folder.", what, items[0], len(items)-1))
		} else if len(items) == 1 {
			notes = append(notes, fmt.Sprintf("%s: %s. URL//FOLDER@REF reads only one folder.", what, items[0]))
		}
	}
	note("Some CRDs have copies that differ", rivals)
	note("The CRDs of tests, examples and dependencies are left out", foreign)
	note("Files that aren't valid YAML, such as templates, are left out", h.unreadable)
	for _, name := range slices.Sorted(maps.Keys(chosen)) {
		crds = append(crds, chosen[name].CRD)
	}
	return crds, notes
}

func sameSpec(a, b []byte) bool {
	var first, second struct{ Spec json.RawMessage }
	return json.Unmarshal(a, &first) == nil && json.Unmarshal(b, &second) == nil && bytes.Equal(first.Spec, second.Spec)
}

// readGitProjects makes a project of each repository, with its refs as versions. A record that
// can't be read is a pack that isn't downloaded.
func (c *Cache) readGitProjects() (projects []*packlist.Project) {
	var records []record
	for _, folder := range namesIn(gitFolder) {
		var read record
		// The folder was just listed.
		file, _ := cacheFolder.Path(gitFolder, folder, recordFile)
		if data, err := os.ReadFile(file); err == nil && json.Unmarshal(data, &read) == nil && read.Pack != nil {
			records = append(records, read)
		}
	}
	slices.SortFunc(records, func(a, b record) int {
		return cmp.Or(strings.Compare(a.Repository, b.Repository), CompareVersions(b.Pack.Version, a.Pack.Version, b.Time.Compare(a.Time)))
	})
	for _, read := range records {
		if len(projects) == 0 || projects[len(projects)-1].Repository != read.Repository {
			name := c.freeName(read.Repository, projects)
			projects = append(projects, &packlist.Project{About: packlist.About{Name: name, Title: name, Category: "from-git", Licence: "unknown", Repository: read.Repository, FromGit: true}})
		}
		project := projects[len(projects)-1]
		read.Pack.About, project.Versions = project.About, append(project.Versions, read.Pack)
	}
	return projects
}

// freeName is the repository's own, with a hash after it if another project has that name.
func (c *Cache) freeName(repository string, others []*packlist.Project) string {
	address, _ := ParseGit(repository)
	name := address.shortName()
	_, err := fs.Stat(c.FS, packlist.ProjectFile(name))
	if err == nil || name == protocol.AllPacks || slices.ContainsFunc(others, func(other *packlist.Project) bool { return other.Name == name }) {
		name += "-" + packlist.DigestOf([]byte(repository))[:6]
	}
	return name
}

func (c *Cache) gitProject(address GitAddress) *packlist.Project {
	if at := slices.IndexFunc(c.fromGit(), func(p *packlist.Project) bool { return sameRepository(p.Repository, address.repository()) }); at >= 0 {
		return c.fromGit()[at]
	}
	return nil
}

func (c *Cache) gitProjectNamed(name string) *packlist.Project {
	if at := slices.IndexFunc(c.fromGit(), func(p *packlist.Project) bool { return p.Name == name }); at >= 0 {
		return c.fromGit()[at]
	}
	return nil
}

// withFields is the file that a project from Git would have in the lock list.
func withFields(project *packlist.Project) (_ []byte, err error) {
	whole := *project
	whole.Fields, err = FieldHistory(project, func(pack *packlist.Pack, crd packlist.CRD) ([]byte, error) {
		_, plain, err := readCRD(pack, crd)
		return plain, err
	})
	return encode(whole), err
}
