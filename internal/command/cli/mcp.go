package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/kindscope/kindscope/internal/command/config"
	"github.com/kindscope/kindscope/internal/command/disk"
	"github.com/kindscope/kindscope/internal/command/mcp"
	"github.com/kindscope/kindscope/internal/command/worker"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

func (s *session) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use: "mcp [FOLDER]", Short: "Serve read-only tools to a coding assistant, over the Model Context Protocol",
		Long: "An MCP client starts this command, and talks to it on standard input and output. Its tools validate manifests, explain and search\n" +
			"schemas, resolve names, compare versions and give starter manifests. They read only FOLDER, which defaults to the working folder.",
		Example: "  kindscope mcp\n  kindscope mcp --release 1.34 --pack cert-manager ~/src/shop",
		Args:    needs(0, 1),
		// Each call reads .kindscope.yaml for itself, and only from within the folder.
		PersistentPreRun: func(*cobra.Command, []string) {},
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) > 0 {
				if err := os.Chdir(args[0]); err != nil {
					return disk.Plain(err)
				}
			}
			tools, err := s.newMCPTools(command.Flags())
			if err != nil {
				return err
			}
			return mcp.Serve(s.context, s.version, tools, command.InOrStdin(), command.OutOrStdout())
		},
	}
}

// mcpTools answers each call by running a command in a new session, so that no call leaves anything behind.
type mcpTools struct {
	version string
	// flags are those that the server was started with, and outside the paths of --from that lead out of its folder.
	flags, outside []string
}

// newMCPTools checks the server's flags, so that a mistake in them is reported at once and to the user.
func (s *session) newMCPTools(flags *pflag.FlagSet) (*mcpTools, error) {
	tools := &mcpTools{version: s.version}
	flags.Visit(func(flag *pflag.Flag) {
		values := []string{flag.Value.String()}
		if list, isList := flag.Value.(pflag.SliceValue); isList {
			values = list.GetSlice()
		}
		for _, value := range values {
			tools.flags = append(tools.flags, "--"+flag.Name+"="+value)
		}
	})
	folder, err := disk.NewInWorkingFolder(nil, nil)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	for _, path := range append(slices.Clip(s.from), flags.Lookup("config").Value.String()) {
		if path == "" {
			continue
		}
		if info, err := os.Stat(path); path == "-" || err == nil && !info.IsDir() && !info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s must be a file or a folder, since every call reads it again", path)
		} else if err != nil {
			return nil, disk.Plain(err)
		}
		if _, err := folder.Stat(path); err != nil && slices.Contains(s.from, path) {
			tools.outside = append(tools.outside, path)
		}
	}
	// A pack can be downloaded while the server runs, so a missing one is for the calls to report.
	s.packs = nil
	return tools, cmp.Or(s.open(), s.errs.Flush())
}

// mcpCall is the session of one call.
type mcpCall struct {
	*session
	tools   *mcpTools
	root    *cobra.Command
	workers *worker.Pool
	// notes has what a command would print on standard error.
	notes *strings.Builder
}

// start takes the text that the path "-" stands for. The call must then be run.
func (m *mcpTools) start(ctx context.Context, manifest string) (*mcpCall, error) {
	folder, err := disk.NewInWorkingFolder(strings.NewReader(manifest), m.outside)
	if err != nil {
		return nil, err
	}
	folder.StdinName = "manifest"
	c := &mcpCall{tools: m, workers: &worker.Pool{}, notes: &strings.Builder{}}
	c.session = newSession(ctx, m.version, c.workers, folder, c.notes, c.notes)
	c.root = c.rootCommand(m.version)
	c.root.SetOut(c.notes)
	c.root.SetErr(c.notes)
	return c, nil
}

// run runs a command with the server's flags and a call's release. The flags of .kindscope.yaml are those nearest to a path.
func (c *mcpCall) run(name, release, path string, args ...string) error {
	defer c.workers.Close()
	defer c.disk.Close()
	c.root.PersistentPreRunE = func(command *cobra.Command, _ []string) error {
		flags := command.Flags()
		if ignored, _ := flags.GetBool("no-config"); ignored {
			return nil
		} else if typed, _ := flags.GetString("config"); typed != "" {
			return config.ApplyTrusted(typed, command)
		}
		return config.ApplyNearest(c.disk, path, command)
	}
	flags := append(slices.Clip(c.tools.flags), "--output=text")
	if release != "" {
		flags = append(flags, "--release="+release)
	}
	c.root.SetArgs(slices.Concat([]string{name}, flags, args))
	err := c.root.ExecuteContext(c.context)
	if errors.Is(err, errFound) {
		err = nil
	}
	return cmp.Or(c.cache.Damage(), err, c.errs.Flush())
}

// askAs runs a function instead of a command's body, once that command's release and sources are in use.
func (m *mcpTools) askAs(ctx context.Context, name, release string, answer func(*mcpCall) (mcp.Answer, error)) (found mcp.Answer, _ error) {
	c, err := m.start(ctx, "")
	if err != nil {
		return found, err
	}
	c.replace(&cobra.Command{Use: name, RunE: c.opened(func([]string) (err error) {
		found, err = answer(c)
		return err
	})})
	err = c.run(name, release, ".")
	return c.withNotes(found), err
}

// replace puts a command in the place of the one with its name.
func (c *mcpCall) replace(command *cobra.Command) {
	// Every caller names a command that exists.
	usual, _, _ := c.root.Find([]string{command.Name()})
	c.root.RemoveCommand(usual)
	c.root.AddCommand(command)
}

func (c *mcpCall) withNotes(answer mcp.Answer) mcp.Answer {
	answer.Summary = c.notes.String() + answer.Summary
	return answer
}

// useDownloadedPacks does what `--pack all` does, unless the user has said what the cluster has by naming a pack or a dump.
func (c *mcpCall) useDownloadedPacks() error {
	overview, err := protocol.Ask(c.explorer, protocol.Describe{})
	if err != nil || overview.FromDump || len(c.packs) > 0 {
		return err
	}
	downloaded, err := c.packRefs([]string{protocol.AllPacks})
	if err != nil {
		return err
	}
	_, err = protocol.Ask(c.explorer, protocol.Use{Release: c.release, Gates: c.gates, Sources: c.from, Packs: downloaded})
	return err
}
