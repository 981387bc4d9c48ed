package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kindscope/kindscope/internal/command/packs"
	"github.com/kindscope/kindscope/internal/command/terminal"
	"github.com/kindscope/kindscope/internal/model/packlist"
)

// packRow is a project at one version, as `packs` lists it.
type packRow struct {
	Name       string   `json:"name"`
	Title      string   `json:"title"`
	Category   string   `json:"category"`
	Version    string   `json:"version"`
	Date       string   `json:"date"`
	Repository string   `json:"repository"`
	Commit     string   `json:"commit"`
	Licence    string   `json:"licence"`
	Kinds      []string `json:"kinds"`
	// Downloaded is set when any version is, and so `--pack NAME` works.
	Downloaded bool         `json:"downloaded"`
	Versions   []versionRow `json:"versions"`
	// Damage says what is wrong with the downloaded files.
	Damage string `json:"damage,omitempty"`
}

type versionRow struct {
	packlist.Stamp
	Downloaded bool `json:"downloaded"`
}

func (s *session) packsCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "packs [FILTER]", Short: "List the projects whose CRDs can be downloaded",
		Long: "A pack is one project's CRDs at one version. `packs add` downloads it, and --pack uses it.\n" +
			"FILTER is part of a project's name or category, or of a kind or group that it has. A project's full name also lists its versions.",
		Example: "  kindscope packs\n  kindscope packs gateway-api\n  kindscope packs add cert-manager\n  kindscope validate --pack cert-manager manifests/",
		Args:    needs(0, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			return s.listPacks(strings.ToLower(strings.Join(args, "")))
		},
	}
	command.AddCommand(s.packsAddCommand(), s.packsRemoveCommand())
	return command
}

func (s *session) listPacks(filter string) error {
	index, err := s.cache.List.Index()
	if err = cmp.Or(s.checkFormat(), err); err != nil {
		return err
	}
	rows := []packRow{}
	for _, entry := range index {
		row := s.packRow(entry.Newest(), entry)
		if filter != "list" && !strings.Contains(strings.ToLower(fmt.Sprint(row.Name, row.Kinds, row.Title, " ", row.Category)), filter) {
			continue
		}
		// Only the version that `--pack NAME` uses is read, unless the project is asked for by its name.
		for i, version := range s.cache.Downloaded(entry.Name) {
			if row.Damage != "" || i > 0 && filter != entry.Name {
				break
			}
			if pack, err := s.cache.List.Held(entry.Name + "@" + version); err == nil {
				if err := packs.Verify(pack); err != nil {
					row.Damage = err.Error()
				}
			}
		}
		rows = append(rows, row)
	}
	switch {
	case s.output == "json":
		s.out.JSON(rows)
	case len(rows) == 0:
		s.errs.Line("No pack matches.")
	default:
		s.printPacks(rows, filter)
	}
	return foundIf(len(rows) == 0, nil)
}

func (s *session) packRow(p *packlist.Pack, entry *packlist.Entry) packRow {
	downloaded := s.cache.Downloaded(p.Name)
	row := packRow{
		Name: p.Name, Title: p.Title, Category: p.Category, Version: p.Version, Date: p.Date,
		Repository: p.Repository, Commit: p.Commit, Licence: p.Licence, Downloaded: len(downloaded) > 0,
	}
	for _, crd := range p.CRDs {
		row.Kinds = append(row.Kinds, crd.Names.Kind+"."+crd.Group)
	}
	for _, stamp := range entry.Versions {
		row.Versions = append(row.Versions, versionRow{stamp, slices.Contains(downloaded, stamp.Version)})
	}
	return row
}

func (s *session) printPacks(rows []packRow, filter string) {
	var cells, versions [][]string
	for _, row := range rows {
		state := "no"
		switch downloaded := s.cache.Downloaded(row.Name); {
		case row.Damage != "":
			state = "damaged"
			s.errs.Notes([]string{row.Damage})
		case len(downloaded) == 1:
			state = downloaded[0]
		case len(downloaded) > 1:
			state = terminal.Count(len(downloaded), "version")
		}
		cells = append(cells, []string{row.Name, row.Version, strconv.Itoa(len(row.Versions)), strconv.Itoa(len(row.Kinds)), state, row.Category, row.Licence, row.Repository})
		for i := 0; row.Name == filter && i < len(row.Versions); i++ {
			version := row.Versions[i]
			versions = append(versions, []string{row.Name + "@" + version.Version, version.Date, fmt.Sprintf("%.12s", version.Commit), map[bool]string{true: "yes", false: "no"}[version.Downloaded]})
		}
	}
	s.out.Table("", []string{"NAME", "NEWEST", "VERSIONS", "KINDS", "DOWNLOADED", "CATEGORY", "LICENCE", "REPOSITORY"},
		[]terminal.Style{terminal.Green, terminal.Blue, terminal.Plain, terminal.Plain, terminal.Plain, terminal.Dim, terminal.Dim, terminal.Dim}, cells)
	if len(versions) > 0 {
		s.out.Line("")
		s.out.Table("", []string{"PACK", "DATE", "COMMIT", "DOWNLOADED"}, []terminal.Style{terminal.Green, terminal.Plain, terminal.Dim, terminal.Plain}, versions)
	}
}

func (s *session) packNames() (names []string) {
	// The list is built in.
	index, _ := s.cache.List.Index()
	for _, entry := range index {
		names = append(names, entry.Name)
	}
	return names
}

// completePacks offers names and, after an @, versions.
func (s *session) completePacks(_ *cobra.Command, _ []string, typed string) (choices []string, _ cobra.ShellCompDirective) {
	name, _, hasVersion := strings.Cut(typed, "@")
	wanted, err := s.cache.Find(name)
	if !hasVersion || err != nil {
		return s.packNames(), cobra.ShellCompDirectiveNoFileComp
	}
	for _, stamp := range wanted.Versions {
		choices = append(choices, name+"@"+stamp.Version)
	}
	return choices, cobra.ShellCompDirectiveNoFileComp
}

// chosenPacks has the refs of those that --pack asks for.
func (s *session) chosenPacks() (refs []string, _ error) {
	if len(s.packs) == 0 {
		return nil, nil
	}
	refs, err := s.packRefs(s.packs)
	if err == nil && len(refs) == 0 {
		s.errs.Notes([]string{noPackNote})
	}
	return refs, err
}

// packRefs gives the downloaded packs that some arguments of --pack name, each as NAME@VERSION.
func (s *session) packRefs(arguments []string) (refs []string, _ error) {
	chosen, err := s.cache.Choose(arguments)
	for _, pack := range chosen {
		refs = append(refs, pack.Ref())
	}
	return refs, err
}

const noPackNote = "No pack is downloaded; `kindscope packs add --all` downloads them."
