// Package cli is the kindscope command. It asks the engine and formats the answers, and decides nothing.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/klog/v2"

	"github.com/kindscope/kindscope/internal/command/disk"
	"github.com/kindscope/kindscope/internal/command/packs"
	"github.com/kindscope/kindscope/internal/command/terminal"
	"github.com/kindscope/kindscope/internal/command/worker"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/samples"
	"github.com/kindscope/kindscope/scheme"
	"github.com/kindscope/kindscope/scheme/builders"
	"github.com/kindscope/kindscope/scheme/descriptions"
	"github.com/kindscope/kindscope/scheme/rules"
)

// The exit statuses.
const (
	exitOK = iota
	exitFound
	exitUsage
)

// errFound gives exit status 1 to a command that has already printed its finding: a rejected object, an unknown name or a
// breaking change.
var errFound = errors.New("found")

// session is one run of the command.
type session struct {
	disk      *disk.Reader
	progress  *terminal.Progress
	out, errs *terminal.Terminal
	explorer  *scheme.Explorer
	cache     *packs.Cache
	builder   *worker.Memory
	context   context.Context
	version   string
	// unreadConfig is why the repository's flags weren't read. The command still runs, and then fails with this error.
	unreadConfig error

	release, gates, cluster, output string
	from, packs                     []string
	verbose                         bool
}

// Run runs the command and returns its exit status.
func Run(ctx context.Context, version string, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	if slices.Equal(args, []string{worker.Argument}) {
		worker.Serve(builders.New())
	}
	// Kubernetes' code logs what only its own developers can act on.
	klog.SetLogger(klog.Logger{})
	workers := &worker.Pool{}
	defer workers.Close()
	s := newSession(ctx, version, workers, disk.New(stdin), stdout, stderr)
	defer s.disk.Close()
	cache := s.cache
	root := s.rootCommand(version)
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	called, err := root.ExecuteContextC(ctx)
	if err != nil && called.CalledAs() == "" {
		// No command has the name. cobra quotes what was typed, and lists its suggestions on further lines.
		err = terminal.Multiline{Err: err}
	}
	s.progress.Stop()
	status := max(s.conclude(cmp.Or(cache.Damage(), err)), s.conclude(s.unreadConfig))
	if err := s.out.Flush(); err != nil {
		status = s.conclude(err)
	}
	// There is nowhere left to report a failure of standard error.
	_ = s.errs.Flush()
	return status
}

func newSession(ctx context.Context, version string, workers *worker.Pool, files *disk.Reader, stdout, stderr io.Writer) *session {
	s := &session{
		cache: packs.NewCache(samples.FS), builder: &worker.Memory{Builder: workers}, context: ctx, version: version,
		disk: files, out: terminal.New(stdout), errs: terminal.New(stderr),
	}
	s.startEngine(s.cache)
	s.progress = terminal.NewProgress(s.errs, s.out)
	return s
}

func (s *session) startEngine(files fs.FS) {
	s.explorer = scheme.New(scheme.Options{Samples: files, Rules: rules.New(), Descriptions: descriptions.New(), Builders: s.builder})
}

func (s *session) conclude(err error) int {
	var missing protocol.NotFoundError
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errFound):
		return exitFound
	case errors.As(err, &missing) && s.output == "json":
		s.out.JSON(map[string]string{"error": err.Error()})
		return exitFound
	}
	s.errs.Error("kindscope: ", err)
	if missing != "" {
		return exitFound
	}
	return exitUsage
}

func (s *session) rootCommand(version string) *cobra.Command {
	root := &cobra.Command{
		Use:   "kindscope",
		Short: "See how Kubernetes names its APIs and reads a manifest, without a cluster",
		Long: `Kindscope shows how Kubernetes names its APIs and reads a manifest, without a cluster.

The exit status is 0 on success, even with warnings. It is 1 if an object is rejected, a name isn't found,
a change is breaking or a request isn't allowed. It is 2 for wrong usage, or a path or source that can't be read.`,
		Example: `  kindscope validate manifests/
  kindscope resolve cert --from cluster.json
  kindscope explain deployment.spec.strategy
  kindscope diff 1.29 1.37
  kindscope serve`,
		Version: version, SilenceErrors: true, SilenceUsage: true,
	}
	flags := root.PersistentFlags()
	flags.StringVar(&s.release, "release", "", "built-in Kubernetes `release`, such as 1.29 (default: the release of a dump in --from, or else the newest)")
	flags.StringArrayVar(&s.from, "from", nil, "`path` of a discovery dump, OpenAPI or CRDs; repeatable")
	flags.StringSliceVar(&s.packs, "pack", nil, "`name` of a downloaded pack of CRDs to use: NAME, NAME@VERSION or all; repeatable")
	flags.StringVar(&s.gates, "feature-gates", "", "feature `gates` that are set on the server, such as HPAScaleToZero=true,EnvFiles=false")
	flags.BoolVarP(&s.verbose, "verbose", "v", false, "list the files that are skipped")
	flags.StringVar(&s.cluster, "cluster", "", "`name` of the cluster to read from a kubectl cache that has several")
	flags.StringVarP(&s.output, "output", "o", "text", "`format`: text or json; validate also has sarif, junit and github, and plan has markdown")
	completeWith(root, "output", func() []string { return []string{"text", "json", "sarif", "junit", "github", "markdown"} })
	completeWith(root, "release", func() []string {
		overview, _ := protocol.Ask(s.explorer, protocol.Describe{})
		return overview.Releases
	})
	cobra.CheckErr(root.RegisterFlagCompletionFunc("pack", func(command *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		choices, directive := s.completePacks(command, args, typed)
		return append(choices, protocol.AllPacks), directive
	}))
	s.registerConfig(root)
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, command.CommandPath())
	})
	root.AddCommand(s.manifestCommands()...)
	root.AddCommand(
		s.resolveCommand(), s.resourcesCommand(), s.priorityCommand(),
		s.canICommand(), s.whoCanCommand(), s.mcpCommand(),
		s.explainCommand(), s.searchCommand(), s.exportCommand(), s.schemeCommand(),
		s.diffCommand(), s.upgradeCommand(), s.gatesCommand(), s.packsCommand(), s.fetchCommand(), s.dumpCommand(), s.serveCommand(), s.siteCommand(),
		s.lspCommand(),
	)
	return root
}

func completeWith(command *cobra.Command, flag string, choices func() []string) {
	cobra.CheckErr(command.RegisterFlagCompletionFunc(flag, func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return choices(), cobra.ShellCompDirectiveNoFileComp
	}))
}

// completeKinds offers the plurals of the catalog in use.
func (s *session) completeKinds(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
	// cobra parses the flags twice when it completes.
	if s.from = slices.Compact(slices.Sorted(slices.Values(s.from))); s.open() == nil {
		listing, _ := protocol.Ask(s.explorer, protocol.Browse{})
		for _, resource := range listing.Resources {
			names = append(names, terminal.Safe(resource.Resource))
		}
	}
	slices.Sort(names)
	return slices.Compact(names), cobra.ShellCompDirectiveNoFileComp
}

// needs is cobra.RangeArgs with a message that shows the usage. If most is -1, it allows any number.
func needs(least, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return fmt.Errorf("usage: %s", command.UseLine())
		}
		return nil
	}
}

// opened makes a command's body, which runs once the release and sources are in use.
func (s *session) opened(run func(args []string) error, moreFormats ...string) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		if err := s.checkFormat(moreFormats...); err != nil {
			return err
		}
		if err := s.open(); err != nil {
			return err
		}
		return run(args)
	}
}

func (s *session) checkFormat(more ...string) error {
	if formats := append([]string{"text", "json"}, more...); !slices.Contains(formats, s.output) {
		return fmt.Errorf("-o %s isn't one of %s", s.output, strings.Join(formats, ", "))
	}
	return nil
}

// open loads --release and --from, and reports on standard error what the sources lack and which gates are ignored.
func (s *session) open() error {
	if strings.Contains(s.release, ",") {
		return errors.New("only validate takes several releases")
	}
	for _, path := range s.from {
		if err := s.load(path); err != nil {
			return err
		}
	}
	chosen, err := s.chosenPacks()
	if err != nil {
		return err
	}
	if _, err := protocol.Ask(s.explorer, protocol.Use{Release: s.release, Gates: s.gates, Sources: s.from, Packs: chosen}); err != nil || len(s.from) == 0 && s.gates == "" {
		return err
	}
	overview, err := protocol.Ask(s.explorer, protocol.Describe{})
	s.errs.Notes(overview.Gaps)
	return err
}

// load reads a source, whose ID is its path.
func (s *session) load(path string) error {
	files, err := s.disk.Source(path)
	if err != nil {
		return err
	}
	loaded, err := protocol.Ask(s.explorer, protocol.Load{ID: path, Name: path, Cluster: s.cluster, Attached: protocol.Attached{Files: files}})
	if err == nil && len(loaded.Clusters) > 1 && s.cluster == "" {
		return fmt.Errorf("%s holds %d clusters; choose one with --cluster: %s", path, len(loaded.Clusters), strings.Join(loaded.Clusters, ", "))
	}
	if s.errs.Notes(loaded.Notes); s.verbose {
		for _, file := range loaded.Skipped {
			s.errs.Line("skipped: %s", file)
		}
	}
	return err
}

// show asks one question and prints the answer, as JSON or with text.
func show[A any](s *session, question protocol.Question[A], text func(*terminal.Terminal, A)) (A, error) {
	answer, err := protocol.Ask(s.explorer, question)
	if err == nil {
		printAnswer(s, answer, text)
	}
	return answer, err
}

func printAnswer[A any](s *session, answer A, text func(*terminal.Terminal, A)) {
	if s.output == "json" {
		s.out.JSON(answer)
	} else {
		text(s.out, answer)
	}
}

func foundIf(found bool, err error) error {
	if err == nil && found {
		return errFound
	}
	return err
}
