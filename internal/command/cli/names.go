package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kindscope/kindscope/internal/command/terminal"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

func (s *session) resolveCommand() *cobra.Command {
	return &cobra.Command{
		Use: "resolve NAME...", Short: "Say what `kubectl get NAME` means, and why",
		Example: "  kindscope resolve deploy events all\n  kindscope resolve cert --from cluster.json",
		Args:    needs(1, -1), ValidArgsFunction: s.completeKinds,
		RunE: s.opened(func(names []string) error {
			var answers []protocol.Resolution
			for _, name := range names {
				answer, err := protocol.Ask(s.explorer, protocol.Resolve{Query: name})
				if err != nil {
					return err
				}
				if answers = append(answers, answer); s.output == "text" {
					printResolution(s.out, answer, len(answers) > 1)
				}
			}
			if s.output == "json" {
				s.out.JSON(answers)
			}
			return foundIf(slices.ContainsFunc(answers, func(a protocol.Resolution) bool { return a.Error != "" }), nil)
		}),
	}
}

func printResolution(t *terminal.Terminal, answer protocol.Resolution, follows bool) {
	if follows {
		t.Line("")
	}
	t.Line("%s", t.Paint(terminal.Bold, "kubectl get "+answer.Query))
	var rows [][]string
	for _, match := range answer.Matches {
		rows = append(rows, []string{match.Qualified(), match.Version, match.Kind, match.URL(answer.InNamespace())})
	}
	if t.Table("  ", nil, []terminal.Style{terminal.Green, terminal.Blue, terminal.Magenta, terminal.Dim}, rows); answer.Error != "" {
		t.Line("  %s %s", t.Paint(terminal.Red, "error:"), answer.Error)
	}
	if len(answer.Suggestions) > 0 {
		t.Line("  Did you mean: %s", strings.Join(answer.Suggestions, ", "))
	}
	t.Line("")
	for i, step := range answer.Steps {
		t.Line("  %d. %s", i+1, t.Paint(terminal.Bold, step.Title))
		t.Prose("     ", step.Text)
		rows = nil
		for _, candidate := range step.Candidates {
			mark, rank := "", ""
			if candidate.Chosen {
				mark = "*"
			}
			if candidate.Rank > 0 {
				rank = "priority " + strconv.Itoa(candidate.Rank)
			}
			rows = append(rows, []string{mark, candidate.APIVersion(), candidate.Resource, rank})
		}
		if len(rows) > 1 && len(answer.Matches) < 2 {
			t.Table("     ", nil, []terminal.Style{terminal.Green, terminal.Plain, terminal.Plain, terminal.Dim}, rows)
		}
	}
	rows = nil
	for _, loser := range answer.Losers {
		rows = append(rows, []string{loser.Qualified(), loser.Version, loser.Claim, reachOf(loser)})
	}
	if len(rows) > 0 {
		t.Line("")
		t.Table("  ", []string{"LOSES", "VERSION", "NAME TYPE", "REACH IT WITH"}, []terminal.Style{terminal.Plain, terminal.Blue, terminal.Dim, terminal.Plain}, rows)
	}
	t.Notes(answer.Notes)
}

func reachOf(loser protocol.Loser) string {
	if loser.Reach == "" {
		return "(no name reaches it)"
	}
	return loser.Reach
}

func (s *session) resourcesCommand() *cobra.Command {
	var question protocol.Browse
	var asTable bool
	command := &cobra.Command{
		Use: "resources [FILTER...]", Short: "List groups, versions and kinds",
		Example: "  kindscope resources\n  kindscope resources --from cluster.json --scope cluster --verb watch\n  kindscope resources policy --sort-by kind",
		RunE: s.opened(func(words []string) error {
			if !slices.Contains([]string{"", "namespaced", "cluster"}, strings.ToLower(question.Scope)) {
				return errors.New("--scope takes namespaced or cluster")
			}
			if !slices.Contains([]string{"", "group", "version", "kind", "resource", "scope"}, question.SortBy) {
				return errors.New("--sort-by takes group, version, kind, resource or scope")
			}
			question.Filter = strings.Join(words, " ")
			print := printResourceTree
			if asTable || question.SortBy != "" {
				print = printResourceTable
			}
			listing, err := show(s, question, print)
			if err == nil && listing.Matched == 0 {
				s.errs.Line("No resource matches.")
			}
			return foundIf(listing.Matched == 0, err)
		}),
	}
	command.Flags().StringVar(&question.Scope, "scope", "", "list only the resources of this `scope`: namespaced or cluster")
	command.Flags().StringVar(&question.Verb, "verb", "", "list only the resources that allow this `verb`")
	command.Flags().BoolVar(&asTable, "table", false, "print a table rather than a tree")
	command.Flags().StringVar(&question.SortBy, "sort-by", "", "print a table sorted by a `column`: group, version, kind, resource or scope")
	return command
}

func printResourceTree(t *terminal.Terminal, listing protocol.Listing) {
	resources := listing.Resources
	for i := 0; i < len(resources); {
		first, preferred := resources[i], ""
		if i == 0 || resources[i-1].Group != first.Group {
			t.Line("%s", t.Paint(terminal.Bold, protocol.GroupLabel(first.Group)))
		}
		if first.Preferred {
			preferred = "(preferred)"
		}
		t.Line("  %s %s", t.Paint(terminal.Blue, first.Version), t.Paint(terminal.Dim, preferred))
		var rows [][]string
		for ; i < len(resources) && resources[i].APIVersion() == first.APIVersion(); i++ {
			r := resources[i]
			rows = append(rows, []string{r.Kind, r.Resource, r.Scope(), strings.Join(r.ShortNames, ",")})
		}
		t.Table("    ", nil, []terminal.Style{terminal.Magenta, terminal.Green, terminal.Dim, terminal.Plain}, rows)
	}
}

func printResourceTable(t *terminal.Terminal, listing protocol.Listing) {
	var rows [][]string
	for _, r := range listing.Resources {
		rows = append(rows, []string{r.Resource, strings.Join(r.ShortNames, ","), r.APIVersion(), r.Kind, r.Scope(), strings.Join(r.Categories, ",")})
	}
	t.Table("", []string{"RESOURCE", "SHORT", "APIVERSION", "KIND", "SCOPE", "CATEGORIES"}, []terminal.Style{terminal.Green, terminal.Plain, terminal.Blue, terminal.Magenta, terminal.Dim, terminal.Plain}, rows)
}

func (s *session) priorityCommand() *cobra.Command {
	var crd string
	command := &cobra.Command{
		Use: "priority", Short: "Show the resource and kind priority orders, and who wins each contested name",
		Example: "  kindscope priority --from cluster.json\n  kindscope priority --from cluster.json --crd new-operator/crds/",
		Args:    needs(0, 0),
		RunE: s.opened(func([]string) (err error) {
			if crd == "" {
				_, err = show(s, protocol.Priority{}, printPriorities)
			} else if err = s.load(crd); err == nil {
				impact, err := show(s, protocol.Preview{Source: crd}, printImpact)
				return foundIf(len(impact.Refused) > 0, err)
			}
			return err
		}),
	}
	command.Flags().StringVar(&crd, "crd", "", "show which names the CRDs at this `path` would take over or lose if you installed them")
	return command
}

func printPriorities(t *terminal.Terminal, answer protocol.Priorities) {
	var rows [][]string
	for i, entry := range answer.Resources {
		rows = append(rows, []string{strconv.Itoa(i + 1), protocol.GroupLabel(entry.Group) + "/" + entry.Version, entry.Reason, entry.Source})
	}
	t.Line("%s", t.Paint(terminal.Bold, "Resource priority and kind priority"))
	t.Prose("", "kubectl keeps one list for resources and one for kinds, and fills both in this order.")
	t.Table("  ", []string{"#", "PATTERN", "WHY", "FROM"}, []terminal.Style{terminal.Dim, terminal.Blue, terminal.Plain, terminal.Dim}, rows)
	rows = nil
	for _, contest := range answer.Contests {
		winner := contest.Winners[0].Qualified()
		if contest.Claim == "category" {
			winner = terminal.Count(len(contest.Winners), "resource")
		}
		name, winner := contest.Name, fmt.Sprintf("%s (%s)", winner, contest.Claim)
		for _, loser := range contest.Losers {
			rows = append(rows, []string{name, winner, fmt.Sprintf("%s (%s)", loser.Qualified(), loser.Claim)})
			name, winner = "", ""
		}
	}
	t.Line("")
	if t.Line("%s", t.Paint(terminal.Bold, terminal.Count(len(answer.Contests), "contested name"))); len(rows) > 0 {
		t.Table("  ", []string{"NAME", "WINS", "LOSES"}, []terminal.Style{terminal.Plain, terminal.Green, terminal.Plain}, rows)
	}
	t.Notes(answer.Notes)
}

func printImpact(t *terminal.Terminal, impact protocol.Impact) {
	var rows [][]string
	for _, name := range impact.Names {
		rows = append(rows, []string{name.CRD, name.Name, name.Claim, name.Fate, name.Rival})
	}
	for _, refusal := range impact.Refused {
		t.Line("%s %s", t.Paint(terminal.Red, "error:"), refusal)
	}
	if len(rows) == 0 {
		return
	}
	t.Table("", []string{"CRD", "NAME", "NAME TYPE", "RESULT", "CONFLICTS WITH"}, []terminal.Style{terminal.Dim, terminal.Plain, terminal.Dim, terminal.Yellow, terminal.Plain}, rows)
	t.Notes(impact.Notes)
}
