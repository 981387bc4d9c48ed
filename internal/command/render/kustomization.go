package render

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	kyaml "sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/command/input"
	"github.com/kindscope/kindscope/internal/model/diag"
)

// kustomization is what one kustomization file names.
type kustomization struct {
	*source
	folder    string
	component bool
	// resources are files of whole objects, and parts all other files.
	resources, parts []string
	// secretInputs are those of the parts that a Secret is generated from.
	secretInputs []string
	// bases are those under `resources`, then the components. configs are those that configure transformers.
	bases, configs []*kustomization
	// obstacles are why it can't be built, as far as reading it tells. cautions don't stop a build.
	obstacles, cautions []diag.Problem
}

// role is what Kustomize takes a path for.
type role int

const (
	resource role = iota
	patch
	data
	plugin
)

// pathFields are all the places where Kustomize reads a path, in a kustomization or in a built-in plugin's configuration.
var pathFields = []struct {
	role   role
	fields string
}{
	{resource, "resources bases components"},
	{patch, "patches patches.path patchesStrategicMerge patchesJson6902.path path paths"},
	{data, "crds configurations openapi.path replacements.path targetFilePath files envs env helmCharts.valuesFile helmCharts.additionalValuesFiles " +
		"configMapGenerator.files configMapGenerator.envs configMapGenerator.env secretGenerator.files secretGenerator.envs secretGenerator.env"},
	{plugin, "generators transformers validators"},
}

// remote matches all that Kustomize would download or clone.
var remote = regexp.MustCompile(`(?i)^(git::|[a-z][a-z0-9+.-]*://|https?:|[a-z][a-z0-9-]*@|github\.com[/:])`)

// stringsAt lists the strings at a path, through any lists. Like Kustomize, it ignores the case of keys.
func stringsAt(value any, path ...string) (found []string) {
	switch value := value.(type) {
	case string:
		if len(path) == 0 {
			found = append(found, value)
		}
	case []any:
		for _, item := range value {
			found = append(found, stringsAt(item, path...)...)
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			if len(path) > 0 && strings.EqualFold(name, path[0]) {
				found = append(found, stringsAt(value[name], path[1:]...)...)
			}
		}
	}
	return found
}

// graph reads kustomizations, each once.
type graph struct {
	*Input
	byFolder map[string]*kustomization
}

// findKustomizations reads those among the files, and the bases that they name, wherever those are.
func (in *Input) findKustomizations() (found []*kustomization) {
	g := graph{in, map[string]*kustomization{}}
	for _, file := range in.found.Files {
		if !slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(file.Name)) || in.parts[key(file.Name)] == input.Template {
			continue
		}
		// Flux has an API kind of this name.
		if strings.HasPrefix(text(first(in.sources.at(file.Name).documents()), "apiVersion"), "kustomize.toolkit.") {
			continue
		}
		if k := g.at(filepath.Dir(file.Name)); k != nil && !slices.Contains(found, k) {
			found = append(found, k)
		}
	}
	return found
}

func first(nodes []*yaml.Node) *yaml.Node {
	if len(nodes) == 0 {
		return nil
	}
	return nodes[0]
}

// at returns the kustomization in a folder, or nil.
func (g graph) at(folder string) *kustomization {
	if known := g.byFolder[key(folder)]; known != nil {
		return known
	}
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		if file := filepath.Join(folder, name); exists(file) {
			k := &kustomization{source: g.sources.at(file), folder: folder}
			g.byFolder[key(folder)], g.parts[key(file)] = k, kustomizationFile
			if g.read(k); k.component {
				g.parts[key(file)] = componentFile
			}
			return k
		}
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (g graph) read(k *kustomization) {
	content := []byte(strings.Join(k.lines, "\n"))
	var fields any
	// What doesn't parse names nothing, and the strict reading below says why.
	_ = kyaml.Unmarshal(content, &fields)
	k.component = slices.Contains(stringsAt(fields, "kind"), types.ComponentKind)
	g.readPaths(k, k.source, fields)
	for _, name := range []string{"helmCharts", "helmChartInflationGenerator"} {
		if key, charts := entry(first(k.documents()), name); key != nil && len(charts.Content) > 0 {
			k.refuse(k.placeOf(key), "`"+name+"` is a plugin, which runs Helm and downloads charts; Kindscope runs no plugins")
		}
	}
	if err := new(types.Kustomization).Unmarshal(content); err != nil && len(k.obstacles) == 0 {
		k.obstacles = append(k.obstacles, k.failure(err))
	}
}

func (k *kustomization) refuse(at place, message string) {
	k.obstacles = append(k.obstacles, at.problem(diag.RenderRefused, message))
}

func (g graph) readPaths(k *kustomization, from *source, fields any) {
	for _, group := range pathFields {
		for field := range strings.FieldsSeq(group.fields) {
			for _, written := range stringsAt(fields, strings.Split(field, ".")...) {
				node := scalar(&yaml.Node{Content: from.documents()}, equals(written))
				known := len(k.parts)
				switch _, file, isKeyed := strings.Cut(written, "="); {
				case group.role == plugin && isYAML(written) && node != nil:
					g.readPlugins(k, from.inline(node))
				case group.role != resource && isYAML(written), written == "":
				case isKeyed && strings.HasSuffix(field, "files"):
					g.readPath(k, from.placeOf(node), file, group.role)
				default:
					g.readPath(k, from.placeOf(node), written, group.role)
				}
				if strings.HasPrefix(field, "secretGenerator") || slices.Contains(stringsAt(fields, "kind"), "SecretGenerator") {
					k.secretInputs = append(k.secretInputs, k.parts[known:]...)
				}
			}
		}
	}
}

// isYAML tells a patch or a configuration that stands inline from a path.
func isYAML(written string) bool {
	var fields map[string]any
	return kyaml.Unmarshal([]byte(written), &fields) == nil && len(fields) > 0
}

func (g graph) readPath(k *kustomization, at place, written string, as role) {
	if remote.MatchString(written) {
		k.refuse(at, "`"+written+"` is remote, and Kindscope fetches nothing, so this kustomization isn't built")
		return
	}
	path := k.path(written)
	info, err := os.Stat(path)
	switch {
	case err != nil && exists(filepath.Join(k.folder, chartName)):
		k.obstacles = append(k.obstacles, at.problem(diag.NotRendered, "`"+written+"` doesn't exist. Beside a chart it is most likely Helm's output, so this kustomization isn't built"))
	case err != nil:
		k.obstacles = append(k.obstacles, at.problem(diag.RenderFailed, "Kustomize can't read "+input.Plain(err).Error()))
	case info.IsDir():
		if base := g.at(path); base == nil {
			k.obstacles = append(k.obstacles, at.problem(diag.RenderFailed, "the folder `"+written+"` has no kustomization.yaml"))
		} else if as == resource {
			k.bases = append(k.bases, base)
		} else {
			k.configs = append(k.configs, base)
			base.walk(func(inner *kustomization) {
				for _, file := range inner.resources {
					g.readFile(k, file, as)
				}
			})
		}
	case !within(k.folder, path) && !g.found.Holds(path) && !within(".", path):
		k.refuse(at, "`"+written+"` is outside the kustomization's folder, and outside those being checked")
	default:
		if !within(k.folder, path) {
			k.cautions = append(k.cautions, at.problem(diag.OutsideRoot, "`"+written+"` is outside the kustomization's folder: Flux allows that, but `kubectl apply -k` refuses it"))
		}
		g.readFile(k, path, as)
	}
}

func (k *kustomization) path(written string) string {
	if filepath.IsAbs(written) {
		return written
	}
	// Behind a link, `..` is the parent of the real folder.
	if path, real := filepath.Join(k.folder, written), filepath.Join(key(k.folder), written); key(path) != key(real) && exists(real) {
		return real
	}
	return filepath.Join(k.folder, written)
}

func within(folder, path string) bool { return input.Within(key(folder), key(path)) }

func (g graph) readFile(k *kustomization, path string, as role) {
	switch {
	case as == resource:
		k.resources = append(k.resources, path)
		return
	case slices.Contains(k.parts, path):
		return
	case as == patch:
		g.parts[key(path)] = input.Patch
	// A CRD that teaches Kustomize its fields is still a manifest.
	case as == plugin || text(first(g.sources.at(path).documents()), "kind") != "CustomResourceDefinition":
		g.parts[key(path)] = generatorInput
	}
	if k.parts = append(k.parts, path); as == plugin {
		g.readPlugins(k, g.sources.at(path))
	}
}

// readPlugins allows only the generators and transformers that are part of Kustomize.
func (g graph) readPlugins(k *kustomization, configs *source) {
	for _, config := range configs.objects() {
		kind := child(config, "kind")
		if kind != nil && (text(config, "apiVersion") != konfig.BuiltinPluginApiVersion || strings.HasPrefix(kind.Value, "Helm")) {
			k.refuse(configs.placeOf(kind), "`"+kind.Value+"` is a plugin, and Kindscope runs none, so this kustomization isn't built")
			continue
		}
		var fields any
		// Kustomize says what is wrong with a configuration that can't be read.
		_ = config.Decode(&fields)
		g.readPaths(k, configs, fields)
	}
}

// walk visits a kustomization and all that it builds on, each once.
func (k *kustomization) walk(visit func(*kustomization)) {
	seen := map[*kustomization]bool{k: true}
	for queue := []*kustomization{k}; len(queue) > 0; queue = queue[1:] {
		visit(queue[0])
		for _, next := range slices.Concat(queue[0].bases, queue[0].configs) {
			if !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
}

// withOrigins is the kustomization's text, asking Kustomize to note each object's file. asked is set if it does so itself.
func (k *kustomization) withOrigins() (content []byte, asked bool, err error) {
	var parsed types.Kustomization
	if err := parsed.Unmarshal([]byte(strings.Join(k.lines, "\n"))); err != nil {
		return nil, false, err
	}
	asked = slices.Contains(parsed.BuildMetadata, types.OriginAnnotations)
	parsed.BuildMetadata = append(parsed.BuildMetadata, types.OriginAnnotations)
	content, err = json.Marshal(parsed)
	return content, asked, err
}
