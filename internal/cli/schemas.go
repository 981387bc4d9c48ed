package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kindscope/kindscope/internal/protocol"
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
				_, err := show(s, question, func(e protocol.Explanation) { s.out.explanation(e, question.Recursive) })
				return err
			}
			explanation, err := protocol.Ask(s.explorer, question)
			if err == nil {
				_, err = show(s, protocol.Starter{GVK: explanation.GVK}, func(text string) { s.out.block("", plain, text) })
			}
			return err
		}),
	}
	command.Flags().BoolVar(&question.Recursive, "recursive", false, "list every field below, without descriptions")
	command.Flags().StringVar(&question.APIVersion, "api-version", "", "the `group/version` to explain, in place of the preferred one")
	command.Flags().BoolVar(&starter, "starter", false, "print a manifest to begin from")
	return command
}

func (t *terminal) explanation(e protocol.Explanation, recursive bool) {
	t.table("", nil, []style{dim, plain}, [][]string{{"KIND", e.Kind}, {"VERSION", e.APIVersion()}, {"SCHEMA", e.Origin}})
	t.line("")
	e.Field.Name = cmp.Or(e.Field.Path, e.Field.Name)
	t.fieldHead("", e.Field)
	t.fieldBody("    ", e.Field)
	if len(e.Field.Fields) > 0 {
		t.line("")
		t.line("%s", t.paint(dim, "FIELDS"))
	}
	if recursive {
		t.fieldTree("  ", e.Field.Fields)
		return
	}
	for _, field := range e.Field.Fields {
		t.fieldHead("  ", field)
		t.fieldBody("      ", field)
		t.line("")
	}
}

func (t *terminal) fieldHead(indent string, field protocol.Field) {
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
	t.line("%s%s %s %s", indent, t.paint(bold, field.Name), t.paint(blue, "<"+field.Type+">"), t.paint(yellow, strings.Join(marks, ", ")))
}

func (t *terminal) fieldBody(indent string, field protocol.Field) {
	t.prose(indent, field.Description)
	if len(field.Enum) > 0 {
		t.prose(indent, "enum: "+strings.Join(field.Enum, ", "))
	}
	for _, constraint := range field.Constraints {
		t.line("%s%s %s", indent, t.paint(dim, constraint.Name+":"), constraint.Value)
	}
	for _, rule := range field.Rules {
		t.line("%s%s %s", indent, t.paint(dim, "rule:"), strings.Join(strings.Fields(rule.Rule), " "))
		t.prose(indent+"      ", rule.Message)
	}
}

func (t *terminal) fieldTree(indent string, fields []protocol.Field) {
	for _, field := range fields {
		if t.fieldHead(indent, field); len(field.Enum) > 0 {
			t.line("%s  %s %s", indent, t.paint(dim, "enum:"), strings.Join(field.Enum, ", "))
		}
		t.fieldTree(indent+"  ", field.Fields)
	}
}

func (s *session) searchCommand() *cobra.Command {
	var question protocol.Search
	command := &cobra.Command{
		Use: "search WORD...", Short: "Search kinds, short names, fields and descriptions",
		Example: "  kindscope search tolerations\n  kindscope search cronjob image\n  kindscope search 'grace period' --limit 0",
		Args:    needs(1, -1),
		RunE: s.opened(func(words []string) error {
			question.Query = strings.Join(words, " ")
			hits, err := show(s, question, s.out.hits)
			return foundIf(hits.Total == 0, err)
		}),
	}
	command.Flags().IntVar(&question.Limit, "limit", 50, "the most results to show, or 0 for all")
	return command
}

func (t *terminal) hits(hits protocol.Hits) {
	var rows [][]string
	for _, hit := range hits.Hits {
		why := hit.Type
		if hit.Matched != "field" {
			why = cmp.Or(hit.Excerpt, hit.Matched)
		}
		rows = append(rows, []string{strings.TrimSuffix(hit.Kind+"."+hit.Path, "."), hit.APIVersion(), why})
	}
	if t.table("", nil, []style{plain, blue, dim}, rows); hits.Total == 0 {
		t.line("Nothing matches.")
	} else if len(rows) < hits.Total {
		t.line("%d of %d; --limit 0 shows all.", len(rows), hits.Total)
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
			write := func(name string, data []byte) error {
				path := filepath.Join(args[0], filepath.FromSlash(name))
				if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
					return plainly(err)
				}
				return plainly(os.WriteFile(path, data, 0o644))
			}
			_, err := show(s, protocol.Export{Write: write}, func(exported protocol.Exported) {
				if s.out.line("Wrote the schemas of %s to %s.", count(exported.Kinds, "kind"), args[0]); len(exported.Skipped) > 0 {
					s.out.prose("", "Left out, for want of a schema: "+strings.Join(exported.Skipped, ", ")+".")
				}
			})
			return err
		}),
	}
}
