package naming_test

import (
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/dev/enginetest"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme"
	"github.com/kindscope/kindscope/scheme/internal/answer/naming"
)

type session = enginetest.Session

func TestScenarios(t *testing.T) {
	enginetest.Run(t, "testdata/*.txtar", scheme.Options{}, map[string]enginetest.Command{
		"browse": browse, "outline": outline, "map": apiMap, "resolve": resolve, "candidates": candidates, "priority": priority, "preview": preview,
	})
}

// parameters are written as in the page's addresses.
func parameters(argument string) (url.Values, func(string) int) {
	values, _ := url.ParseQuery(argument)
	return values, func(name string) int {
		number, _ := strconv.Atoi(values.Get(name))
		return number
	}
}

func browse(s *session, argument string) error {
	given, number := parameters(argument)
	listing, err := protocol.Ask(s.Engine, protocol.Browse{
		Filter: given.Get("q"), Scope: given.Get("scope"), Verb: given.Get("verb"), SortBy: given.Get("sort"),
		Closed: given["closed"], Offset: number("offset"), Limit: number("limit"),
	})
	for _, r := range listing.Resources {
		s.Line("%s%s", enginetest.If(r.Purpose != "", r.Purpose+": "), r.Link())
	}
	s.Line("%d matched%s", listing.Matched, enginetest.If(listing.More, ", and there is a next page"))
	return err
}

func outline(s *session, argument string) error {
	given, number := parameters(argument)
	current, _ := protocol.ParseLink(given.Get("at"))
	tree, err := protocol.Ask(s.Engine, protocol.Outline{Filter: given.Get("q"), Current: current, Opened: given["opened"], Closed: given["closed"], Limit: number("limit")})
	for _, group := range tree.Groups {
		s.Line("%s (%d)", protocol.GroupLabel(group.Group), group.Kinds)
		for _, version := range group.Versions {
			s.Line("  %s%s: %s", version.Version, enginetest.If(version.Preferred, ", preferred"), strings.Join(version.Kinds, " "))
		}
	}
	if tree.Omitted > 0 {
		s.Line("and %d more", tree.Omitted)
	}
	return err
}

func apiMap(s *session, filter string) error {
	graph, err := protocol.Ask(s.Engine, protocol.Map{Filter: filter})
	s.Graph(graph)
	return err
}

func candidates(s *session, name string) error {
	graph, err := protocol.Ask(s.Engine, protocol.Candidates{Query: name})
	s.Graph(graph)
	return err
}

func resolve(s *session, name string) error {
	resolution, err := protocol.Ask(s.Engine, protocol.Resolve{Query: name})
	for _, match := range resolution.Matches {
		s.Line("%s %s", match.Link(), strings.Join(resolution.Names, " "))
	}
	if resolution.Error != "" {
		s.Line("%s", naming.Miss(resolution))
	}
	losers(s, resolution.Losers)
	notes(s, resolution.Notes)
	return err
}

func losers(s *session, losers []protocol.Loser) {
	for _, loser := range losers {
		s.Line("  over %s, whose %s it is; reached by %s", loser.Link(), loser.Claim, loser.Reach)
	}
}

func notes(s *session, notes []string) {
	for _, note := range notes {
		s.Line("note: %s", note)
	}
}

func priority(s *session, _ string) error {
	priorities, err := protocol.Ask(s.Engine, protocol.Priority{})
	for _, contest := range priorities.Contests {
		s.Line("%s, the %s of %s%s", contest.Name, contest.Claim, naming.Qualified(contest.Winners), enginetest.If(contest.Warns, ", with a warning"))
		losers(s, contest.Losers)
	}
	for i, entry := range priorities.Resources {
		s.Line("%d. %s/%s: %s", i+1, protocol.GroupLabel(entry.Group), entry.Version, entry.Reason)
	}
	notes(s, priorities.Notes)
	return err
}

func preview(s *session, name string) error {
	files := protocol.Attached{Files: []protocol.File{protocol.FileOf(name, s.File(name))}}
	if _, err := protocol.Ask(s.Engine, protocol.Load{ID: name, Name: name, Attached: files}); err != nil {
		return err
	}
	impact, err := protocol.Ask(s.Engine, protocol.Preview{Source: name})
	for _, fate := range impact.Names {
		s.Line("%s (%s): %s %s", fate.Name, fate.Claim, fate.Fate, fate.Rival)
	}
	notes(s, append(impact.Refused, impact.Notes...))
	return err
}
