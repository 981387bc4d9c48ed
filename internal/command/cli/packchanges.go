package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/kindscope/kindscope/internal/command/disk"
	"github.com/kindscope/kindscope/internal/command/packs"
	"github.com/kindscope/kindscope/internal/command/terminal"
	"github.com/kindscope/kindscope/internal/model/packlist"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

type addFlags struct {
	all, allVersions bool
	paths, excludes  []string
}

func (s *session) packsAddCommand() *cobra.Command {
	var flags addFlags
	command := &cobra.Command{
		Use: "add NAME[@VERSION]... | GIT-URL[//FOLDER][@REF]... | --for PATH | --all", Short: "Download packs into the user's cache, checking each file's hash",
		Long: "Without a version, a project's newest is downloaded. A download that is interrupted resumes when it is run again.\n" +
			"A Git repository is fetched with git, and all its CRDs become a pack. GITHUB_TOKEN, if it is set, goes only to GitHub.",
		Example: "  kindscope packs add cert-manager gateway-api@v1.2.1\n  kindscope packs add --for .\n  kindscope packs add --all --all-versions\n" +
			"  kindscope packs add https://git.example.com/team/operator@v1.4.0",
		ValidArgsFunction: s.completePacks,
		RunE: func(command *cobra.Command, arguments []string) error {
			if flags.all == (len(arguments)+len(flags.paths) > 0) {
				return errors.New("usage: " + command.UseLine())
			}
			if err := s.checkFormat(); err != nil {
				return err
			}
			return s.addPacks(flags, arguments)
		},
	}
	command.Flags().BoolVar(&flags.all, "all", false, "add every project")
	command.Flags().BoolVar(&flags.allVersions, "all-versions", false, "add every version of a project, unless you give it as NAME@VERSION")
	command.Flags().StringArrayVar(&flags.paths, "for", nil, "add the packs whose kinds occur in the files at a `path`; repeatable")
	registerExclude(command, &flags.excludes)
	return command
}

// change collects what became of each pack. One that fails doesn't stop the rest.
type change struct {
	*session
	verb   string
	done   []*packlist.Pack
	failed []string
}

func (c *change) report(what, did string, pack *packlist.Pack, err error) {
	if err != nil {
		if c.failed = append(c.failed, what); !errors.Is(err, context.Canceled) {
			c.errs.Error("kindscope: "+what+": ", disk.Plain(err))
		}
	} else if c.done = append(c.done, pack); c.output == "text" {
		c.out.Line("%s: %s", did, terminal.Count(len(pack.CRDs), "CRD"))
	}
	// A failure to print is reported when the command ends.
	_, _ = c.out.Flush(), c.errs.Flush()
}

// finish describes the cache as it is now.
func (c *change) finish() error {
	const most = 10
	if len(c.failed) > most {
		return fmt.Errorf("couldn't %s %s and %d more", c.verb, strings.Join(c.failed[:most], ", "), len(c.failed)-most)
	} else if len(c.failed) > 0 {
		return fmt.Errorf("couldn't %s %s", c.verb, strings.Join(c.failed, ", "))
	} else if c.output != "json" {
		return nil
	}
	before, _ := c.cache.List.Index()
	c.cache = packs.NewCache(c.cache.FS)
	index, err := c.cache.List.Index()
	rows := []packRow{}
	for _, pack := range c.done {
		rows = append(rows, c.packRow(pack, cmp.Or(index.Named(pack.Name), before.Named(pack.Name))))
	}
	c.out.JSON(rows)
	return err
}

func (s *session) addPacks(flags addFlags, arguments []string) error {
	if flags.all {
		index, err := s.cache.List.Index()
		if err != nil {
			return err
		}
		for _, entry := range slices.DeleteFunc(slices.Clone(index), func(e *packlist.Entry) bool { return e.FromGit }) {
			arguments = append(arguments, entry.Name)
		}
	}
	listed, addresses, err := s.cache.ToAdd(arguments, flags.allVersions)
	if err == nil && len(flags.paths) > 0 {
		listed, err = s.withNeeded(listed, flags)
	}
	if err != nil {
		return err
	}
	adding, mirror := &change{session: s, verb: "add"}, packs.NewMirror()
	mirror.Waiting = s.showPause
	adding.download(mirror, listed)
	for _, address := range addresses {
		adding.fetch(mirror, address)
	}
	if s.progress.Set(""); s.output == "text" {
		s.errs.Notes(packs.Overlaps(adding.done))
	}
	return adding.finish()
}

func (s *session) showPause(cause error, pause time.Duration) {
	reason, _, _ := strings.Cut(cause.Error(), "; ")
	s.progress.Set("Trying again in %s: %s", pause.Round(time.Second), terminal.Safe(reason))
}

// withNeeded adds the packs of the kinds in some files, at the versions that --pack names.
func (s *session) withNeeded(listed []*packlist.Pack, flags addFlags) ([]*packlist.Pack, error) {
	opened, err := s.openPaths(flags.paths, repositoryFlags{excludes: flags.excludes})
	if err != nil {
		return nil, err
	}
	kinds, err := ask(s, protocol.FindKinds{Opened: opened})
	if err != nil {
		return nil, err
	}
	needed, unknown, err := s.cache.Needed(kinds, s.packs)
	if len(unknown) > 0 {
		s.errs.Notes([]string{"No pack has " + namesOfKinds(unknown) + ". `kindscope packs add GIT-URL@REF` downloads the CRDs of any Git repository."})
	} else if err == nil && len(needed) == 0 {
		s.errs.Notes([]string{"No pack is needed: there is no custom kind in " + strings.Join(flags.paths, ", ") + "."})
	}
	for _, pack := range needed {
		if !slices.Contains(listed, pack) {
			listed = append(listed, pack)
		}
	}
	return listed, err
}

func namesOfKinds(kinds []protocol.GVK) string {
	const most = 8
	var names []string
	for _, kind := range kinds {
		names = append(names, kind.Kind+"."+kind.Group)
	}
	if names = slices.Compact(slices.Sorted(slices.Values(names))); len(names) > most {
		return strings.Join(names[:most], ", ") + " or " + terminal.Count(len(names)-most, "more kind")
	}
	return strings.Join(names, ", ")
}

func (c *change) download(mirror *packs.Mirror, listed []*packlist.Pack) {
	var total int64
	var done atomic.Int64
	for _, pack := range listed {
		total += packs.Size(pack)
	}
	progress := func(bytes int64) {
		c.progress.Set("Downloading: %.1f of %.1f MB", float64(done.Add(bytes))/1e6, float64(total)/1e6)
	}
	progress(0)
	mirror.Download(c.context, listed, progress, func(outcome packs.Outcome) {
		did := "Downloaded " + outcome.Pack.Label()
		if outcome.WasThere {
			did = "Already downloaded " + outcome.Pack.Label()
		}
		c.report(outcome.Pack.Label(), did, outcome.Pack, outcome.Err)
	})
}

func (c *change) fetch(mirror *packs.Mirror, address packs.GitAddress) {
	c.progress.Set("Fetching %s", terminal.Safe(address.String()))
	pack, notes, err := c.cache.AddFromGit(c.context, mirror, address)
	if c.errs.Notes(notes); err == nil {
		// The pack gets its name among the others.
		c.cache, address.Ref = packs.NewCache(c.cache.FS), pack.Version
		pack, err = c.cache.Use(address.String())
	}
	if err != nil {
		c.report(address.String(), "", nil, err)
		return
	}
	c.report("", fmt.Sprintf("Downloaded %s, at commit %s", pack.Ref(), pack.Commit), pack, nil)
}

func (s *session) packsRemoveCommand() *cobra.Command {
	var all bool
	command := &cobra.Command{
		Use: "remove NAME[@VERSION]... | --all", Short: "Remove packs from the user's cache", Long: "Without a version, every version of a project is removed.",
		Example:           "  kindscope packs remove cert-manager gateway-api@v1.2.1\n  kindscope packs remove --all",
		ValidArgsFunction: s.completePacks,
		RunE: func(command *cobra.Command, arguments []string) error {
			if all == (len(arguments) > 0) {
				return errors.New("usage: " + command.UseLine())
			} else if all {
				arguments = s.packNames()
			}
			downloaded, err := s.cache.ToRemove(arguments)
			if err = cmp.Or(s.checkFormat(), err); err != nil {
				return err
			} else if len(downloaded) == 0 {
				s.errs.Notes([]string{"Nothing was removed, because none of those packs is downloaded."})
			}
			removing := &change{session: s, verb: "remove"}
			for _, pack := range downloaded {
				removing.report(pack.Label(), "Removed "+pack.Label(), pack, packs.Remove(pack))
			}
			return removing.finish()
		},
	}
	command.Flags().BoolVar(&all, "all", false, "remove every pack")
	return command
}
