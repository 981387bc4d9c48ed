package input

import (
	"bytes"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// Skips reports whether a document of a folder is meant for another program, and if so records it. Only its content decides.
func (m *Manifests) Skips(result protocol.Result) bool {
	problems := result.AllProblems()
	if len(problems) == 0 || m.Named(problems[0].File) {
		return false
	}
	skipped := Skipped{File: problems[0].File, Line: problems[0].Line, Reason: NoManifest}
	has := func(code diag.Code) bool {
		return slices.ContainsFunc(problems, func(p diag.Problem) bool { return p.Code == code && p.IsError() })
	}
	allErrors := func(test func(diag.Problem) bool) bool {
		return diag.HasError(problems) && !slices.ContainsFunc(problems, func(p diag.Problem) bool { return p.IsError() && !test(p) })
	}
	switch file := skipped.File; {
	case len(result.Objects) > 1:
		return false
	// Among manifests, a document without TypeMeta is most likely the rest of one, after a stray `---`.
	case has(diag.NotAManifest) && (len(result.Objects) > 0 || !matches(file, kindKey()) || !matches(file, topMetadata())):
	case len(result.Objects) == 0 && !matches(file, typeMetaKey()):
	case len(result.Objects) == 0 && (has(diag.TypeMeta) || has(diag.NotAnObject)) && !matches(file, objectKey()):
	// A program's own settings may have TypeMeta, but have no name.
	case has(diag.UnknownKind) && result.Objects[0].Pack == nil && !matches(file, metadataKey()):
	case has(diag.Template) && matches(file, actionLine()), allErrors(func(p diag.Problem) bool { return helmObject().MatchString(p.Excerpt) }):
		skipped.Reason = Template
	case slices.ContainsFunc(problems, func(p diag.Problem) bool { return p.Code == diag.UnknownField && strings.Contains(p.Path, "$patch") }):
		skipped.Reason = Patch
	default:
		return false
	}
	// One file counts once, however many documents it has.
	if m.skippedIn == nil {
		m.skippedIn = map[string]bool{}
	}
	if !m.skippedIn[skipped.File] {
		m.Skipped, m.skippedIn[skipped.File] = append(m.Skipped, skipped), true
	}
	return true
}

func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// These tell a broken manifest, which must be reported, from a file that never was one.
var (
	typeMetaKey = lazily(`(?im)(?:^\W{0,4}kind|apiVersion)["']?\s*:`)
	// objectKey is at the top of an object, with a value such as Kubernetes has.
	objectKey   = lazily(`(?m)(?:^\W?|^- |[{,]\s*)["']?(?:metadata["']?\s*:|kind["']?\s*:\s*["']?[A-Z]|apiVersion["']?\s*:\s*["']?[\w./-]*v\d)`)
	metadataKey = lazily(`(?i)metadata|\bspec["']?\s*:`)
	// actionLine is in a template, but not in a manifest in which an alert's text lacks its quotes.
	actionLine  = lazily(`(?m)^\s*\{[{%]|\b(?:name|namespace|kind|apiVersion|image):.*\{\{-?\s*[.$]|\{\{-?\s*(?:include|template) |` + helmReference)
	helmObject  = lazily(helmReference)
	kindKey     = lazily(`(?m)^kind\s*:`)
	topMetadata = lazily(`(?m)^metadata\s*:`)
)

const helmReference = `\{\{[^}]*\.(?:Values|Release|Chart|Capabilities)\b`

func matches(file string, pattern *regexp.Regexp) bool {
	data, err := os.ReadFile(file)
	// Without its zero bytes, the ASCII of UTF-16 is ASCII.
	return err != nil || pattern.Match(bytes.ReplaceAll(data, []byte{0}, nil))
}
