package mcp

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/secret"
)

// ValuesFiles keeps the text of values files out of problems. The engine hides what is in a Secret, but a chart may be about to
// put any value in one, and an answer leaves the user's machine. The zero ValuesFiles is ready for use.
type ValuesFiles struct {
	mutex sync.Mutex
	// texts has the files that aren't manifests, and isManifest is true of the others.
	texts      map[string][]byte
	isManifest map[string]bool
	// secrets is nil until a build has failed.
	secrets []string
}

var (
	apiVersionKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^[\x{FEFF}{ -]*apiVersion:|"apiVersion"`) })
	secretKey     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)pass|secret|token|key|credential|auth|pin$`) })
)

// Note takes in a file that the engine has read. It may be called on any goroutine.
func (v *ValuesFiles) Note(name string, content []byte) {
	base := strings.ToLower(filepath.Base(name))
	// A kustomization needs no apiVersion, and the engine knows which of its parts are a Secret's.
	isManifest := strings.HasPrefix(base, "kustomization") || !strings.Contains(base, "values") && apiVersionKey().Match(content)
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if v.texts == nil {
		v.texts, v.isManifest = map[string][]byte{}, map[string]bool{}
	}
	if v.isManifest[name] = isManifest; !isManifest && !strings.HasSuffix(base, ".schema.json") {
		v.texts[name] = content
	}
}

// HideIn removes a problem's quoted line unless it is from a manifest, and removes values from the messages of Helm and of the parser.
func (v *ValuesFiles) HideIn(problem *diag.Problem) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if !v.isManifest[problem.File] {
		problem.Excerpt = ""
	}
	switch text := v.texts[problem.File]; {
	case problem.Code == diag.Syntax && text != nil:
		words := secret.NewValues()
		words.Add(text, nil)
		words.HideIn(problem)
	case problem.Code == diag.RenderFailed || problem.Code == diag.NeedsValues:
		if v.secrets == nil {
			v.findSecrets()
		}
		problem.Message, problem.Original = secret.HideTexts(problem.Message, v.secrets), secret.HideTexts(problem.Original, v.secrets)
	}
}

func (v *ValuesFiles) findSecrets() {
	v.secrets = []string{}
	for _, text := range v.texts {
		var values map[string]any
		// Helm takes no value from a file that doesn't parse.
		if yaml.Unmarshal(text, &values) == nil {
			v.collect(values, false)
		}
	}
}

// collect takes every value under a key such as `password`. Of the rest it leaves out the short ones and the plain words, which Helm's own sentences may have too.
func (v *ValuesFiles) collect(value any, isUnderSecretKey bool) {
	const shortest = 6
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			v.collect(inner, isUnderSecretKey || secretKey().MatchString(key))
		}
	case []any:
		for _, inner := range value {
			v.collect(inner, isUnderSecretKey)
		}
	case string:
		if isUnderSecretKey || len(value) >= shortest && strings.Trim(value, "abcdefghijklmnopqrstuvwxyz./-") != "" {
			v.secrets = append(v.secrets, value)
		}
	case float64:
		if digits := fmt.Sprintf("%.0f", value); isUnderSecretKey && len(digits) > 3 {
			v.secrets = append(v.secrets, digits, fmt.Sprint(value))
		}
	}
}
