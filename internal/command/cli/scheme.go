package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kindscope/kindscope/internal/command/report"
	"github.com/kindscope/kindscope/internal/command/terminal"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

func (s *session) schemeCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "scheme [FILTER... | GROUP/VERSION/KIND]", Short: "Explore the real runtime.Scheme: Go types, versions, defaults and codecs",
		Example: "  kindscope scheme\n  kindscope scheme WatchEvent\n  kindscope scheme core/v1/Pod\n  kindscope scheme roles hpa.yaml\n  kindscope scheme encode web.yaml",
		Args:    cobra.ArbitraryArgs,
		RunE: s.opened(func(words []string) error {
			filter := strings.Join(words, " ")
			if gvk, isKind := protocol.ParseLink(filter); isKind && !strings.Contains(gvk.Kind, ".") {
				_, err := show(s, protocol.Registered{GVK: gvk}, printRegistration)
				return err
			}
			registry, err := show(s, protocol.Scheme{Filter: filter}, func(t *terminal.Terminal, registry protocol.Registry) { printRegistry(t, registry, filter != "") })
			return foundIf(registry.Matched == 0, err)
		}),
	}
	command.AddCommand(
		s.toolCommand("roles", "Find an object's Go type, create one, apply defaults and convert it", "hpa.yaml"),
		s.toolCommand("encode", "Encode an object as JSON, YAML and protobuf", "web.yaml"),
		s.toolCommand("decode", "Decode protobuf: raw, in hex or base64, or as xxd or etcdctl prints it", "object.hex"),
	)
	return command
}

func (s *session) toolCommand(tool, short, example string) *cobra.Command {
	return &cobra.Command{
		Use: tool + " FILE", Short: short, Example: "  kindscope scheme " + tool + " " + example, Args: needs(1, 1),
		RunE: s.opened(func(args []string) error {
			files, err := s.disk.Source(args[0])
			if err == nil && len(files) != 1 {
				err = errors.New(args[0] + " must be one file")
			}
			if err != nil {
				return err
			}
			input, err := files[0].Read()
			if err != nil {
				return err
			}
			steps, err := show(s, protocol.Run{Tool: tool, Input: string(input)}, report.Steps)
			return foundIf(slices.ContainsFunc(steps, func(step protocol.Step) bool { return step.Failure != "" }), err)
		}),
	}
}

func printRegistry(t *terminal.Terminal, registry protocol.Registry, filtered bool) {
	var rows [][]string
	if !filtered {
		for _, group := range registry.Groups {
			rows = append(rows, []string{protocol.GroupLabel(group.Group), strings.Join(group.Versions, ", ")})
		}
		t.Table("", []string{"GROUP", "VERSIONS BY PRIORITY"}, []terminal.Style{terminal.Plain, terminal.Blue}, rows)
		t.Line("")
		t.Line("%d GVKs are registered. Name a group, kind or Go type to list them.", registry.Matched)
		return
	}
	for _, kind := range registry.Kinds {
		if kind.HasDefaults {
			kind.Role += ", has defaults"
		}
		rows = append(rows, []string{kind.Link(), kind.GoType, kind.Role})
	}
	t.Table("", []string{"GVK", "GO TYPE", "ROLE"}, []terminal.Style{terminal.Plain, terminal.Blue, terminal.Dim}, rows)
}

func printRegistration(t *terminal.Terminal, detail protocol.RegistrationDetail) {
	rows := [][]string{{"Go type", detail.GoType}, {"role", detail.Role}, {"has defaults", map[bool]string{true: "yes", false: "no"}[detail.HasDefaults]}}
	list := func(label string, values ...string) {
		for _, value := range values {
			if value != "" {
				rows, label = append(rows, []string{label, value}), ""
			}
		}
	}
	links := func(kinds []protocol.GVK) (all []string) {
		for _, kind := range kinds {
			all = append(all, kind.Link())
		}
		return all
	}
	list("internal type", detail.Internal)
	list("GVKs of the type", links(detail.SameType)...)
	list("converts to", links(detail.Convertible)...)
	list("field selectors", detail.FieldSelectors...)
	t.Line("%s", t.Paint(terminal.Bold, detail.String()))
	t.Table("  ", nil, []terminal.Style{terminal.Dim, terminal.Plain}, rows)
}
