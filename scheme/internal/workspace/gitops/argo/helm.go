package argo

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/filetree"
	"github.com/kindscope/kindscope/internal/model/remote"
	"github.com/kindscope/kindscope/scheme/internal/workspace/gitops"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

func (r reader) readChart() {
	helm := r.source.Get("helm")
	r.Chart = &build.Chart{
		ReleaseName: cmp.Or(helm.Text("releaseName"), r.object.Name), Namespace: cmp.Or(helm.Text("namespace"), r.Apply.Namespace), KubeVersion: helm.Text("kubeVersion"),
		SkipsCRDs: helm.Get("skipCrds").Value == true, SkipsSchema: helm.Get("skipSchemaValidation").Value == true, SkipsTests: true,
	}
	for _, version := range helm.All("apiVersions") {
		r.Chart.APIVersions = append(r.Chart.APIVersions, version.Text())
	}
	var values gitops.Values
	for _, written := range helm.All("valueFiles") {
		for _, file := range r.filesAt(written, helm.Get("ignoreMissingValueFiles").Value == true) {
			values.MergeParsed(file.Objects(), file.ParseProblems(), r.Unit)
		}
	}
	if object := helm.Get("valuesObject"); object.Value != nil {
		values.Merge(object)
	} else {
		values.MergeText(helm.Get("values"), r.Unit)
	}
	r.setParameters(helm, &values)
	if values.Give(r.Unit); len(r.Problems) > 0 {
		r.Claimed, r.Folder = r.Folder, ""
	}
}

func (r reader) setParameters(helm sourcefile.Node, values *gitops.Values) {
	set := func(parameter sourcefile.Node, value string, asString bool, from sourcefile.Node) {
		if err := values.Set(parameter.Text("name")+"="+value, asString, from); err != nil {
			r.Report(parameter, diag.RenderFailed, "Helm can't set this parameter: "+err.Error())
		}
	}
	for _, asString := range []bool{false, true} {
		for _, parameter := range helm.Get("parameters").Items() {
			value := r.expand(parameter.Text("value"))
			if isList := strings.HasPrefix(value, "{") && strings.HasSuffix(value, "}"); !isList {
				value = strings.NewReplacer(`\,`, `\,`, `,`, `\,`).Replace(value)
			}
			if asString == (parameter.Get("forceString").Value == true) {
				set(parameter, value, asString, gitops.Or(parameter.Get("value"), parameter))
			}
		}
	}
	for _, parameter := range helm.Get("fileParameters").Items() {
		for _, file := range r.filesAt(gitops.Or(parameter.Get("path"), parameter), false) {
			set(parameter, strings.NewReplacer(`\`, `\\`, `,`, `\,`, `{`, `\{`).Replace(string(file.Text())), true, parameter.Get("path"))
		}
	}
}

// filesAt finds the files that a path or a glob names. If it can't, the unit has a problem that says why.
func (r reader) filesAt(written sourcefile.Node, mayBeMissing bool) (files []*sourcefile.File) {
	name, found := r.resolve(written)
	if !found {
		return nil
	}
	files = r.glob(name)
	for _, file := range files {
		r.ValuesFiles = append(r.ValuesFiles, file.Real)
	}
	if len(files) == 0 && !mayBeMissing {
		r.Report(written, diag.MissingPath, "there is no file `"+written.Text()+"`")
	}
	return files
}

// resolve finds the path of a values file. The prefix `$ref/` means the root of another source.
func (r reader) resolve(written sourcefile.Node) (name string, found bool) {
	text := written.Text()
	if first, rest, _ := strings.Cut(text, "/"); strings.HasPrefix(first, "$") && !strings.Contains(first, "ARGOCD_") {
		sources := sourcesOf(r.spec)
		at := slices.IndexFunc(sources, func(source sourcefile.Node) bool { return "$"+source.Text("ref") == first })
		if at < 0 {
			r.Report(written, diag.RenderFailed, "no source of this Application has `ref: "+first[1:]+"`")
			return "", false
		}
		rest = r.expand(rest)
		// The file itself may be the one that is missing.
		known, _, _ := strings.Cut(path.Clean("/" + rest)[1:], "/")
		root, found := r.Root(remoteOf(sources[at], sources[at].Get("targetRevision")), known, r.Unit)
		return gitops.Inside(root, rest), found
	}
	switch text = r.expand(text); {
	case strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://"):
		return r.Copy(gitops.Source{Remote: remote.Source{Kind: remote.File, URL: text}, At: written}, "", r.Unit)
	case strings.Contains(text, "://"):
		r.Report(written, diag.NotFollowed, "a Helm plugin reads this file, but Kindscope doesn't run plugins, so the chart isn't checked")
		return "", false
	case path.IsAbs(text):
		return gitops.Inside(r.root, text), true
	}
	if name = path.Join(r.Folder, text); !filetree.Within(r.root, name) {
		r.Report(written, diag.RenderFailed, "Argo CD refuses `"+text+"`, which is outside the source")
		return "", false
	}
	return name, true
}

func (r reader) glob(pattern string) (files []*sourcefile.File) {
	if file := r.File(pattern); file.Err == nil && !file.IsDir() {
		return []*sourcefile.File{file}
	} else if !strings.ContainsAny(pattern, "*?[") {
		return nil
	}
	folder, _ := doublestar.SplitPattern(pattern)
	for queue := r.List(folder); len(queue) > 0; queue = queue[1:] {
		if entry := queue[0]; entry.IsDir() {
			queue = append(queue, r.List(entry.Path)...)
		} else if doublestar.MatchUnvalidated(pattern, entry.Path) {
			files = append(files, r.File(entry.Path))
		}
	}
	return files
}
