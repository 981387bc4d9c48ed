package flux

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
	"github.com/kindscope/kindscope/scheme/internal/workspace/gitops"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

func (r reader) readKustomization() {
	spec := r.spec
	r.Apply = document.Apply{
		Controller: controller, Manager: "kustomize-controller", IsServerSide: true, NeedsNamespace: true,
		Recreates: spec.Get("force").Value == true, LacksDecryption: spec.Text("decryption", "provider") == "",
	}
	r.Adjust, r.Source, r.Prunes = adjust, gitops.Or(spec.Get("path"), spec.Get("sourceRef")), spec.Get("prune").Value == true
	policy := cmp.Or(spec.Text("deletionPolicy"), "MirrorPrune")
	r.DeletesWithItself = spec.Get("suspend").Value != true && policy != "Orphan" && (r.Prunes || policy != "MirrorPrune")
	r.readVariables()
	from, found := r.artifact(spec.Get("sourceRef"), spec.Text("path"))
	if !found {
		return
	}
	if r.Folder, found = r.FindFolder(from.root, spec.Get("path"), r.Unit); !found {
		return
	}
	own := r.KustomizationIn(r.Folder)
	k := gitops.Edit(own)
	if own == nil {
		k.Append("resources", r.scan(from, r.Folder)...)
	}
	r.edit(k)
	k.Give(r.Unit)
	r.Kustomization.DropsUnknownFields = true
}

func adjust(annotations map[string]any, sent *document.Build) (isSent bool) {
	has := func(name, value string) bool {
		text, _ := annotations[kustomizeGroup+"/"+name].(string)
		return strings.EqualFold(text, value)
	}
	sent.Recreates = sent.Recreates || has("force", "enabled")
	sent.IsCreatedOnce = has("ssa", "IfNotPresent")
	return !has("reconcile", "disabled") && !has("ssa", "Ignore")
}

// scan lists the resources that Flux uses from a folder without a kustomization: each YAML file, and each subfolder that has a kustomization.
func (r reader) scan(from artifact, folder string) (resources []sourcefile.Node) {
	for _, entry := range r.List(folder) {
		file, extension := r.File(entry.Path), path.Ext(entry.Path)
		written := "./" + strings.TrimPrefix(entry.Path, r.Folder+"/")
		switch {
		// An artifact has no links.
		case file.Real != entry.Path || from.lacks(file) || r.IsExcluded(file):
		case file.IsDir() && r.KustomizationIn(entry.Path) == nil:
			resources = append(resources, r.scan(from, entry.Path)...)
		case file.IsDir():
			resources = append(resources, sourcefile.Fixed(written, r.Source))
		case extension == ".yaml" || extension == ".yml":
			resources = append(resources, sourcefile.Derive(written, func(fieldpath.Path, bool) (sourcefile.Place, sourcefile.Node) { return file.Line(1), sourcefile.Node{} }))
		}
	}
	return resources
}

func (r reader) edit(k *gitops.Kustomization) {
	spec := r.spec
	k.Set("namespace", spec.Get("targetNamespace"))
	for _, field := range []string{"namePrefix", "nameSuffix", "buildMetadata"} {
		k.Set(field, spec.Get(field))
	}
	addPatches(k, spec)
	for _, component := range spec.Get("components").Items() {
		if build.IsRemote(component.Text()) || path.IsAbs(component.Text()) {
			r.Report(component, diag.RenderFailed, "Flux requires a component's path to be relative")
		}
	}
	k.AddComponents(r.Surroundings, r.Folder, spec.Get("components"), spec.Get("ignoreMissingComponents").Value == true)
	for _, image := range spec.Get("images").Items() {
		k.Update("images", gitops.Or(image.Get("name"), image), func(fields map[string]any) {
			if image.Text("newTag")+image.Text("digest") != "" {
				delete(fields, "newTag")
				delete(fields, "digest")
			}
			maps.Copy(fields, gitops.Pick(image, "newName", "newTag", "digest").Fields())
		})
	}
}

// addPatches takes only the fields that Flux has, so that no patch can name a file.
func addPatches(k *gitops.Kustomization, settings sourcefile.Node) {
	for _, patch := range settings.Get("patches").Items() {
		k.Append("patches", gitops.Pick(patch, "patch", "target"))
	}
}

var notInVariableName = spelling.Pattern(`^\d|\W`)

// readVariables reads the variables to substitute. It leaves Variables nil if Flux wouldn't substitute anything, not even defaults.
func (r reader) readVariables() {
	postBuild := r.spec.Get("postBuild")
	variables := &gitops.Variables{Values: map[string]sourcefile.Node{}}
	for _, reference := range postBuild.Get("substituteFrom").Items() {
		data := r.dataOf(reference)
		maps.Copy(variables.Values, data)
		for _, value := range data {
			r.keepSecret(reference, value.Value)
		}
		isSecret, isOptional := reference.Text("kind") == "Secret", reference.Get("optional").Value == true
		// A Secret is usually created elsewhere.
		if variables.IsOpen = variables.IsOpen || data == nil && (isSecret || !isOptional); data == nil && !isSecret && !isOptional {
			r.Report(reference.Get("name"), diag.NotFollowed, "the repository has no ConfigMap `"+reference.Text("name")+"` for this cluster, so the values of its variables aren't checked")
		}
	}
	for name := range postBuild.Get("substitute").Fields() {
		variables.Values[name] = postBuild.Get("substitute", name)
	}
	for _, name := range slices.Sorted(maps.Keys(variables.Values)) {
		if notInVariableName().MatchString(name) {
			r.Problems = append(r.Problems, variables.Values[name].KeyPlace().Problem(diag.BadVariable, "Flux refuses `"+name+"` as a variable name; use only letters, digits and `_`, and don't start with a digit"))
		}
	}
	if len(variables.Values) > 0 || len(postBuild.Get("substituteFrom").Items()) > 0 || postBuild.Text("substituteStrategy") == "Always" {
		r.Variables = variables
	}
}
