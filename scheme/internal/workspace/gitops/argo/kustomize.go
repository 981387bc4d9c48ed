package argo

import (
	"maps"
	"strconv"
	"strings"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/workspace/gitops"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// readKustomization makes the changes that Argo CD makes with `kustomize edit`.
func (r reader) readKustomization(own *sourcefile.File) {
	settings, k := r.source.Get("kustomize"), gitops.Edit(own)
	for _, field := range []string{"namePrefix", "nameSuffix", "namespace"} {
		k.Set(field, settings.Get(field))
	}
	for _, image := range settings.All("images") {
		setImage(k, r.expand(image.Text()), image)
	}
	for _, replicas := range settings.Get("replicas").Items() {
		count := replicas.Get("count")
		if number, err := strconv.ParseInt(count.Text(), 10, 64); err == nil {
			count = sourcefile.Fixed(number, count)
		}
		k.Update("replicas", gitops.Or(replicas.Get("name"), replicas), func(fields map[string]any) { fields["count"] = count })
	}
	if labels := settings.Get("commonLabels"); len(labels.Fields()) > 0 && settings.Get("labelWithoutSelector").Value == true {
		k.Append("labels", sourcefile.Compose(map[string]any{"pairs": r.expandAll(labels), "includeTemplates": settings.Get("labelIncludeTemplates").Value == true}, labels))
	} else {
		addPairs(k, "commonLabels", r.expandAll(labels))
	}
	if annotations := settings.Get("commonAnnotations"); settings.Get("commonAnnotationsEnvsubst").Value == true {
		addPairs(k, "commonAnnotations", r.expandAll(annotations))
	} else {
		addPairs(k, "commonAnnotations", annotations.Fields())
	}
	k.Append("patches", settings.Get("patches").Items()...)
	k.AddComponents(r.Surroundings, r.Folder, settings.Get("components"), settings.Get("ignoreMissingComponents").Value == true)
	k.Give(r.Unit)
}

// setImage reads `name=newName:tag@digest`, in which all but the name may be left out.
func setImage(k *gitops.Kustomization, text string, from sourcefile.Node) {
	name, replacement, isRenamed := strings.Cut(text, "=")
	if !isRenamed {
		replacement = name
	}
	given := map[string]string{}
	replacement, given["digest"], _ = strings.Cut(replacement, "@")
	if colon := strings.LastIndex(replacement, ":"); colon > strings.LastIndex(replacement, "/") {
		replacement, given["newTag"] = replacement[:colon], replacement[colon+1:]
	}
	if given["newName"] = ""; isRenamed {
		given["newName"] = replacement
	} else {
		name = replacement
	}
	k.Update("images", sourcefile.Fixed(name, from), func(fields map[string]any) {
		for field, value := range given {
			// A star keeps what the kustomization has.
			if value != "*" {
				fields[field] = sourcefile.Fixed(value, from)
			}
		}
	})
}

func (r reader) expandAll(pairs sourcefile.Node) map[string]any {
	fields := pairs.Fields()
	for key := range fields {
		if text := pairs.Text(key); strings.Contains(text, "$") {
			fields[key] = sourcefile.Fixed(r.expand(text), pairs.Get(key))
		}
	}
	return fields
}

func addPairs(k *gitops.Kustomization, field string, more map[string]any) {
	if own, _ := k.Fields[field].(sourcefile.Node); len(more) > 0 {
		pairs := own.Fields()
		maps.Copy(pairs, more)
		k.Fields[field] = pairs
	}
}

func (r reader) readDirectory() {
	settings := r.source.Get("directory")
	jsonnet := settings.Get("jsonnet").Fields()
	for _, field := range []string{"extVars", "tlas"} {
		var variables []any
		for _, variable := range settings.Get("jsonnet", field).Items() {
			variables = append(variables, r.expandAll(variable))
		}
		jsonnet[field] = variables
	}
	r.Directory = &build.Directory{
		Root: r.root, Recurses: settings.Get("recurse").Value == true, Include: settings.Text("include"), Exclude: settings.Text("exclude"),
		Jsonnet: manifest.Encode(sourcefile.Compose(jsonnet, r.Source).Value),
	}
}
