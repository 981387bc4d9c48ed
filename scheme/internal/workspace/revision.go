package workspace

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/live"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
	"github.com/kindscope/kindscope/scheme/internal/workspace/repository"
)

// Revision is an earlier state of the input's own paths, whose files have the same names.
type Revision struct {
	contents *repository.Contents
	// problems are those of reading and building it.
	problems []diag.Problem
}

// sinceRevision is what a snapshot knows of its revision. It is zero without one.
type sinceRevision struct {
	// skipped has the files that the plan leaves out, which comparison counts.
	skipped    map[*file]bool
	comparison protocol.SinceBase
	// wasUnapplied has the revision's loose files that no controller's object named yet.
	wasUnapplied map[string]bool
	// staysInFile has the revision's loose objects whose files still have one of that kind and name.
	staysInFile map[*live.Object]bool
	// failedOutside is that of the input's contents.
	failedOutside []string
}

// ReadRevision is like ReadLive, for a revision. It doesn't fail on what
// can't be read or built there, since the input may be the fix for that.
func ReadRevision(ctx context.Context, given protocol.Live, contents *repository.Contents, settings verdict.Settings) (*live.Set, Older, error) {
	readable, revision := *contents, &Revision{contents, slices.Clone(contents.Problems)}
	readable.Loose = slices.DeleteFunc(slices.Clone(contents.Loose), func(f repository.File) bool {
		_, err := f.Read()
		if err != nil {
			revision.problems = append(revision.problems, repository.Unreadable(f.Name, err))
		}
		return err != nil
	})
	set, err := ReadLive(ctx, given, &readable, settings)
	return set, Older{contents.Units, revision}, err
}

// skipUnchanged skips the units and loose files that haven't changed since the revision. Their CRDs are still used.
func (s *Snapshot) skipUnchanged(contents *repository.Contents) {
	revision, usesChangedCRD := s.pairs.Revision, s.usersOfChangedCRDs()
	isSameFile, isUnapplied := sameFiles(revision.contents.Loose, contents.Loose), unappliedFiles(contents, revision.contents)
	if hasControllers(s.pairs.Units) {
		s.wasUnapplied = unappliedFiles(revision.contents, contents)
	}
	s.skipped, s.comparison.HadAnything = map[*file]bool{}, len(s.base.Live.Objects())+len(s.pairs.Units) > 0
	for _, f := range s.files {
		switch u := f.unit; {
		case f.onlyDefines:
		case u.Unit == nil && isSameFile[f.name] && !usesChangedCRD[olderPart{file: f.name}]:
			s.skipped[f] = true
			s.comparison.UnchangedFiles++
		case u.Unit == nil && isUnapplied[f.name], s.pairs.isUnapplied[u.Unit]:
			s.skipped[f] = true
			s.comparison.Unapplied++
		case u.older != 0 && !usesChangedCRD[olderPart{unit: u.older}] && s.isAsBefore(u):
			s.skipped[f] = true
			s.comparison.UnchangedUnits++
		}
		f.unit.isSkipped = f.unit.Unit != nil && s.skipped[f]
	}
	s.dropProblemsOfSkipped()
	s.findStaying()
	s.failedOutside = contents.FailedOutside
}

// isAsBefore compares a unit with its older build. One that can't be built is compared by what it would be built from.
func (s *Snapshot) isAsBefore(u *unit) bool {
	old := s.pairs.olderUnit(u.older)
	if !u.Failed && !old.Failed {
		return u.GivesTheSameAs(old, s.base.Placeholders.Any())
	}
	return u.Failed && old.Failed && slices.EqualFunc(u.Problems, old.Problems, isSameProblem) && u.HasTheSameInputsAs(old)
}

func isSameProblem(a, b diag.Problem) bool {
	return a.File == b.File && a.Code == b.Code && a.Message == b.Message
}

// sameFiles says, of each file that two lists have, whether its content is the same.
func sameFiles(older, newer []repository.File) map[string]bool {
	byName, isSame := map[string]repository.File{}, map[string]bool{}
	for _, old := range older {
		byName[old.Name] = old
	}
	for _, f := range newer {
		if old, existed := byName[f.Name]; existed {
			was, oldErr := old.Read()
			is, err := f.Read()
			isSame[f.Name] = oldErr == nil && err == nil && bytes.Equal(was, is)
		}
	}
	return isSame
}

// unappliedFiles has those that are only loose on one side because no controller's object names them there.
func unappliedFiles(side, other *repository.Contents) map[string]bool {
	isUnapplied, appliers := map[string]bool{}, appliersAmong(other.Units, side.Units)
	for _, f := range other.Loose {
		isUnapplied[f.Name] = false
	}
	for _, f := range side.Loose {
		if _, isLooseThere := isUnapplied[f.Name]; !isLooseThere {
			isUnapplied[f.Name] = slices.ContainsFunc(appliers, func(u *repository.Unit) bool { return u.Uses(side.RealPath(f.Name)) })
		}
	}
	return isUnapplied
}

// olderPart is an older unit, or else a loose file.
type olderPart struct {
	unit int
	file string
}

func partOf(object *live.Object) olderPart {
	if object.Unit != 0 {
		return olderPart{unit: object.Unit}
	}
	file, _, _ := object.Source()
	return olderPart{file: file}
}

// usersOfChangedCRDs has the older parts with an object of a kind whose CRD is new, changed or gone.
func (s *Snapshot) usersOfChangedCRDs() map[olderPart]bool {
	isChanged, unmatched := map[server.Ref]bool{}, slices.Clone(s.base.Live.CRDs.CRDs)
	for _, crd := range s.crds {
		isSame := func(old *openapi.CRD) bool {
			return old.Name() == crd.Name() && (bytes.Equal(old.Raw(), crd.Raw()) || old.SameSpec(crd.CRD.CRD))
		}
		if crd.doc.from.onlyDefines {
			continue
		} else if at := slices.IndexFunc(unmatched, isSame); at >= 0 {
			unmatched = slices.Delete(unmatched, at, at+1)
		} else {
			isChanged[server.Ref{Group: crd.Group, Kind: crd.Kind}] = true
		}
	}
	for _, old := range unmatched {
		isChanged[server.Ref{Group: old.Group, Kind: old.Kind}] = true
	}
	users := map[olderPart]bool{}
	for _, object := range s.base.Live.Objects() {
		if isChanged[server.Ref{Group: object.Group, Kind: object.Kind}] {
			users[partOf(object)] = true
		}
	}
	return users
}

// dropProblemsOfSkipped keeps only the problems of the planned units, and the new problems that belong to no unit.
func (s *Snapshot) dropProblemsOfSkipped() {
	var ofPlanned, ofSkipped []diag.Problem
	for _, u := range s.units[1:] {
		if u.isSkipped {
			ofSkipped = append(ofSkipped, u.Problems...)
		} else {
			ofPlanned = append(ofPlanned, u.Problems...)
		}
	}
	s.reading.Problems = slices.DeleteFunc(slices.Clone(s.reading.Problems), func(p diag.Problem) bool {
		isThis := func(other diag.Problem) bool { return isSameProblem(p, other) }
		return !slices.ContainsFunc(ofPlanned, isThis) && (slices.ContainsFunc(ofSkipped, isThis) || slices.ContainsFunc(s.pairs.Revision.problems, isThis))
	})
}

// isUnreadable reports whether one of some problems says that a file, or a folder above it, can't be read.
func isUnreadable(problems []diag.Problem, name string) bool {
	return slices.ContainsFunc(problems, func(p diag.Problem) bool {
		return p.Code == diag.Unreadable && (p.File == name || strings.HasPrefix(name, p.File+string(filepath.Separator)))
	})
}

// causeIn formats the most severe of some problems as one line, or returns "".
func causeIn(problems []diag.Problem) string {
	if len(problems) == 0 {
		return ""
	}
	p := problems[max(slices.IndexFunc(problems, diag.Problem.IsError), 0)]
	return fmt.Sprintf("%s:%d:%d: %s", p.File, p.Line, p.Column, p.Text())
}
