package cli

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kindscope/kindscope/internal/protocol"
	"github.com/kindscope/kindscope/internal/site"
	"github.com/kindscope/kindscope/web"
)

func (s *session) siteCommand() *cobra.Command {
	var lessons string
	command := &cobra.Command{
		Use: "site DIR", Short: "Write the page as static files, with a cluster built in",
		Long: "Writes the page for any static host. It starts with --release, and with each --from loaded.\n" +
			"Whoever can open the site can read those files.",
		Example: "  kindscope site public\n  kindscope site public --from cluster.json --lessons my-lessons",
		Args:    needs(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			files, err := s.buildSite(s.from, lessons)
			if err != nil {
				return err
			}
			if err := files.Write(args[0]); err != nil {
				return plainly(err)
			}
			s.out.line("Wrote %s to %s", count(len(files), "file"), args[0])
			return nil
		},
	}
	addLessonsFlag(command, &lessons)
	return command
}

func addLessonsFlag(command *cobra.Command, folder *string) {
	command.Flags().StringVar(folder, "lessons", "", "`folder` of Markdown lessons to add to the built-in ones")
}

// buildSite has the engine read everything first, so that a mistake shows here rather than in a browser.
func (s *session) buildSite(paths []string, lessons string) (site.Site, error) {
	options := site.Options{Release: s.release}
	if lessons != "" {
		if _, err := os.Stat(lessons); err != nil {
			return nil, plainly(err)
		}
		options.Lessons = os.DirFS(lessons)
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
	return site.New(web.Assets(), options)
}

// siteSource leaves out what shouldn't be published: the folders above the path, and the files
// under it that the engine has no use for, such as a kubeconfig beside its cache.
func (s *session) siteSource(path string) (site.Source, error) {
	files, err := s.sourceFiles(path)
	if err != nil {
		return site.Source{}, err
	}
	load := func(id, cluster string, files ...protocol.File) (protocol.Source, error) {
		return protocol.Ask(s.explorer, protocol.Load{ID: id, Name: path, Cluster: cluster, Attached: protocol.Attached{Files: files}})
	}
	loaded, err := load(path, s.cluster, files...)
	if err != nil {
		return site.Source{}, err
	}
	s.errs.notes(loaded.Notes)
	if len(files) > 1 {
		files = slices.DeleteFunc(files, func(file protocol.File) bool {
			_, err := load("trial", "", file)
			return err != nil
		})
	}
	absolute, err := filepath.Abs(path)
	source := site.Source{Name: filepath.Base(absolute), Cluster: loaded.Cluster}
	for _, file := range files {
		relative, _ := filepath.Rel(path, file.Name)
		source.Files = append(source.Files, protocol.File{Name: filepath.ToSlash(filepath.Join(source.Name, relative)), Read: file.Read})
	}
	return source, err
}
