package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kindscope/kindscope/internal/command/accessreport"
	"github.com/kindscope/kindscope/internal/command/terminal"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

const accessSources = "Roles and bindings come from Kubernetes' defaults, from --live, and from each PATH. Those under PATH are applied over the others.\n" +
	"Only RBAC is consulted, and not a cluster's other authorizers, such as Node or a webhook."

// accessFlags say what is asked, and where the roles and bindings are.
type accessFlags struct {
	repositoryFlags
	live                        []string
	namespace, defaultNamespace string
	allNamespaces               bool
	subresource                 string
}

func (f *accessFlags) register(command *cobra.Command) {
	flags := command.Flags()
	f.repositoryFlags.register(command)
	flags.StringArrayVar(&f.live, "live", nil, "`path` of the roles and bindings that are in the cluster; repeatable")
	flags.StringVarP(&f.namespace, "namespace", "n", "", "`name` of the request's namespace (default: that of --default-namespace)")
	flags.BoolVarP(&f.allNamespaces, "all-namespaces", "A", false, "ask about a request across all namespaces, which only a ClusterRoleBinding allows")
	flags.StringVar(&f.subresource, "subresource", "", "`name` of a subresource, such as log or scale")
	flags.StringVar(&f.defaultNamespace, "default-namespace", "", "`name` of the namespace for objects that don't set one, as in a kubeconfig's context (default: default)")
}

func (f *accessFlags) requestNamespace() string {
	if f.allNamespaces {
		return ""
	}
	return cmp.Or(f.namespace, f.defaultNamespace, "default")
}

// typed parses VERB and TYPE, and returns the paths after them.
func (f *accessFlags) typed(args []string) (_ *protocol.Typed, paths []string, _ error) {
	switch {
	case len(args) < 2:
		return nil, nil, errors.New("give a verb and then TYPE, TYPE/NAME or /URL, as in `get pods`")
	case strings.HasPrefix(args[1], "/") && f.subresource != "":
		return nil, nil, errors.New("--subresource can't be used with a URL")
	}
	return &protocol.Typed{Verb: args[0], Target: args[1], Subresource: f.subresource, Namespace: f.requestNamespace()}, args[2:], nil
}

func (s *session) accessInput(f accessFlags, paths []string) (input *protocol.AccessInput, err error) {
	input = &protocol.AccessInput{Live: &protocol.Live{Applies: true, ApplyOptions: protocol.ApplyOptions{Namespace: f.defaultNamespace}}}
	if input.Placeholders, err = f.readVariables(); err != nil {
		return nil, err
	}
	if input.Silence, err = f.codes(); err != nil {
		return nil, err
	}
	if f.builds.Namespace = f.defaultNamespace; len(f.live) > 0 {
		if input.Live.Opened, err = s.openPaths(f.live, f.repositoryFlags); err != nil {
			return nil, err
		}
	}
	if len(paths) > 0 {
		input.Opened, err = s.openPaths(paths, f.repositoryFlags)
	}
	return input, err
}

func (s *session) completeAccess(command *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	switch len(args) {
	case 0:
		return protocol.ResourceVerbs, cobra.ShellCompDirectiveNoFileComp
	case 1:
		return s.completeKinds(command, args, typed)
	}
	return nil, cobra.ShellCompDirectiveDefault
}

// printAccess prints an answer, and then its warnings and notes on standard error.
func printAccess[A any](s *session, answer A, basis protocol.AccessBasis, text func(*terminal.Terminal, A)) error {
	s.progress.Stop()
	printAnswer(s, answer, text)
	if err := s.out.Flush(); err != nil || s.output == "json" {
		return err
	}
	accessreport.Basis(s.errs, basis)
	return nil
}

type canIFlags struct {
	accessFlags
	user                   protocol.User
	list, quiet, noHeaders bool
}

func (s *session) canICommand() *cobra.Command {
	var f canIFlags
	command := &cobra.Command{
		Use: "can-i VERB (TYPE[/NAME] | /URL) [PATH...] --as USER", Short: "Say whether RBAC allows a user to make a request, and why",
		Long: "Answers as `kubectl auth can-i` does, with Kubernetes' own authorizer. The exit status is 0 for yes and 1 for no.\n" + accessSources,
		Example: "  kindscope can-i list secrets -n shop --as intern --live rbac.yaml\n" +
			"  kindscope can-i create pods --subresource exec --as system:serviceaccount:ci:deployer --render overlays/prod\n" +
			"  kindscope can-i --list -n shop --as intern --as-group ops manifests/",
		ValidArgsFunction: s.completeAccess,
		RunE: s.opened(func(args []string) error {
			if err := f.check(); err != nil {
				return err
			} else if f.list {
				return s.listRules(f, args)
			}
			return s.canI(f, args)
		}),
	}
	f.register(command)
	flags := command.Flags()
	flags.StringVar(&f.user.Name, "as", "", "`name` of the user, or system:serviceaccount:NAMESPACE:NAME")
	flags.StringArrayVar(&f.user.Groups, "as-group", nil, "`name` of a group that the user is in; repeatable")
	flags.BoolVar(&f.list, "list", false, "list everything that the user may do in the namespace; takes no VERB or TYPE")
	flags.BoolVar(&f.noHeaders, "no-headers", false, "leave out the headings of --list")
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "give the answer only as the exit status")
	return command
}

func (f canIFlags) check() error {
	switch {
	case f.user.Name == "" && len(f.user.Groups) > 0:
		return errors.New("--as-group needs --as, as in kubectl; to ask about a member of the group, use any user name")
	case f.user.Name == "":
		return errors.New("--as is required, because Kindscope doesn't ask a cluster who you are; `kindscope who-can` lists everyone who may make a request")
	case f.list && (f.quiet || f.allNamespaces || f.subresource != ""):
		return errors.New("--list can't be used with --quiet, --all-namespaces or --subresource")
	case f.noHeaders && !f.list:
		return errors.New("--no-headers needs --list")
	}
	return nil
}

func (s *session) canI(f canIFlags, args []string) error {
	typed, paths, err := f.typed(args)
	if err != nil {
		return err
	}
	input, err := s.accessInput(f.accessFlags, paths)
	if err != nil {
		return err
	}
	decision, err := ask(s, protocol.CanI{Input: input, User: f.user, Typed: typed})
	switch {
	case err != nil:
	case f.quiet && s.output != "json":
		accessreport.Basis(s.errs, protocol.AccessBasis{Warnings: decision.Warnings})
	default:
		err = printAccess(s, decision, decision.AccessBasis, accessreport.Decision)
	}
	return foundIf(!decision.Allowed, err)
}

func (s *session) listRules(f canIFlags, paths []string) error {
	input, err := s.accessInput(f.accessFlags, paths)
	if err != nil {
		return fmt.Errorf("%w; with --list, each argument is a PATH", err)
	}
	list, err := ask(s, protocol.ListRules{Input: input, User: f.user, Namespace: f.requestNamespace()})
	if err != nil {
		return err
	}
	return printAccess(s, list, list.AccessBasis, func(t *terminal.Terminal, list protocol.RuleList) { accessreport.Rules(t, list, !f.noHeaders) })
}

func (s *session) whoCanCommand() *cobra.Command {
	var f accessFlags
	var anyNamespace bool
	command := &cobra.Command{
		Use: "who-can VERB (TYPE[/NAME] | /URL) [PATH...]", Short: "List the subjects that may make a request, each with its binding and role",
		Long:              "Reads its arguments as `kindscope can-i` does.\n" + accessSources,
		Example:           "  kindscope who-can get secrets -n shop --live rbac.yaml\n  kindscope who-can create pods --subresource exec --any-namespace manifests/",
		ValidArgsFunction: s.completeAccess,
		RunE: s.opened(func(args []string) error {
			f.allNamespaces = f.allNamespaces || anyNamespace
			typed, paths, err := f.typed(args)
			if err != nil {
				return err
			}
			input, err := s.accessInput(f, paths)
			if err != nil {
				return err
			}
			holders, err := ask(s, protocol.WhoCan{Input: input, Typed: typed, AnyNamespace: anyNamespace})
			if err != nil {
				return err
			}
			return printAccess(s, holders, holders.AccessBasis, accessreport.Holders)
		}),
	}
	f.register(command)
	command.Flags().BoolVar(&anyNamespace, "any-namespace", false, "list everyone who may make the request in at least one namespace")
	return command
}
