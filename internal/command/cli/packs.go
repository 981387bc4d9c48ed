package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kindscope/kindscope/internal/command/disk"
	"github.com/kindscope/kindscope/internal/command/packs"
	"github.com/kindscope/kindscope/internal/command/terminal"
	"github.com/kindscope/kindscope/internal/model/packlist"
)

// packRow is a pack as `packs` lists it.
type packRow struct {
	Name       string   `json:"name"`
	Title      string   `json:"title"`
	Version    string   `json:"version"`
	Repository string   `json:"repository"`
	Commit     string   `json:"commit"`
	Licence    string   `json:"licence"`
	Kinds      []string `json:"kinds"`
	Downloaded bool     `json:"downloaded"`
	// Damage says what is wrong with the downloaded files.
	Damage string `json:"damage,omitempty"`
}

func (s *session) packsCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "packs [FILTER]", Short: "List the projects whose CRDs can be downloaded",
		Long:    "A pack is one project's CRDs at one version. `packs add` downloads it, and --pack uses it.\nFILTER is part of a pack's name, or of a kind or group that it has.",
		Example: "  kindscope packs\n  kindscope packs add cert-manager\n  kindscope validate --pack cert-manager manifests/",
		Args:    needs(0, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			list, err := packlist.Read(s.cache)
			if err = cmp.Or(s.checkFormat(), err); err != nil {
				return err
			}
			filter := strings.ToLower(strings.Join(args, ""))
			rows := slices.DeleteFunc(s.packRows(list), func(row packRow) bool {
				return filter != "list" && !strings.Contains(strings.ToLower(fmt.Sprint(row.Name, row.Kinds, row.Title)), filter)
			})
			s.printPacks(rows)
			return foundIf(len(rows) == 0, nil)
		},
	}
	command.AddCommand(
		s.packsChange("add", "Download packs into the user's cache, checking each file's hash", "Downloaded", func(command *cobra.Command, pack *packlist.Pack) error {
			return packs.Download(command.Context(), cmp.Or(packs.Mirror(os.Getenv(packs.MirrorVariable)), packs.GitHub), pack)
		}),
		s.packsChange("remove", "Take packs out of the user's cache", "Removed", func(_ *cobra.Command, pack *packlist.Pack) error { return packs.Remove(pack) }),
	)
	return command
}

// packsChange makes a command that does one thing to each of some packs. One that fails doesn't stop the rest.
func (s *session) packsChange(verb, short, done string, change func(*cobra.Command, *packlist.Pack) error) *cobra.Command {
	var all bool
	command := &cobra.Command{
		Use: verb + " NAME... | --all", Short: short, Example: fmt.Sprintf("  kindscope packs %s cert-manager gateway-api\n  kindscope packs %[1]s --all", verb),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return s.packNames(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(command *cobra.Command, names []string) error {
			if all == (len(names) > 0) {
				return errors.New("usage: " + command.UseLine())
			}
			list, err := packlist.Read(s.cache)
			if err == nil && !all {
				list, err = packs.Find(list, names)
			}
			if err = cmp.Or(s.checkFormat(), err); err != nil {
				return err
			}
			var failed []string
			for _, pack := range list {
				if err := change(command, pack); err != nil {
					s.errs.Line("kindscope: %s: %s", pack.Name, disk.Plain(err).Error())
					failed = append(failed, pack.Name)
				} else if s.output == "text" {
					s.out.Line("%s %s: %s", done, pack.Label(), terminal.Count(len(pack.CRDs), "CRD"))
				}
				if err := errors.Join(s.out.Flush(), s.errs.Flush()); err != nil {
					return err
				}
			}
			if len(failed) > 0 {
				return fmt.Errorf("couldn't %s %s", verb, strings.Join(failed, ", "))
			}
			if s.output == "json" {
				s.out.JSON(s.packRows(list))
			}
			return nil
		},
	}
	command.Flags().BoolVar(&all, "all", false, verb+" every pack")
	return command
}

func (s *session) packNames() []string {
	// The list is built in.
	list, _ := packlist.Read(s.cache)
	return list.Names()
}

func (s *session) packRows(list packlist.List) []packRow {
	rows := make([]packRow, len(list))
	for i, p := range list {
		rows[i] = packRow{Name: p.Name, Title: p.Title, Version: p.Version, Repository: p.Repository, Commit: p.Commit, Licence: p.Licence, Downloaded: s.cache.Has(p)}
		if rows[i].Downloaded {
			if err := s.cache.Verify(p); err != nil {
				rows[i].Damage = err.Error()
			}
		}
		for _, crd := range p.CRDs {
			rows[i].Kinds = append(rows[i].Kinds, crd.Names.Kind+"."+crd.Group)
		}
	}
	return rows
}

func (s *session) printPacks(rows []packRow) {
	if s.output == "json" {
		s.out.JSON(rows)
		return
	}
	if len(rows) == 0 {
		s.errs.Line("No pack matches.")
		return
	}
	var cells [][]string
	for _, row := range rows {
		state := map[bool]string{true: "yes", false: "no"}[row.Downloaded]
		if row.Damage != "" {
			state = "damaged"
			s.errs.Notes([]string{row.Damage})
		}
		cells = append(cells, []string{row.Name, row.Version, strconv.Itoa(len(row.Kinds)), state, row.Repository, row.Licence})
	}
	s.out.Table("", []string{"NAME", "VERSION", "KINDS", "DOWNLOADED", "REPOSITORY", "LICENCE"},
		[]terminal.Style{terminal.Green, terminal.Blue, terminal.Plain, terminal.Plain, terminal.Dim, terminal.Dim}, cells)
}

// chosenPacks are those that --pack asks for.
func (s *session) chosenPacks() (packlist.List, error) {
	if len(s.packs) == 0 {
		return nil, nil
	}
	chosen, err := s.cache.Choose(s.packs)
	if err == nil && len(chosen) == 0 {
		s.errs.Notes([]string{"No pack is downloaded; `kindscope packs add --all` downloads them."})
	}
	return chosen, err
}

func (s *session) downloaded(name string) bool {
	_, err := s.cache.Choose([]string{name})
	return err == nil
}
