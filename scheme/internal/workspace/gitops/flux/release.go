package flux

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/remote"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict/placeholder"
	"github.com/kindscope/kindscope/scheme/internal/workspace/gitops"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

func (r reader) readRelease() {
	spec, install := r.spec, r.spec.Get("install")
	namespace := cmp.Or(spec.Text("targetNamespace"), r.object.Namespace)
	isServerSide := install.Get("serverSideApply").Value != false
	r.Apply = document.Apply{Controller: controller, Manager: "helm-controller", IsServerSide: isServerSide, IsReplacing: !isServerSide, Namespace: namespace}
	r.Apply.CreatesNamespace = install.Get("createNamespace").Value == true
	r.Prunes, r.DeletesWithItself = true, spec.Get("suspend").Value != true
	r.Source = gitops.Or(spec.Get("chartRef", "name"), spec.Get("chart", "spec", "chart"), spec.Get("chart"))
	r.Chart = &build.Chart{
		ReleaseName: r.releaseName(), Namespace: namespace,
		SkipsCRDs:  install.Text("crds") == "Skip" || install.Get("skipCRDs").Value == true,
		SkipsHooks: install.Get("disableHooks").Value == true, SkipsTests: spec.Get("test", "enable").Value != true,
		SkipsSchema: install.Get("disableSchemaValidation").Value == true,
	}
	var values gitops.Values
	folder, found := r.findChart(&values)
	if isRead := r.readValues(&values); found && isRead {
		r.Folder = folder
	}
	values.Give(r.Unit)
	r.readPostRenderers()
}

// releaseName returns the Helm release's name, shortened to Helm's limit as Flux shortens it.
func (r reader) releaseName() string {
	const longest, hashed = 53, 12
	name := r.object.Name
	if target := r.spec.Text("targetNamespace"); target != "" {
		name = target + "-" + name
	}
	if name = cmp.Or(r.spec.Text("releaseName"), name); len(name) > longest {
		return fmt.Sprintf("%s-%.*x", name[:longest-hashed-1], hashed/2, sha256.Sum256([]byte(name)))
	}
	return name
}

// findChart finds the chart's folder. It also merges the values files that the chart's source specifies.
func (r reader) findChart(values *gitops.Values) (folder string, found bool) {
	chart, reference := r.spec.Get("chart", "spec"), r.spec.Get("chartRef")
	if reference.Text("kind") == "HelmChart" {
		source, object := r.sourceOf(reference)
		if object == nil {
			return r.Copy(source, "", r.Unit)
		}
		// The HelmChart's source is looked up in the HelmChart's own namespace.
		chart, r.object = object.Get("spec"), object
	} else if reference.Text("kind") == "OCIRepository" {
		source, _ := r.sourceOf(reference)
		return r.Copy(source, "", r.Unit)
	} else if reference.Exists() {
		from, found := r.artifact(reference, "")
		return from.root, found
	}
	root := ""
	if reference = gitops.Or(chart.Get("sourceRef"), chart); reference.Text("kind") == "HelmRepository" {
		root, found = r.Copy(r.listedChart(reference, chart), "", r.Unit)
		folder = root
	} else if from, isThere := r.artifact(reference, chart.Text("chart")); isThere && strings.HasSuffix(chart.Text("chart"), ".tgz") {
		r.Report(r.Source, diag.NotFollowed, "Kindscope doesn't build a packaged chart from a Git repository, so this release isn't checked")
	} else if isThere {
		root = from.root
		folder, found = r.FindFolder(root, chart.Get("chart"), r.Unit)
	}
	return folder, found && r.readValuesFiles(chart, root, values)
}

func (r reader) listedChart(reference, chart sourcefile.Node) gitops.Source {
	source, object := r.sourceOf(reference)
	if object == nil {
		return source
	}
	s := &source.Remote
	if source.At, s.Versions = r.Source, cmp.Or(chart.Text("version"), "*"); strings.HasPrefix(s.URL, "oci://") {
		s.Kind, s.URL = remote.OCI, strings.TrimSuffix(s.URL, "/")+"/"+chart.Text("chart")
	} else {
		s.Name, s.IsPlainHTTP = chart.Text("chart"), false
	}
	return source
}

// readValuesFiles reads the files that replace the chart's own values.yaml.
func (r reader) readValuesFiles(chart sourcefile.Node, root string, values *gitops.Values) (isRead bool) {
	for _, written := range chart.All("valuesFiles") {
		file := r.File(gitops.Inside(root, written.Text()))
		switch {
		case file.Err != nil && chart.Get("ignoreMissingValuesFiles").Value == true:
		case file.Err != nil:
			r.Report(written, diag.MissingPath, "`"+written.Text()+"` can't be read: "+file.Err.Error())
			return false
		case !values.MergeParsed(file.Objects(), file.ParseProblems(), r.Unit):
			return false
		default:
			r.ValuesFiles, r.Chart.DropsOwnValues = append(r.ValuesFiles, file.Real), true
		}
	}
	return true
}

func (r reader) readValues(values *gitops.Values) (isRead bool) {
	mergeInline := values.Merger(r.spec.Get("values"))
	for _, reference := range r.spec.Get("valuesFrom").Items() {
		data, key := r.dataOf(reference), cmp.Or(reference.Text("valuesKey"), "values.yaml")
		text, holder := data[key], reference.Text("kind")+" `"+reference.Text("name")+"`"
		switch target := reference.Text("targetPath"); {
		case !text.Exists() && reference.Get("optional").Value == true && (data != nil || target != ""):
		case !text.Exists() && data != nil:
			r.Report(gitops.Or(reference.Get("valuesKey"), reference.Get("name")), diag.RenderFailed, "the "+holder+" has no key `"+key+"`")
			return false
		case target != "":
			if !text.Exists() {
				text = sourcefile.Fixed(r.unknown(key), reference)
			}
			mergeInline()
			if err := r.setValue(values, reference, text); err != nil {
				r.Report(reference.Get("targetPath"), diag.RenderFailed, "Helm can't set this from the "+holder+whyUnlessSecret(reference, err))
				return false
			}
		case !text.Exists() || placeholder.IsUnknown(text.Text()) && !strings.Contains(text.Text(), ":"):
			r.Apply.UnknownValues = "the " + holder
		case !values.MergeText(text, r.Unit):
			return false
		default:
			for _, root := range text.InlineObjects() {
				r.keepSecret(reference, root.Value)
			}
		}
	}
	mergeInline()
	return true
}

func (r reader) setValue(values *gitops.Values, reference, text sourcefile.Node) error {
	value, isString := text.Text(), reference.Get("literal").Value == true
	if isString {
		value = strings.NewReplacer(`\`, `\\`, `,`, `\,`, `[`, `\[`, `]`, `\]`, `{`, `\{`, `}`, `\}`).Replace(value)
	} else if isString = len(value) > 1 && value[0] == value[len(value)-1] && strings.ContainsAny(value[:1], `"'`); isString {
		value = strings.Trim(value, `"'`)
	}
	r.keepSecret(reference, strings.Trim(text.Text(), `"'`))
	return values.Set(reference.Text("targetPath")+"="+value, isString, text)
}

// whyUnlessSecret returns Helm's error, unless that might quote a part of a Secret's value.
func whyUnlessSecret(reference sourcefile.Node, cause error) string {
	if reference.Text("kind") == "Secret" {
		return "; a comma in the value needs a backslash before it"
	}
	return ": " + cause.Error()
}

func (r reader) readPostRenderers() {
	all := gitops.Edit(nil)
	for _, settings := range r.spec.All("postRenderers", "kustomize") {
		one := gitops.Edit(nil)
		for _, k := range []*gitops.Kustomization{all, one} {
			addPatches(k, settings)
			k.Append("images", settings.Get("images").Items()...)
		}
		r.Chart.PostRenderers = append(r.Chart.PostRenderers, manifest.Encode(sourcefile.Compose(one.Fields, settings).Value))
	}
	// Metadata can only be added to parsed objects, which only a post-renderer produces.
	if len(r.Chart.PostRenderers) == 0 && r.Metadata.Exists() {
		r.Chart.PostRenderers = [][]byte{[]byte("{}")}
	}
	r.Settings = sourcefile.Compose(all.Fields, gitops.Or(r.spec.Get("postRenderers"), r.Source))
}
