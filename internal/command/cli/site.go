package cli

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kindscope/kindscope/internal/command/disk"
	"github.com/kindscope/kindscope/internal/command/packs"
	"github.com/kindscope/kindscope/internal/command/site"
	"github.com/kindscope/kindscope/internal/command/terminal"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/web"
)

func (s *session) siteCommand() *cobra.Command {
	var lessons, baseURL string
	var allPacks, onlyPacks bool
	command := &cobra.Command{
		Use: "site DIR", Short: "Write the page as static files, with a cluster built in",
		Long: "Writes the page for any static host. It starts with --release, and with each --from loaded.\n" +
			"It also writes a plain HTML page for each kind and project. Anyone who can open the site can read all of these.",
		Example: "  kindscope site public\n  kindscope site public --from cluster.json --lessons my-lessons\n  kindscope site public --packs\n  kindscope site public --pack my-operator --only-packs",
		Args:    needs(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			if allPacks {
				s.packs = append(s.packs, protocol.AllPacks)
			}
			offer, err := s.offer(s.packs, true)
			if err != nil {
				return err
			}
			if offer.Holdings.Alone = onlyPacks; onlyPacks && len(offer.Names()) == 0 {
				return errors.New("--only-packs needs a pack; name one with --pack")
			}
			files, err := s.buildSite(s.from, offer, lessons, baseURL)
			if err != nil {
				return err
			}
			if err := files.Write(args[0], func(done, total int) { s.progress.Set("Writing: %d of %d files", done, total) }); err != nil {
				return err
			}
			s.out.Line("Wrote %s to %s", terminal.Count(files.Files(), "file"), args[0])
			return nil
		},
	}
	addLessonsFlag(command, &lessons)
	command.Flags().BoolVar(&allPacks, "packs", false, "include every downloaded pack, except those whose licence restricts it; use --pack to include one of those")
	command.Flags().BoolVar(&onlyPacks, "only-packs", false, "list only the packs' kinds, and not those of Kubernetes")
	command.Flags().StringVar(&baseURL, "base-url", "", "the `URL` at which the site will be published, for a sitemap")
	return command
}

func addLessonsFlag(command *cobra.Command, folder *string) {
	command.Flags().StringVar(folder, "lessons", "", "`folder` of Markdown lessons to add to the built-in ones")
}

// offer chooses the packs of a site, and says which it leaves out.
func (s *session) offer(arguments []string, isPublic bool) (*packs.Offer, error) {
	offer, err := s.cache.Offer(arguments, isPublic)
	if err != nil {
		return nil, err
	}
	if s.errs.Notes(offer.Notes); len(s.packs) > 0 && len(offer.Notes)+len(offer.Names()) == 0 {
		s.errs.Notes([]string{noPackNote})
	}
	return offer, nil
}

// buildSite has the engine read everything first, so that a mistake shows here rather than in a browser.
func (s *session) buildSite(paths []string, offer *packs.Offer, lessons, baseURL string) (*site.Whole, error) {
	s.startEngine(offer)
	options := site.Options{Release: s.release, Engine: s.explorer, Packs: offer}
	if lessons != "" {
		folder, err := os.OpenRoot(lessons)
		if err != nil {
			return nil, disk.Plain(err)
		}
		defer folder.Close()
		options.Lessons = folder.FS()
	}
	for _, path := range paths {
		source, err := s.siteSource(path)
		if err != nil {
			return nil, err
		}
		options.Sources = append(options.Sources, source)
	}
	if _, err := protocol.Ask(s.explorer, protocol.Use{Release: s.release, Sources: paths}); err != nil {
		return nil, err
	}
	files, err := site.New(web.Assets(), options)
	if err != nil {
		return nil, err
	}
	whole, err := files.WithPages(s.explorer, offer, baseURL)
	if err != nil {
		return nil, err
	}
	for _, kind := range whole.Pages.Skipped {
		s.errs.Notes([]string{"`" + kind.String() + "` has no plain page, since a file can't have that name."})
	}
	return whole, nil
}

// siteSource has only the discovery, OpenAPI and CRDs under a path, and not the names of the folders above it.
func (s *session) siteSource(path string) (site.Source, error) {
	files, err := s.disk.Source(path)
	if err != nil {
		return site.Source{}, err
	}
	loaded, err := protocol.Ask(s.explorer, protocol.Load{ID: path, Name: path, Cluster: s.cluster, Attached: protocol.Attached{Files: files}})
	if err != nil {
		return site.Source{}, err
	}
	s.errs.Notes(loaded.Notes)
	extracts, err := protocol.Ask(s.explorer, protocol.Extract{Attached: protocol.Attached{Files: files}})
	if err != nil {
		return site.Source{}, err
	}
	absolute, err := filepath.Abs(path)
	source := site.Source{ID: path, Name: filepath.Base(absolute), Cluster: loaded.Cluster}
	for _, file := range slices.Concat(extracts...) {
		relative, _ := filepath.Rel(path, file.Name)
		source.Files = append(source.Files, protocol.FileOf(filepath.ToSlash(filepath.Join(source.Name, relative)), []byte(file.Text)))
	}
	return source, err
}
