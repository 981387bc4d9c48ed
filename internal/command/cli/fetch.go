package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kindscope/kindscope/internal/command/fetch"
	"github.com/kindscope/kindscope/internal/command/terminal"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// maxFetchRounds bounds a chain of downloads in which each names the next.
const maxFetchRounds = 30

func (s *session) fetchCommand() *cobra.Command {
	flags := checkFlags{failOn: "error", repositoryFlags: repositoryFlags{render: true}}
	command := &cobra.Command{
		Use: "fetch PATH...", Short: "Download the remote charts and bases that a repository names",
		Long: "Downloads from Helm repositories, OCI registries, Git repositories and web servers into the user's cache, with the\n" +
			"credentials of Helm, Docker and Git. --render then builds from that cache, offline.\n" +
			"Running it again updates branches, version ranges and files. Sources pinned to a commit, a digest or an exact version aren't downloaded again.",
		Example: "  kindscope fetch .\n  kindscope fetch --exclude archive --var CLUSTER=production clusters/",
		Args:    needs(1, -1),
		RunE:    s.opened(func(paths []string) error { return s.fetch(flags, paths) }),
	}
	flags.registerBuilding(command)
	command.Flags().StringVarP(&flags.builds.Namespace, "namespace", "n", "", "`name` of the namespace of a chart's release")
	flags.registerBase(command, "whose remote sources to download as well, for use with plan --base")
	return command
}

// fetched is the output of fetch.
type fetched struct {
	Sources []fetch.Outcome `json:"sources"`
	// Unfollowed counts the units that still can't be built for lack of something outside the repository.
	Unfollowed int `json:"unfollowed"`
}

func (s *session) fetch(flags checkFlags, paths []string) error {
	if slices.Contains(paths, "-") || slices.Contains(flags.values, "-") {
		return errors.New("fetch takes only files and folders, because it reads them more than once")
	}
	if err := flags.complete(); err != nil {
		return err
	}
	fetcher, result := fetch.New(), fetched{Sources: []fetch.Outcome{}}
	fetcher.Waiting, flags.findCopy = s.showPause, fetcher.Find
	for round := 0; ; round++ {
		reading, err := s.readRepository(flags, paths)
		if err != nil {
			return err
		}
		sources := fetcher.Untried(reading.Unfetched)
		if result.Unfollowed = reading.Unfollowed; len(sources) == 0 {
			return s.finishFetch(result)
		} else if round == maxFetchRounds {
			return fmt.Errorf("remote sources refer to other remote sources more than %d levels deep, such as %s", maxFetchRounds, sources[0])
		}
		total := len(result.Sources) + len(sources)
		s.progress.Set("Downloading: %d of %d done", len(result.Sources), total)
		fetcher.Fetch(s.context, sources, func(outcome fetch.Outcome) {
			result.Sources = append(result.Sources, outcome)
			s.printOutcome(outcome)
			s.progress.Set("Downloading: %d of %d done", len(result.Sources), total)
		})
	}
}

// readRepository builds what can be built so far, and gives no object a verdict.
func (s *session) readRepository(flags checkFlags, paths []string) (protocol.Reading, error) {
	question := flags.question
	base, err := s.openInput(&question, paths, flags)
	if err != nil {
		return protocol.Reading{}, err
	}
	defer base.Close()
	older := question.Base
	question.Base, question.Depth, question.Emit = nil, protocol.Identify, func(protocol.Result) {}
	checked, err := ask(s, question)
	if question.Opened = older; err != nil || older == nil {
		return checked.Reading, err
	}
	before, err := ask(s, question)
	checked.Unfetched = append(checked.Unfetched, before.Unfetched...)
	return checked.Reading, cmp.Or(base.Err(), err)
}

func (s *session) printOutcome(outcome fetch.Outcome) {
	// The version or commit is only worth showing if the source's name doesn't end with it.
	held := cmp.Or(outcome.Version, fmt.Sprintf("%.12s", strings.TrimPrefix(outcome.Digest, "sha256:")))
	if held = " (" + held + ")"; strings.HasSuffix(outcome.Source, "@"+outcome.Version) {
		held = ""
	}
	switch {
	case outcome.Status == fetch.Failed && s.context.Err() != nil:
	case outcome.Status == fetch.Failed && outcome.Digest != "":
		s.errs.Line("kindscope: %s: %s; the earlier copy is kept", outcome.Source, outcome.Error)
	case outcome.Status == fetch.Failed:
		s.errs.Line("kindscope: %s: %s", outcome.Source, outcome.Error)
	case s.output == "text":
		s.out.Line("%-10s  %s%s", string(outcome.Status), outcome.Source, held)
	}
	// A failure to print is reported when the command ends.
	_, _ = s.out.Flush(), s.errs.Flush()
}

func (s *session) finishFetch(result fetched) error {
	counts := map[fetch.Status]int{}
	for _, outcome := range result.Sources {
		counts[outcome.Status]++
	}
	var parts []string
	for _, status := range []fetch.Status{fetch.Downloaded, fetch.Updated, fetch.Unchanged, fetch.Pinned, fetch.Failed} {
		if counts[status] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[status], status))
		}
	}
	printAnswer(s, result, func(out *terminal.Terminal, _ fetched) {
		if len(parts) == 0 {
			out.Line("There is nothing to download.")
		} else {
			out.Line("%s: %s", terminal.Count(len(result.Sources), "source"), strings.Join(parts, ", "))
		}
		if result.Unfollowed > 0 && counts[fetch.Failed] == 0 {
			s.errs.Notes([]string{terminal.Count(result.Unfollowed, "unit") + " can't be built from the repository and its downloads; `kindscope validate --render` says why."})
		}
	})
	if counts[fetch.Failed] > 0 {
		return errors.New(terminal.Count(counts[fetch.Failed], "source") + " couldn't be downloaded")
	}
	return nil
}
