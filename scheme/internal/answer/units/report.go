// Package units answers the questions about a folder that is open in the page or in an editor: the problems of its
// files and units, what a unit sends, how two units differ, and what a place in a file refers to.
package units

import (
	"cmp"
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
	"github.com/kindscope/kindscope/scheme/internal/workspace/repository"
)

const (
	// checksAtOnce keeps one question short, so that the next keystroke is handled promptly.
	checksAtOnce = 200
	mostProblems = 200
)

// Folder is what the answers are made from.
type Folder struct {
	*workspace.Incremental
	Repository *repository.Repository
	Files      fs.FS
	// Sources has the path of each file that the folder's `from` flag has loaded, by its name.
	Sources map[string]string
	// Problems are those of the folder's own flags.
	Problems []diag.Problem
}

// Review checks some more, and sums up all that is checked.
func (f Folder) Review(ctx context.Context, q protocol.ReviewFolder) (report protocol.FolderReport, _ error) {
	report.File, report.Unit = f.choose(q.File, q.Unit, nil)
	budget := checksAtOnce
	for _, part := range append([]*workspace.Part{f.Part(report.Unit)}, f.Parts...) {
		if part == nil || part.Findings != nil || part.IsDue() {
			continue
		}
		if err := part.Check(ctx, &budget); err != nil {
			return report, err
		}
		report.CanGoOn = report.CanGoOn || part.Findings == nil
	}

	problems, skipped := slices.Concat(f.Problems, f.Reading.Problems), slices.Clone(f.Reading.Skipped)
	report.Silenced, report.Unfollowed, report.Built = f.Reading.Silenced, f.Reading.Unfollowed, f.Reading.Built()
	isPending := f.pendingTest()
	for _, part := range f.Parts {
		if isPending(part) {
			report.Pending++
			continue
		}
		problems, skipped = append(problems, part.Findings.Problems...), append(skipped, part.Findings.Skipped...)
		report.Silenced += part.Findings.Silenced
		for i := range part.Findings.Objects {
			report.CountObject(part.Findings.Objects[i].Verdict)
		}
	}
	problems = withoutRepeats(problems)
	report.CountProblems(unknownKindsOnce(problems, ""))
	if report.File == "" && (report.Pending == 0 || report.Errors > 0) {
		report.File, report.Unit = f.choose(f.firstFile(problems), "", problems)
	} else if report.Unit != q.Unit {
		report.File, report.Unit = f.choose(report.File, q.Unit, problems)
	}
	f.describeFile(&report, skipped)
	f.listUnits(&report, q, isPending)
	report.Tree = f.tree(q, report.File, problems)
	report.Problems = ownFirst(unknownKindsOnce(problems, report.File), report.File)
	return report, nil
}

// pendingTest identifies the parts whose findings can't be shown yet. A kind isn't called unknown while a unit that may
// define it isn't built.
func (f Folder) pendingTest() func(*workspace.Part) bool {
	mayLackCRDs := f.mayLackCRDs()
	return func(part *workspace.Part) bool {
		return part.IsDue() || part.Findings == nil || mayLackCRDs && slices.ContainsFunc(part.Findings.Problems, isUnknownKind)
	}
}

func (f Folder) mayLackCRDs() bool {
	return slices.ContainsFunc(f.Parts, func(part *workspace.Part) bool { return part.IsDue() && part.Unit.Failed })
}

func isUnknownKind(p diag.Problem) bool { return p.Code == diag.UnknownKind }

// withoutRepeats keeps one of the problems that several overlays find on a line that they share.
func withoutRepeats(problems []diag.Problem) []diag.Problem {
	type same struct {
		file, path, message string
		span                diag.Span
	}
	seen := map[same]bool{}
	return slices.DeleteFunc(problems, func(p diag.Problem) bool {
		key := same{p.File, p.Path, p.Message, p.Span}
		isRepeat := seen[key]
		seen[key] = true
		return isRepeat
	})
}

// unknownKindsOnce says only once that a kind is unknown, as the command does. It keeps every such problem of one file, to be marked.
func unknownKindsOnce(problems []diag.Problem, file string) (kept []diag.Problem) {
	first, others := map[string]int{}, map[string]int{}
	for _, p := range problems {
		if _, isKnown := first[p.Message]; p.Code != diag.UnknownKind || p.File == file {
			kept = append(kept, p)
		} else if isKnown {
			others[p.Message]++
		} else {
			first[p.Message], kept = len(kept), append(kept, p)
		}
	}
	for message, count := range others {
		kept[first[message]].Message += " (and in " + spelling.Count(count, "more place") + ")"
	}
	return kept
}

// ownFirst lists one file's problems, and then the others' with the errors first.
func ownFirst(problems []diag.Problem, file string) (listed []diag.Problem) {
	take := func(fits func(*diag.Problem) bool) {
		for i := 0; i < len(problems) && len(listed) < mostProblems; i++ {
			if fits(&problems[i]) {
				listed = append(listed, problems[i])
			}
		}
	}
	take(func(p *diag.Problem) bool { return p.File == file })
	slices.SortStableFunc(listed, func(a, b diag.Problem) int { return a.Line - b.Line })
	take(func(p *diag.Problem) bool { return p.File != file && p.IsError() })
	take(func(p *diag.Problem) bool { return p.File != file && !p.IsError() })
	return listed
}

// firstFile is the one to start with: that of the first error, or else of the first unit.
func (f Folder) firstFile(problems []diag.Problem) string {
	if at := slices.IndexFunc(problems, diag.Problem.IsError); at >= 0 {
		return problems[at].File
	}
	for _, part := range f.Parts {
		if isListed(part) {
			return startOf(part)
		}
	}
	return ""
}

// startOf is the file that represents a part, or "".
func startOf(part *workspace.Part) string {
	if part.Unit != nil {
		return part.Unit.File()
	} else if part.Findings != nil && len(part.Findings.Objects) > 0 {
		return part.Findings.Objects[0].File
	}
	return ""
}

// choose makes a file and a unit go together. Of the units that use a file, it prefers one that has a problem there.
func (f Folder) choose(file, unit string, problems []diag.Problem) (_, _ string) {
	wanted := f.Part(unit)
	if info, err := fs.Stat(f.Files, file); err != nil || info.IsDir() {
		if file = ""; wanted != nil {
			file = startOf(wanted)
		}
	}
	if wanted == nil {
		unit = ""
	}
	if file == "" || wanted != nil && wanted.Uses(file) {
		return file, unit
	}
	isInFile := func(p diag.Problem) bool { return p.File == file }
	first, hasProblems := "", slices.ContainsFunc(problems, isInFile)
	for _, part := range f.Parts {
		if !isListed(part) || !part.Uses(file) {
			continue
		}
		if !hasProblems || part.Findings != nil && slices.ContainsFunc(part.Findings.Problems, isInFile) {
			return file, part.Name
		}
		first = cmp.Or(first, part.Name)
	}
	return file, cmp.Or(first, unit)
}

func (f Folder) describeFile(report *protocol.FolderReport, skipped []protocol.Skipped) {
	for _, part := range f.Parts {
		if part.Unit != nil && part.Uses(report.File) {
			report.UsedBy++
		}
	}
	for _, one := range skipped {
		if one.File == report.File || strings.HasPrefix(report.File, one.File+"/") {
			report.Skipped = one.Reason
		}
	}
	report.IsUnused = report.UsedBy == 0 && !f.Parts[0].Uses(report.File)
}

// isListed leaves out the loose manifests of a folder that has none.
func isListed(part *workspace.Part) bool {
	return part.Unit != nil || part.Findings == nil || len(part.Findings.Objects)+len(part.Findings.Problems) > 0
}

// listUnits has room for the chosen unit and the rejected ones before the others.
func (f Folder) listUnits(report *protocol.FolderReport, q protocol.ReviewFolder, isPending func(*workspace.Part) bool) {
	var rows []protocol.UnitRow
	room := q.MostUnits
	for _, part := range f.Parts {
		if row := f.rowOf(part, isPending(part)); isListed(part) && passes(q.Filter, row.Label) {
			if rows = append(rows, row); row.Verdict == protocol.Rejected {
				room--
			}
		}
	}
	roomForRejected := q.MostUnits
	report.UnitCount = len(rows)
	report.Units = slices.DeleteFunc(rows, func(row protocol.UnitRow) bool {
		left := &room
		if row.Verdict == protocol.Rejected {
			left = &roomForRejected
		}
		*left--
		return *left < 0 && row.Name != report.Unit
	})
}

func passes(filter, name string) bool {
	return filter == "" || strings.Contains(strings.ToLower(name), strings.ToLower(strings.TrimSpace(filter)))
}

func (f Folder) rowOf(part *workspace.Part, isPending bool) protocol.UnitRow {
	row := protocol.UnitRow{Name: part.Name, Label: "Plain manifests"}
	if unit := part.Unit; unit != nil {
		if row.Label, row.Builder = unit.Folder, protocol.OfKustomize; unit.IsChart() {
			row.Builder = protocol.OfHelm
		}
		if unit.ID != "" {
			row.Label, row.Builder = strings.TrimPrefix(unit.Title, unit.Kind()+" "), unit.Kind()
		} else if unit.TestValues != "" {
			row.Label = path.Join(unit.Folder, "ci", unit.TestValues)
		}
	}
	if part.Findings != nil {
		row.Objects = len(part.Findings.Objects)
	}
	switch {
	case isPending:
	case diag.HasError(part.Findings.Problems) || diag.HasError(f.failuresOf(part)):
		row.Verdict = protocol.Rejected
	case row.Objects == 0 || hasUnchecked(part.Findings):
		row.Verdict = protocol.Unchecked
	default:
		row.Verdict = protocol.Accepted
	}
	return row
}

func hasUnchecked(findings *workspace.Findings) bool {
	for i := range findings.Objects {
		if findings.Objects[i].Verdict != protocol.Accepted {
			return true
		}
	}
	return false
}

// failuresOf are the problems of building a part, unless they are silenced.
func (f Folder) failuresOf(part *workspace.Part) []diag.Problem {
	if part.Unit == nil || len(part.Unit.Problems) == 0 {
		return nil
	}
	return f.Contents.Unsilenced(part.Unit.Problems, f.Checker().Silence)
}
