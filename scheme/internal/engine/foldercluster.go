package engine

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/flagfile"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster"
	"github.com/kindscope/kindscope/scheme/internal/cluster/live"
	"github.com/kindscope/kindscope/scheme/internal/cluster/source"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
	"github.com/kindscope/kindscope/scheme/internal/workspace/folder"
	"github.com/kindscope/kindscope/scheme/internal/workspace/repository"
)

// folderCluster lays a folder's flags over the cluster in use. A flag that can't be followed is left out, and gives a problem.
type folderCluster struct {
	*Engine
	flags    *folder.Flags
	spec     cluster.Spec
	settings verdict.Settings
	problems []diag.Problem
}

func (e *Engine) checkerOfFolder() (*verdict.Checker, []diag.Problem, error) {
	spec, err := e.spec(e.use, protocol.Side{})
	if err != nil {
		return nil, nil, err
	}
	c := folderCluster{Engine: e, flags: e.folder.Flags, spec: spec, settings: e.folder.Flags.Over(e.settings)}
	// The page's live objects count only in the views that say so.
	c.spec.Live = nil
	c.choosePacks()
	c.loadSources()
	release := c.flags.Release
	if releases := strings.FieldsFunc(release.Text, func(r rune) bool { return r == ',' || r == ' ' }); len(releases) > 1 {
		release.Text = releases[len(releases)-1]
		c.warn(release, "only the last of these releases, "+release.Text+", is used while you edit")
	}
	c.try(release, &c.spec.Release)
	c.try(c.flags.Gates, &c.spec.Gates)
	built, err := cluster.New(e.library, c.spec)
	if err != nil {
		return nil, nil, err
	}
	return verdict.NewChecker(built.Holding(c.readLive()), c.settings), c.problems, nil
}

func (c *folderCluster) fail(at flagfile.Value, message string) {
	c.problems = append(c.problems, folder.FlagProblem(at.Errorf("%s", message)))
}

func (c *folderCluster) warn(at flagfile.Value, message string) {
	c.fail(at, message)
	c.problems[len(c.problems)-1].Severity = diag.Warning
}

// try keeps a flag's value if there is a cluster with it.
func (c *folderCluster) try(value flagfile.Value, setting *string) {
	if value.Text == "" {
		return
	}
	before := *setting
	*setting = value.Text
	if _, err := cluster.New(c.library, c.spec); err != nil {
		*setting = before
		c.fail(value, err.Error())
	}
}

func (c *folderCluster) choosePacks() {
	packs := &c.spec.Packs
	if c.folder.choosePacks != nil {
		c.chooseDownloadedPacks()
		return
	}
	for _, named := range c.flags.Packs {
		refs := []string{named.Text}
		if named.Text == protocol.AllPacks {
			// What can't be read isn't offered.
			refs, _ = c.offered(refs)
		}
		opened, _ := c.packs.OpenAll(refs)
		if packs.Chosen = append(packs.Chosen, opened...); len(opened) == 0 {
			c.settings.ExcuseKindsOfPacks = true
			c.warn(named, "this site lacks the pack `"+named.Text+"`, so kinds that only a pack would know are left unchecked")
		}
	}
	packs.UsesOffers = len(packs.Chosen) == 0
}

// chooseDownloadedPacks goes on without those that aren't there.
func (c *folderCluster) chooseDownloadedPacks() {
	var names []string
	for _, named := range c.flags.Packs {
		if _, err := c.folder.choosePacks([]string{named.Text}); err != nil {
			c.fail(named, err.Error())
			c.problems[len(c.problems)-1].Pack, c.settings.ExcuseKindsOfPacks = named.Text, true
		} else {
			names = append(names, named.Text)
		}
	}
	if len(names) == 0 {
		return
	}
	// Each name was found above.
	refs, _ := c.folder.choosePacks(names)
	opened, _ := c.packs.OpenAll(refs)
	c.spec.Packs.Chosen, c.spec.Packs.UsesOffers = append(c.spec.Packs.Chosen, opened...), false
}

func (c *folderCluster) loadSources() {
	c.folder.sources = map[string]string{}
	for _, named := range c.flags.From {
		loaded, err := source.Read(c.filesUnder(named.Text), source.Options{Name: c.folder.Repository.NameOf(named.Text), Cluster: c.flags.Cluster.Text, MaxDocumentBytes: c.settings.MaxDocumentBytes})
		switch {
		case err != nil:
			c.fail(named, err.Error())
		case len(loaded.Clusters) > 1 && c.flags.Cluster.Text == "":
			c.fail(named, "this holds several clusters; choose one with `cluster`: "+strings.Join(loaded.Clusters, ", "))
		default:
			c.spec.Sources = append(c.spec.Sources, loaded)
		}
	}
}

func (c *folderCluster) filesUnder(top string) (files []protocol.File) {
	fsys := c.folder.FS()
	// The flags were read only if the path exists.
	_ = fs.WalkDir(fsys, top, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			c.folder.sources[c.folder.Repository.NameOf(name)] = name
			files = append(files, protocol.File{Name: c.folder.Repository.NameOf(name), Read: func() ([]byte, error) { return fs.ReadFile(fsys, name) }})
		}
		return err
	})
	return files
}

// readLive is nil when no flag says anything of the cluster's objects.
func (c *folderCluster) readLive() *live.Set {
	given, open := protocol.Live{Applies: len(c.flags.Live) > 0, ApplyOptions: c.flags.ApplyOptions}, protocol.Open{FS: c.folder.FS(), Name: c.folder.Repository.NameOf}
	if !given.Applies && given.ApplyOptions == (protocol.ApplyOptions{}) {
		return nil
	}
	for _, named := range c.flags.Live {
		open.Paths = append(open.Paths, protocol.Path{Path: named.Text})
	}
	first := cmp.Or(c.flags.Live...)
	older, err := repository.Open(open, nil, c.settings.MaxDocumentBytes)
	if err != nil {
		c.fail(first, err.Error())
		return nil
	}
	contents := older.Contents(c.folder.cluster)
	if slices.ContainsFunc(contents.Skipped, func(skipped protocol.Skipped) bool { return skipped.Renderable }) {
		c.warn(first, "the kustomizations and charts among the live objects aren't built while you edit, so their resources are used as they are written")
	}
	set, err := workspace.ReadLive(c.asking, given, contents, c.settings)
	if err == nil {
		err = firstError(slices.Concat(contents.Problems, set.Problems))
	}
	if err != nil {
		c.fail(first, "the live objects can't be read: "+err.Error())
		return nil
	}
	return set
}
