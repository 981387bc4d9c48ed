package cli

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kindscope/kindscope/internal/command/generated"
	"github.com/kindscope/kindscope/internal/command/terminal"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

func (s *session) explainCommand() *cobra.Command {
	var question protocol.Explain
	var starter bool
	command := &cobra.Command{
		Use: "explain KIND[.FIELD]", Short: "Show a kind's schema: types, defaults, constraints and rules",
		Example: "  kindscope explain deploy.spec.strategy\n  kindscope explain hpa --api-version autoscaling/v1 --recursive\n" +
			"  kindscope explain httproute.spec --from crds/\n  kindscope explain cronjob --starter > job.yaml",
		Args: needs(1, 1), ValidArgsFunction: s.completeKinds,
		RunE: s.opened(func(args []string) error {
			question.Name = args[0]
			if !starter {
				_, err := show(s, question, func(t *terminal.Terminal, e protocol.Explanation) { printExplanation(t, e, question.Recursive) })
				return err
			}
			explanation, err := protocol.Ask(s.explorer, question)
			if err == nil {
				_, err = show(s, protocol.Starter{GVK: explanation.GVK}, func(t *terminal.Terminal, text string) { t.Block("", terminal.Plain, text) })
			}
			return err
		}),
	}
	command.Flags().BoolVar(&question.Recursive, "recursive", false, "list all nested fields, without descriptions")
	command.Flags().StringVar(&question.APIVersion, "api-version", "", "the `group/version` to explain, instead of the preferred one")
	command.Flags().BoolVar(&starter, "starter", false, "print a starter manifest of the kind")
	return command
}

func printExplanation(t *terminal.Terminal, e protocol.Explanation, recursive bool) {
	t.Table("", nil, []terminal.Style{terminal.Dim, terminal.Plain}, [][]string{{"KIND", e.Kind}, {"VERSION", e.APIVersion()}, {"SCHEMA", e.Origin}})
	t.Line("")
	e.Field.Name = cmp.Or(e.Field.Path, e.Field.Name)
	printFieldHead(t, "", e.Field)
	printFieldBody(t, "    ", e.Field)
	if len(e.Field.Fields) > 0 {
		t.Line("")
		t.Line("%s", t.Paint(terminal.Dim, "FIELDS"))
	}
	if recursive {
		printFieldTree(t, "  ", e.Field.Fields)
		return
	}
	for _, field := range e.Field.Fields {
		printFieldHead(t, "  ", field)
		printFieldBody(t, "      ", field)
		t.Line("")
	}
}

func printFieldHead(t *terminal.Terminal, indent string, field protocol.Field) {
	var marks []string
	for _, mark := range []struct {
		applies bool
		text    string
	}{
		{field.Required, "required"}, {field.Deprecated, "deprecated"}, {field.Recursive, "recursive"},
		{field.Default != "", "default " + field.Default}, {field.Since != "", "since " + field.Since},
	} {
		if mark.applies {
			marks = append(marks, mark.text)
		}
	}
	t.Line("%s%s %s %s", indent, t.Paint(terminal.Bold, field.Name), t.Paint(terminal.Blue, "<"+field.Type+">"), t.Paint(terminal.Yellow, strings.Join(marks, ", ")))
}

func printFieldBody(t *terminal.Terminal, indent string, field protocol.Field) {
	t.Prose(indent, field.Description)
	if len(field.Enum) > 0 {
		t.Prose(indent, "enum: "+strings.Join(field.Enum, ", "))
	}
	for _, constraint := range field.Constraints {
		t.Line("%s%s %s", indent, t.Paint(terminal.Dim, constraint.Name+":"), constraint.Value)
	}
	for _, change := range field.Changes {
		t.Prose(indent, change)
	}
	for _, rule := range field.Rules {
		t.Line("%s%s %s", indent, t.Paint(terminal.Dim, "rule:"), strings.Join(strings.Fields(rule.Rule), " "))
		t.Prose(indent+"      ", rule.Message)
	}
}

func printFieldTree(t *terminal.Terminal, indent string, fields []protocol.Field) {
	for _, field := range fields {
		if printFieldHead(t, indent, field); len(field.Enum) > 0 {
			t.Line("%s  %s %s", indent, t.Paint(terminal.Dim, "enum:"), strings.Join(field.Enum, ", "))
		}
		printFieldTree(t, indent+"  ", field.Fields)
	}
}

func (s *session) searchCommand() *cobra.Command {
	var question protocol.Search
	command := &cobra.Command{
		Use: "search WORD...", Short: "Search projects, kinds, short names, fields and descriptions",
		Example: "  kindscope search tolerations\n  kindscope search cronjob image\n  kindscope search 'grace period' --limit 0",
		Args:    needs(1, -1),
		RunE: s.opened(func(words []string) error {
			question.Query = strings.Join(words, " ")
			hits, err := show(s, question, printHits)
			return foundIf(hits.Total == 0, err)
		}),
	}
	command.Flags().IntVar(&question.Limit, "limit", 50, "the maximum number of results to show, or 0 for all")
	return command
}

func printHits(t *terminal.Terminal, hits protocol.Hits) {
	var rows [][]string
	for _, hit := range hits.Hits {
		why := hit.Type
		if hit.Matched != "field" {
			why = cmp.Or(hit.Excerpt, hit.Matched)
		}
		rows = append(rows, []string{cmp.Or(strings.TrimSuffix(hit.Kind+"."+hit.Path, "."), hit.Pack), cmp.Or(hit.APIVersion(), hit.Matched), why})
	}
	if t.Table("", nil, []terminal.Style{terminal.Plain, terminal.Blue, terminal.Dim}, rows); hits.Total == 0 {
		t.Line("Nothing matches.")
	} else if len(rows) < hits.Total {
		t.Line("%d of %d; --limit 0 shows all.", len(rows), hits.Total)
	}
}

func (s *session) exportCommand() *cobra.Command {
	return &cobra.Command{
		Use: "export DIR", Short: "Write the catalog as JSON Schemas for editors and kubeconform",
		Long: "Writes DIR/GROUP/KIND_VERSION.json and DIR/KIND-GROUPPREFIX-VERSION.json for each kind,\nand DIR/all.json, which picks among them by apiVersion and kind.",
		Example: "  kindscope export schemas --from cluster.json\n" +
			"  kubeconform -strict -schema-location 'schemas/{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json' web.yaml\n" +
			"  # yaml-language-server: $schema=schemas/all.json",
		Args: needs(1, 1),
		RunE: s.opened(func(args []string) error {
			files := map[string][]byte{}
			exported, err := protocol.Ask(s.explorer, protocol.Export{Write: func(name string, data []byte) { files[name] = data }})
			if err != nil {
				return err
			}
			output := generated.Output{
				Command: "export", Recognise: generated.Schemas, Names: slices.Sorted(maps.Keys(files)), Content: func(name string) ([]byte, error) { return files[name], nil },
			}
			if err := output.Write(args[0]); err != nil {
				return err
			}
			printAnswer(s, exported, func(t *terminal.Terminal, exported protocol.Exported) {
				t.Line("Wrote the schemas of %s to %s.", terminal.Count(exported.Kinds, "kind"), args[0])
				if len(exported.Skipped) > 0 {
					t.Prose("", "Left out because they have no schema: "+strings.Join(exported.Skipped, ", ")+".")
				}
			})
			return nil
		}),
	}
}
