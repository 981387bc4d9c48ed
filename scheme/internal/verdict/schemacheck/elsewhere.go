package schemacheck

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/packlist"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/cluster/gate"
	"github.com/kindscope/kindscope/scheme/internal/cluster/release"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

// served is a kind of a catalog.
type served struct {
	catalog *catalog.Catalog
	entry   *catalog.Entry
}

// whereElse says which other version or release has an unknown field. If the field
// looks like a misspelling, other releases are only mentioned if the newest one has it.
func (s served) whereElse(path fieldpath.Path, unexplained bool) string {
	var places []string
	for _, other := range s.catalog.VersionsOf(s.entry.GVK) {
		if schema, err := s.catalog.Schema(other); err == nil && other != s.entry && other.Group == s.entry.Group && schema.Root.At(path) != nil {
			places = append(places, "`"+other.APIVersion()+"` has it")
		}
	}
	if s.catalog.BuiltIn(s.entry.Group) && (unexplained || s.newestHas(path)) {
		places = append(places, s.releasesWith(path, len(places) == 0)...)
	}
	if crd := s.entry.CRD; crd != nil && crd.Pack != nil {
		if where := s.catalog.InPacks(s.entry.GVK, func(project *packlist.Project) packlist.Span { return s.versionsWith(project, path) }); where != "" {
			places = append(places, "it exists in "+where)
		}
	}
	if len(places) == 0 {
		return ""
	}
	return "; " + strings.Join(places, "; ")
}

// versionsWith marks the project's versions that have a field. The history only
// lists fields that some versions lack, so it marks none for any other field.
func (s served) versionsWith(project *packlist.Project, path fieldpath.Path) packlist.Span {
	if having, isOwn := project.HavingField(s.entry.CRD.Name(), s.entry.Version, s.fieldsOf(path)); isOwn {
		return having
	}
	return ""
}

func (s served) releasesWith(path fieldpath.Path, orVersions bool) []string {
	library := s.catalog.Library
	// If the other releases can't be read, the message just leaves them out.
	timeline, _ := library.Timeline(s.entry.GVK)
	versions := []protocol.GVK{s.entry.GVK}
	for _, row := range timeline.Rows {
		if orVersions && row.GVK != s.entry.GVK {
			versions = append(versions, row.GVK)
		}
	}
	for _, version := range versions {
		_, having, _ := library.HavingField(version, s.fieldsOf(path))
		if len(having) == 0 {
			continue
		}
		where := []string{"it exists in " + release.Ranges(having)}
		if version != s.entry.GVK {
			where[0] = fmt.Sprintf("it is a field of `%s` (%s)", version.APIVersion(), release.Ranges(having))
		}
		if successor := s.successor(path); successor != "" && release.Number(having[len(having)-1]) < release.Number(s.catalog.Release.Name) {
			where = append(where, "it is now `"+successor+"`")
		}
		return where
	}
	return nil
}

// successor finds the field that a renamed one became, by the words of its name: serviceName became
// service.name, backend became defaultBackend.
func (s served) successor(path fieldpath.Path) string {
	schema, _ := s.catalog.Schema(s.entry)
	parent, old := schema.Root.At(path.Parent()), strings.ToLower(path.Key())
	for _, name := range parent.FieldNames() {
		rest, isPrefix := strings.CutPrefix(old, strings.ToLower(name))
		for _, inner := range parent.Field(name).FieldNames() {
			if isPrefix && strings.EqualFold(inner, rest) {
				return name + "." + inner
			}
		}
		if strings.HasSuffix(strings.ToLower(name), old) {
			return name
		}
	}
	return ""
}

func (s served) fieldsOf(path fieldpath.Path) []string {
	schema, _ := s.catalog.Schema(s.entry)
	return release.FieldsOf(schema.Root, path)
}

func (s served) newestHas(path fieldpath.Path) bool {
	if s.catalog.Target.Minor == gate.Newest && s.catalog.Dump == nil {
		return false
	}
	// If the index can't be read, the field is still treated as a misspelling.
	names, _ := s.catalog.Library.Names()
	_, having, _ := s.catalog.Library.HavingField(s.entry.GVK, s.fieldsOf(path))
	return len(having) > 0 && slices.Contains(having, names[len(names)-1])
}
