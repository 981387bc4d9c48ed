package input

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// Skips reports whether a document of a folder is meant for another program, and if so records it.
func (m *Manifests) Skips(result protocol.Result) bool {
	problems := result.AllProblems()
	if len(problems) == 0 || m.Named(problems[0].File) {
		return false
	}
	skipped := Skipped{File: problems[0].File, Line: problems[0].Line, Reason: NoManifest}
	has := func(code diag.Code) bool {
		return slices.ContainsFunc(problems, func(p diag.Problem) bool { return p.Code == code && p.IsError() })
	}
	switch file := skipped.File; {
	case len(result.Objects) > 1:
		return false
	case has(diag.NotAManifest):
	case len(result.Objects) == 0 && !matches(file, typeMetaKey()):
	case len(result.Objects) == 0 && (has(diag.TypeMeta) || has(diag.NotAnObject)) && !matches(file, objectKey()):
	// A program's own settings may have TypeMeta, but have no name.
	case has(diag.UnknownKind) && result.Objects[0].Pack == nil && !matches(file, metadataKey()):
	case has(diag.Template) && matches(file, actionLine()), diag.HasError(problems) && m.isCalled(file, "template", "tmpl", "tpl") && matches(file, braces()):
		skipped.Reason = Template
	// It may be for kubeadm or `kubectl patch`, or be commented out of its kustomization.
	case has(diag.Required) && m.isCalled(file, "patch", "patches"):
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

// isCalled reports whether a file, or a folder between it and the one given, has one of some words in its name.
func (m *Manifests) isCalled(file string, wanted ...string) bool {
	return slices.ContainsFunc(m.folders, func(folder string) bool {
		relative, _ := filepath.Rel(folder, file)
		words := strings.FieldsFunc(strings.ToLower(relative), func(r rune) bool { return !unicode.IsLetter(r) })
		return filepath.IsLocal(relative) && slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
	})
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
	// actionLine is in a template, but not in a manifest in which one value lacks its quotes.
	actionLine = lazily(`(?m)^\s*\{[{%]|\{\{-?\s*(?:[.$]|include |template )`)
	braces     = lazily(`\{\{`)
)

func matches(file string, pattern *regexp.Regexp) bool {
	data, err := os.ReadFile(file)
	// Without its zero bytes, the ASCII of UTF-16 is ASCII.
	return err != nil || pattern.Match(bytes.ReplaceAll(data, []byte{0}, nil))
}
