package folder

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/filetree"
	"github.com/kindscope/kindscope/internal/model/flagfile"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/live"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
)

// Flags are those of `kindscope validate` that the folder's .kindscope.yaml sets.
type Flags struct {
	Release, Gates, Cluster flagfile.Value
	// From and Live are paths of the folder's file system.
	Packs, From, Live []flagfile.Value
	protocol.ApplyOptions
	protocol.Leniency
	References, Conventions bool

	exclude []string
	builds  protocol.Builds
}

// Over returns the command's settings with these flags applied.
func (f *Flags) Over(settings verdict.Settings) verdict.Settings {
	settings.ExcuseKindsOfPacks, settings.TriesOtherVersions = false, true
	settings.References, settings.Conventions = f.References, f.Conventions
	settings.IgnoreMissingSchemas, settings.Silence, settings.Placeholders = f.IgnoreMissingSchemas, f.Silence, f.Placeholders
	return settings
}

func defaultFlags() *Flags { return &Flags{builds: protocol.Builds{Timeout: protocol.BuildTimeout}} }

// flagReader reads flags, and keeps the first error.
type flagReader struct {
	flagfile.Flags
	tree *filetree.Tree
	// top is the folder of the file.
	top string
	err error
}

// readFlags reads the folder's .kindscope.yaml. If there is none, it returns the default flags.
func readFlags(tree *filetree.Tree, top string) (*Flags, error) {
	flags := defaultFlags()
	entry, err := tree.Stat(path.Join(top, flagfile.Name))
	if errors.Is(err, fs.ErrNotExist) {
		return flags, nil
	}
	r := flagReader{tree: tree, top: top}
	data, err := tree.Read(entry, flagfile.MaxBytes)
	if err == nil {
		r.Flags, err = flagfile.Read(data, "kindscope validate")
	}
	if err != nil {
		return nil, err
	}
	flags.Release, flags.Gates, flags.Cluster = r.last("release"), r.last("feature-gates"), r.last("cluster")
	flags.Packs, flags.From, flags.Live = r.list("pack"), r.paths("from"), r.paths("live")
	flags.IgnoreMissingSchemas, flags.References, flags.Conventions = r.groups("ignore-missing-schemas"), r.isSet("references"), r.isSet("conventions")
	flags.Silence, flags.Placeholders, flags.ApplyOptions = r.codes(), r.placeholders(), r.applyOptions()
	flags.builds.Placeholders = flags.Placeholders
	flags.exclude, flags.builds.ReleaseName, flags.builds.Namespace = flagfile.Texts(r.list("exclude")), r.last("release-name").Text, flags.Namespace
	for _, values := range r.paths("values") {
		flags.builds.Values = append(flags.builds.Values, protocol.Path{Path: values.Text})
	}
	if timeout := r.last("build-timeout"); r.Has("build-timeout") {
		flags.builds.Timeout, err = time.ParseDuration(timeout.Text)
		r.failIf(err != nil || flags.builds.Timeout < 0, timeout, "`build-timeout` takes a duration such as 30s, not `%s`", timeout.Text)
	}
	return flags, r.err
}

func (r *flagReader) failIf(isWrong bool, at flagfile.Value, format string, arguments ...any) {
	if isWrong {
		r.err = cmp.Or(r.err, at.Errorf(format, arguments...))
	}
}

func (r *flagReader) last(flag string) flagfile.Value {
	if !r.Has(flag) {
		return flagfile.Value{}
	}
	value, err := r.Last(flag)
	r.err = cmp.Or(r.err, err)
	return value
}

func (r *flagReader) list(flag string) []flagfile.Value {
	values, err := r.List(flag)
	r.err = cmp.Or(r.err, err)
	return values
}

func (r *flagReader) isSet(flag string) bool {
	value := r.last(flag)
	isSet, err := strconv.ParseBool(value.Text)
	r.failIf(r.Has(flag) && err != nil, value, "`%s` takes true or false, not `%s`", flag, value.Text)
	return isSet
}

func (r *flagReader) groups(flag string) (groups protocol.Groups) {
	for _, value := range r.list(flag) {
		r.failIf(groups.Add(value.Text) != nil, value, "`%s` takes a boolean or a list of API groups, not `%s`", flag, value.Text)
	}
	return groups
}

func (r *flagReader) paths(flag string) []flagfile.Value {
	values := r.list(flag)
	for i, value := range values {
		values[i].Text = path.Join(r.top, value.Text)
		_, err := r.tree.Stat(values[i].Text)
		if path.IsAbs(value.Text) {
			err = filetree.ErrOutside
		}
		r.failIf(err != nil, value, "`%s` can't name `%s`: %v", flag, value.Text, err)
	}
	return values
}

func (r *flagReader) codes() (codes []diag.Code) {
	for _, value := range r.list("silence") {
		code := diag.Code(strings.TrimSpace(value.Text))
		r.failIf(!slices.Contains(diag.Codes(), code), value, "there is no problem code `%s`; the code is shown with each problem", value.Text)
		codes = append(codes, code)
	}
	return codes
}

func (r *flagReader) placeholders() protocol.Placeholders {
	placeholders := protocol.Placeholders{Unknown: r.isSet("placeholders"), Values: map[string]string{}}
	for _, pair := range r.list("var") {
		r.failIf(!placeholders.Set(pair.Text), pair, "`var` takes NAME=VALUE on one line")
	}
	return placeholders
}

func (r *flagReader) applyOptions() protocol.ApplyOptions {
	namespace, manager, level := r.last("namespace").Text, r.last("field-manager"), r.last("pod-security")
	options := protocol.ApplyOptions{
		ServerSide: r.isSet("server-side"), FieldManager: manager.Text, ForceConflicts: r.isSet("force-conflicts"), PodSecurity: level.Text,
		Namespace: cmp.Or(namespace, r.last("default-namespace").Text), EnforcesNamespace: namespace != "",
	}
	r.failIf(options.ForceConflicts && !options.ServerSide, r.last("force-conflicts"), "`force-conflicts` only works with `server-side`")
	err := live.CheckOptions(protocol.ApplyOptions{FieldManager: manager.Text})
	r.failIf(err != nil, manager, "%v", err)
	err = live.CheckOptions(options)
	r.failIf(err != nil, cmp.Or(level, r.last("namespace"), r.last("default-namespace")), "%v", err)
	subresource := r.last("subresource")
	options.Subresource = subresource.Text
	err = live.CheckOptions(options)
	r.failIf(err != nil, subresource, "%v", err)
	r.failIf(subresource.Text != "" && !r.Has("live"), subresource, "`subresource` only works with `live`")
	return options
}

// FlagProblem turns an error in the folder's flags into a problem.
func FlagProblem(err error) diag.Problem {
	problem := diag.BadFlag.At(diag.At(1, 1, 0), err.Error())
	if fault, isFault := errors.AsType[*flagfile.Error](err); isFault {
		problem.Span = diag.At(max(fault.Line, 1), max(fault.Column, 1), 1)
	}
	problem.File = flagfile.Name
	return problem
}
