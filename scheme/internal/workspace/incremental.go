package workspace

import (
	"context"
	"maps"
	"slices"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
	"github.com/kindscope/kindscope/scheme/internal/workspace/repository"
)

// Incremental checks a repository that is being edited, as Open and Stream would.
// It keeps the verdicts of the files and builds that an edit doesn't affect.
type Incremental struct {
	// Parts has the loose manifests first, and then each unit.
	Parts []*Part
	// Contents and Reading are those of the last Update. The parts add the documents that they skip.
	Contents *repository.Contents
	Reading  protocol.Reading

	whole  *Snapshot
	editor Editor
	// files are the loose ones by path. Edited has their older versions, until they are read again.
	files, edited map[string]*file
	// crds caches the CRDs of the builds, by their text.
	crds map[string]*memo
	// loose has the files of Contents.Loose by path, and users caches the results of PartsUsing until the next Update.
	loose map[string]repository.File
	users map[string][]*Part
}

// NewIncremental starts with no parts. Progress, which may be nil, is called before each document is checked.
func NewIncremental(base *verdict.Checker, progress func(file string, line int)) *Incremental {
	return &Incremental{
		whole: &Snapshot{Checker: base, base: base, units: []*unit{{checker: base}}}, editor: Editor{Progress: progress},
		files: map[string]*file{}, edited: map[string]*file{}, crds: map[string]*memo{},
	}
}

// Forget makes the next Update read some files again.
func (n *Incremental) Forget(paths []string) {
	for _, path := range paths {
		if f := n.files[path]; f != nil {
			n.edited[path] = f
			delete(n.files, path)
		}
	}
}

// Reread handles the edit of a loose file without an Update, whose cost grows with the number of files.
// It returns false if the edit may affect other files through a CRD, and an Update is then needed.
func (n *Incremental) Reread(path string) bool {
	old := n.files[path]
	from, isLoose := n.loose[path]
	if old == nil || !isLoose || old.mayHoldCRD {
		return false
	}
	n.Forget([]string{path})
	f, err := n.looseFile(n.whole, from)
	if err != nil || f.mayHoldCRD {
		return false
	}
	loose := n.Parts[0]
	f.cluster, loose.Findings, loose.others = old.cluster, nil, nil
	n.whole.files[slices.Index(n.whole.files, old)], loose.files[slices.Index(loose.files, old)] = f, f
	return true
}

// Update loads the repository's current contents. It checks only the CRDs, and leaves the rest to each part.
func (n *Incremental) Update(ctx context.Context, contents *repository.Contents) error {
	earlier := map[string]*Part{}
	for _, part := range n.Parts {
		earlier[part.Name] = part
	}
	s := &Snapshot{base: n.whole.base, units: n.whole.units[:1:1], reading: contents.Reading, editor: &n.editor}
	s.units[0].isIncomplete = false
	for i, from := range slices.Concat(contents.Loose, contents.Unbuilt) {
		f, err := n.looseFile(s, from)
		if err := s.addFile(from, f, err, i >= len(contents.Loose)); err != nil {
			return err
		}
	}
	s.silenceReading(contents)
	parts := []*Part{{Name: protocol.LooseUnit, unit: s.units[0], files: slices.DeleteFunc(slices.Clone(s.files), func(f *file) bool { return f.onlyDefines })}}
	for _, built := range contents.Units {
		old := earlier[built.Name()]
		switch isSame := old != nil && old.unit.HasSameObjects(built); {
		case isSame && old.unit.HasSameSources(built):
			old.unit.Unit = built
			s.units, s.files = append(s.units, old.unit), append(s.files, old.files[0])
		case isSame && built.ID == "":
			// The old documents would keep an earlier opening of the repository in memory. Their verdicts still count.
			remembering(s.addUnit(built, n.crds).docs, old.files[0])
		default:
			remembering(s.addUnit(built, n.crds).docs, nil)
		}
		parts = append(parts, &Part{Name: built.Name(), Unit: built, unit: s.units[len(s.units)-1], files: []*file{s.files[len(s.files)-1]}})
	}
	if err := s.installCRDs(ctx, n.whole); err != nil {
		return err
	}
	for _, part := range parts {
		part.whole, part.checker, part.hasUncheckedPeer = s, part.unit.checker, part.unit.hasUncheckedPeer
		// The references of a controller's unit depend on the other units.
		standsAlone := !s.base.References || part.Unit == nil || part.Unit.ID == ""
		if old := earlier[part.Name]; old != nil && standsAlone && old.checker == part.checker && old.hasUncheckedPeer == part.hasUncheckedPeer && slices.Equal(old.files, part.files) {
			part.Findings, part.others = old.Findings, old.others
		}
	}
	n.whole, n.Parts, n.Contents, n.Reading = s, parts, contents, s.reading
	n.loose, n.users = make(map[string]repository.File, len(contents.Loose)), map[string][]*Part{}
	for _, from := range contents.Loose {
		n.loose[from.Path()] = from
	}
	n.forgetUnusedCRDs()
	return nil
}

func (n *Incremental) looseFile(s *Snapshot, from repository.File) (*file, error) {
	if known := n.files[from.Path()]; known != nil {
		return known, nil
	}
	raw, err := from.Read()
	if err != nil {
		return nil, err
	}
	text, origin := document.Decode(raw)
	f := s.newFile(from, text)
	f.docs = slices.Collect(f.split(document.NewFile(text, f.maxBytes), origin))
	remembering(f.docs, n.edited[from.Path()])
	delete(n.edited, from.Path())
	n.files[from.Path()] = f
	return f, nil
}

// remembering gives each document a memo. It reuses the memo of the same text in an earlier version of the file, which may be nil.
func remembering(docs []entry, earlier *file) {
	known := map[string]*memo{}
	for i := 0; earlier != nil && i < len(earlier.docs); i++ {
		// The same text may have had other variables, or another file's encryption.
		if doc := earlier.docs[i]; !doc.IsSubstituted() && !doc.IsSOPS() {
			known[string(doc.Text)] = doc.memo
		}
	}
	for i, doc := range docs {
		if old := known[string(doc.Text)]; old != nil && old.format == doc.Format && old.list == doc.List && !doc.IsSubstituted() && !doc.IsSOPS() {
			docs[i].memo = old
		} else if doc.memo == nil {
			docs[i].memo = newMemo(doc.Document)
		}
	}
}

func (n *Incremental) forgetUnusedCRDs() {
	isUsed := map[*memo]bool{}
	for _, f := range n.whole.files {
		for i := 0; f.mayHoldCRD && i < len(f.docs); i++ {
			isUsed[f.docs[i].memo] = true
		}
	}
	maps.DeleteFunc(n.crds, func(_ string, known *memo) bool { return !isUsed[known] })
}

// Part returns the one with a name, or nil.
func (n *Incremental) Part(name string) *Part {
	if at := slices.IndexFunc(n.Parts, func(part *Part) bool { return part.Name == name }); at >= 0 {
		return n.Parts[at]
	}
	return nil
}

// HasDueParts reports whether some unit was waiting for a build at the last Update.
func (n *Incremental) HasDueParts() bool { return slices.ContainsFunc(n.Parts, (*Part).IsDue) }

// PartsUsing lists the parts that use a file, and the units that the file's objects declare.
func (n *Incremental) PartsUsing(path string) []*Part {
	users, isKnown := n.users[path]
	if !isKnown {
		users = slices.DeleteFunc(slices.Clone(n.Parts), func(p *Part) bool { return !p.Uses(path) && (p.Unit == nil || !p.Unit.IsDeclaredIn(path)) })
		n.users[path] = users
	}
	return users
}

// Checker has the CRDs of the whole repository.
func (n *Incremental) Checker() *verdict.Checker { return n.whole.Checker }

// ForgetChecker drops the snapshots and verdicts of a checker that On is no longer asked about.
func (n *Incremental) ForgetChecker(base *verdict.Checker) {
	for _, part := range n.Parts {
		delete(part.others, base)
	}
	for _, f := range n.whole.files {
		for _, doc := range f.docs {
			delete(doc.results, base)
			delete(doc.applied, base)
		}
	}
}
