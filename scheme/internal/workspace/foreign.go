package workspace

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
	"github.com/kindscope/kindscope/scheme/internal/workspace/repository"
)

// Skipper recognises the documents in a folder that are meant for another program, by their content alone. The zero Skipper is ready for use.
type Skipper struct {
	// Skipped has the first such document of each file.
	Skipped []protocol.Skipped

	// file is the file of the last document, and matched caches which patterns match it.
	file      *file
	matched   map[*regexp.Regexp]bool
	isCounted bool
}

// Skips reports whether a document should be skipped, given its result in the file's coordinates. Documents must be passed in order.
func (s *Skipper) Skips(doc Placed, result protocol.Result) bool {
	if !doc.from.isFound {
		return false
	}
	if doc.from != s.file {
		s.file, s.matched, s.isCounted = doc.from, nil, false
	}
	problems := result.AllProblems()
	if len(problems) == 0 || len(result.Objects) > 1 {
		return false
	}
	reason := s.reason(doc, result.Objects, problems)
	if reason != "" && !s.isCounted {
		s.Skipped, s.isCounted = append(s.Skipped, protocol.Skipped{File: doc.File, Line: problems[0].Line, Reason: reason}), true
	}
	return reason != ""
}

func (s *Skipper) reason(doc Placed, objects []protocol.Object, problems []diag.Problem) protocol.SkipReason {
	has := func(code diag.Code) bool {
		return slices.ContainsFunc(problems, func(p diag.Problem) bool {
			return p.Code == code && (p.IsError() || p.MayBeDefined && p.Severity == diag.Warning)
		})
	}
	allErrors := func(test func(diag.Problem) bool) bool {
		return diag.HasError(problems) && !slices.ContainsFunc(problems, func(p diag.Problem) bool { return p.IsError() && !test(p) })
	}
	switch {
	// Among manifests, a document without TypeMeta is most likely the rest of one, after a stray `---`.
	case has(diag.NotAManifest) && (len(objects) > 0 || !s.matches(doc, kindKey()) || !s.matches(doc, topMetadata())):
	case len(objects) == 0 && !s.matches(doc, typeMetaKey()):
	case len(objects) == 0 && (has(diag.TypeMeta) || has(diag.NotAnObject)) && !s.matches(doc, objectKey()):
	// A program's own settings may have TypeMeta, but have no name.
	case (has(diag.UnknownKind) || has(diag.WrongKind) && objects[0].APIVersion == "v1alpha1") && objects[0].Pack == nil && !s.matches(doc, metadataKey()):
	case has(diag.Template) && s.matches(doc, actionLine()), allErrors(func(p diag.Problem) bool { return helmObject().MatchString(p.Excerpt) }):
		return repository.TemplateFile
	case slices.ContainsFunc(problems, func(p diag.Problem) bool { return p.Code == diag.UnknownField && strings.Contains(p.Path, "$patch") }):
		return repository.PatchFile
	default:
		return ""
	}
	return repository.NoManifest
}

// matches reports whether a pattern matches anywhere in a document's file.
func (s *Skipper) matches(doc Placed, pattern *regexp.Regexp) bool {
	if _, isKnown := s.matched[pattern]; !isKnown {
		if s.matched == nil {
			s.matched = map[*regexp.Regexp]bool{}
		}
		// Without its zero bytes, UTF-16 that has no byte order mark is ASCII.
		s.matched[pattern] = pattern.Match(bytes.ReplaceAll(doc.fileText, []byte{0}, nil))
	}
	return s.matched[pattern]
}

// These patterns distinguish a broken manifest, which must be reported, from a file that isn't a manifest at all.
var (
	typeMetaKey = spelling.Pattern(`(?im)(?:^\W{0,4}kind|apiVersion)["']?\s*:`)
	// objectKey matches a top-level key of an object, with a value that looks like one from Kubernetes.
	objectKey   = spelling.Pattern(`(?m)(?:^\W?|^- |[{,]\s*)["']?(?:metadata["']?\s*:|kind["']?\s*:\s*["']?[A-Z]|apiVersion["']?\s*:\s*["']?[\w./-]*v\d)`)
	metadataKey = spelling.Pattern(`(?i)metadata|\bspec["']?\s*:`)
	// actionLine matches a template, but not a manifest in which the text of an alert lacks its quotes.
	actionLine  = spelling.Pattern(`(?m)^\s*\{[{%]|\b(?:name|namespace|kind|apiVersion|image):.*\{\{-?\s*[.$]|\{\{-?\s*(?:include|template) |` + helmReference)
	helmObject  = spelling.Pattern(helmReference)
	kindKey     = spelling.Pattern(`(?m)^kind\s*:`)
	topMetadata = spelling.Pattern(`(?m)^metadata\s*:`)
)

const helmReference = `\{\{[^}]*\.(?:Values|Release|Chart|Capabilities)\b`
