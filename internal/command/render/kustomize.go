package render

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/kindscope/kindscope/internal/model/diag"
)

// buildKustomizations builds those that no other uses, since a base may be incomplete by itself.
// Where one doesn't build, its bases are built in its place.
func (in *Input) buildKustomizations(pending []*kustomization) {
	if len(pending) == 0 {
		return
	}
	defer isolate()()
	users := map[*kustomization][]*kustomization{}
	for _, k := range pending {
		k.walk(func(inner *kustomization) {
			for _, base := range slices.Concat(inner.bases, inner.configs) {
				users[base] = append(users[base], k)
			}
		})
	}
	failed := map[*kustomization]diag.Problem{}
	var tried []*kustomization
	for len(pending) > 0 {
		// In a cycle each has a user, and the first is as good as any.
		at := max(slices.IndexFunc(pending, func(k *kustomization) bool {
			return !slices.ContainsFunc(users[k], func(user *kustomization) bool { return slices.Contains(pending, user) })
		}), 0)
		k := pending[at]
		pending = slices.Delete(pending, at, at+1)
		isConfig := slices.ContainsFunc(users[k], func(user *kustomization) bool { return slices.Contains(user.configs, k) })
		if k.component || isConfig || in.used[key(k.file)] && !in.found.Named(k.folder) && !in.found.Named(k.file) || !in.buildable(k) {
			continue
		}
		if err := in.buildKustomization(k); err != nil {
			failed[k], tried = k.failure(err), append(tried, k)
		}
	}
	for _, k := range tried {
		inherited := false
		k.walk(func(base *kustomization) {
			inherited = inherited || failed[base].Message == failed[k].Message && slices.Index(tried, base) > slices.Index(tried, k)
		})
		if !inherited {
			in.report(failed[k])
		}
	}
}

// buildable reports what reading has found. Kustomize never sees a kustomization that names anything remote.
func (in *Input) buildable(k *kustomization) bool {
	sound := true
	k.walk(func(inner *kustomization) {
		for _, problem := range slices.Concat(inner.obstacles, inner.cautions) {
			in.report(problem)
		}
		sound = sound && len(inner.obstacles) == 0
	})
	return sound
}

var errOffline = errors.New("Kindscope fetches nothing")

type offline struct{}

func (offline) RoundTrip(*http.Request) (*http.Response, error) { return nil, errOffline }

// isolate keeps Kustomize, which has no setting for either, from printing its deprecation notices and
// from following a URL that only a patch puts into a transformer's configuration.
func isolate() (restore func()) {
	stderr, transport := os.Stderr, http.DefaultTransport
	// Writing to a nil file fails harmlessly.
	os.Stderr, http.DefaultTransport = nil, offline{}
	return func() { os.Stderr, http.DefaultTransport = stderr, transport }
}

// withFile is the disk, with one file's content replaced.
type withFile struct {
	filesys.FileSystem
	path    string
	content []byte
}

func (w withFile) ReadFile(path string) ([]byte, error) {
	if key(path) == w.path {
		return w.content, nil
	}
	return w.FileSystem.ReadFile(path)
}

// guarded turns a panic into an error. Kustomize panics on some malformed patches.
func guarded(run func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return run()
}

func (in *Input) buildKustomization(k *kustomization) error {
	content, keepOrigins, err := k.withOrigins()
	if err != nil {
		return err
	}
	options := krusty.MakeDefaultOptions()
	// readPath has its own restriction. The order is kubectl's.
	options.LoadRestrictions, options.Reorder = types.LoadRestrictionsNone, krusty.ReorderOptionUnspecified
	var objects resmap.ResMap
	said := logged(func() {
		err = guarded(func() (err error) {
			objects, err = krusty.MakeKustomizer(options).Run(withFile{filesys.MakeFsOnDisk(), key(k.file), content}, key(k.folder))
			return err
		})
	})
	if err != nil {
		return err
	}
	if said != "" {
		in.report(k.placeOf(nil).problem(diag.RenderLog, fmt.Sprintf("Kustomize says: %.600s", oneLine(k.hide(said)))))
	}
	built := &overlay{Input: in, top: k, paths: map[string]string{}}
	var output bytes.Buffer
	line := 1
	for _, object := range objects.Resources() {
		origin, err := object.GetOrigin()
		if err == nil && !keepOrigins {
			err = object.SetOrigin(nil)
		}
		text, encodeErr := object.AsYAML()
		if err = errors.Join(err, encodeErr); err != nil {
			return err
		}
		built.objects = append(built.objects, &builtObject{line: line, text: text, origin: origin})
		output.Write(append(text, "---\n"...))
		line += bytes.Count(text, []byte("\n")) + 1
	}
	k.walk(func(inner *kustomization) {
		for _, file := range slices.Concat(inner.resources, inner.parts, []string{inner.file}) {
			in.used[key(file)], built.paths[key(file)] = true, file
		}
	})
	in.add(built, output.Bytes())
	in.kustomizations++
	return nil
}

var (
	// wrapping is how Kustomize says that it went into a base.
	wrapping = regexp.MustCompile(`(?s)^.*(recursed (accumulation of|merging from) path|couldn't make target for path) '[^']*': (accumulating resources: )?`)
	// quoted is a word of an error that may stand in the kustomization too.
	quoted    = regexp.MustCompile(`[\w./-]+`)
	errorLine = regexp.MustCompile(`yaml: line (\d+):`)
)

// failure has the innermost cause of an error, on the line that it names.
func (k *kustomization) failure(err error) diag.Problem {
	cause := wrapping.ReplaceAllString(err.Error(), "")
	cause = strings.TrimPrefix(cause, "accumulating resources: ")
	if strings.Contains(cause, errOffline.Error()) {
		return k.placeOf(nil).problem(diag.RenderRefused, "this kustomization names something remote: "+oneLine(k.hide(cause)))
	}
	return k.placeOfFailure(oneLine(cause)).problem(diag.RenderFailed, fmt.Sprintf("Kustomize can't build this: %.600s", oneLine(k.hide(cause))))
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// logged returns what Kustomize writes to the standard logger during a build.
func logged(build func()) string {
	var said strings.Builder
	output, flags := log.Writer(), log.Flags()
	defer log.SetOutput(output)
	defer log.SetFlags(flags)
	log.SetOutput(&said)
	log.SetFlags(0)
	build()
	return said.String()
}

func (k *kustomization) placeOfFailure(cause string) place {
	root := first(k.documents())
	if match := errorLine.FindStringSubmatch(cause); match != nil && root == nil {
		line, _ := strconv.Atoi(match[1])
		return k.wholeLine(line)
	}
	words := quoted.FindAllString(cause, -1)
	named := func(value string) bool { return strings.ContainsAny(value, "./") && slices.Contains(words, value) }
	if _, field, isUnknown := strings.Cut(cause, "unknown field "); isUnknown {
		named = equals(strings.Trim(field, `"`))
	}
	if node := scalar(root, named); node != nil {
		return k.placeOf(node)
	}
	// A patch that fails is named by its target, or by the path of its operation.
	for _, p := range k.patches(sources{}) {
		if name := child(p.node, "metadata", "name"); name != nil && strings.Contains(cause, text(p.node, "kind")) && strings.Contains(cause, "/"+name.Value+".") {
			return p.placeOf(name)
		}
		if path := scalar(p.node, func(value string) bool { return strings.HasPrefix(value, "/") && named(value) }); path != nil {
			return p.placeOf(path)
		}
	}
	return k.placeOf(root)
}
