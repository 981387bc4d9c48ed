package origin

import (
	"strings"
	"sync"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/verdict/placeholder"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// Additions are what a controller puts into an object after the build.
type Additions struct {
	// Variables has the value of each one by its name.
	Variables map[string]sourcefile.Node
	// Metadata has `labels` and `annotations`.
	Metadata sourcefile.Node
}

// added locates the fields that come from Additions, and leaves the rest to the build's own source.
type added struct {
	source
	Additions
	built func() *document.Parsed
}

// With returns the locator of the same document after a controller's additions. Doc is the document before its variables are substituted.
func (l Locator) With(additions Additions, doc document.Document) Locator {
	return Locator{l.files, &added{l.source, additions, sync.OnceValue(func() *document.Parsed { return doc.Parse(l.files.MaxBytes) })}}
}

func (a *added) move(problem *diag.Problem) (isSilenced bool) {
	m := markOf(a.built(), *problem)
	isSilenced = a.source.move(problem)
	if at, _, found := a.inMetadata(m.path, m.onKey); found {
		return at.Move(problem)
	}
	// A missing quote around a variable is a problem where the variable is used, not where it is set.
	isOfUse := strings.HasPrefix(problem.Message, "must be a string")
	name, isToBlame := a.variableOf(m)
	switch {
	case name == "":
	case isToBlame && !isOfUse:
		problem.Related = append(problem.Related, diag.Related{File: problem.File, Span: problem.Span, Message: "`" + name + "` is used here"})
		return a.Variables[name].Place().Move(problem) || isSilenced
	default:
		problem.Related = append(problem.Related, a.Variables[name].Place().Related("`"+name+"` is set here"))
	}
	return isSilenced
}

func (a *added) locate(path fieldpath.Path, onKey bool) (sourcefile.Place, sourcefile.Node) {
	if at, same, found := a.inMetadata(path, onKey); found {
		return at, same
	}
	if name, isToBlame := a.variableOf(markAt(a.built(), path, onKey)); isToBlame {
		return a.Variables[name].Place(), sourcefile.Node{}
	}
	return a.source.locate(path, onKey)
}

func (a *added) inMetadata(path fieldpath.Path, onKey bool) (at sourcefile.Place, same sourcefile.Node, found bool) {
	if found = len(path) == 3 && path[0] == "metadata" && a.Metadata.Get(path[1:]...).Exists(); found {
		at, same = a.Metadata.Locate(path[1:], onKey)
	}
	return at, same, found
}

// variableOf picks the variable that is most relevant to a marked value. The variable is to blame
// if it is the whole value, or if it has an unusual character and the text around it has none.
func (a *added) variableOf(m mark) (name string, isToBlame bool) {
	text, _ := m.value.(string)
	if m.onKey || strings.Contains(text, "\n") {
		return "", false
	}
	around, isUnusual := text, false
	for _, use := range placeholder.Uses(text) {
		around = strings.Replace(around, use.Expression, "", 1)
		if value := a.Variables[use.Name]; value.Text() != "" && !isUnusual && !placeholder.IsUnknown(value.Text()) || value.Exists() && name == "" && !use.HasDefault && value.Text() == "" {
			name, isUnusual = use.Name, !plainText().MatchString(value.Text())
		}
	}
	return name, name != "" && (around == "" || isUnusual && plainText().MatchString(around))
}

// Written returns the place of a key or a value in the build's output, before any variable was substituted.
func (l Locator) Written(path fieldpath.Path, onKey bool) sourcefile.Place {
	if withAdditions, has := l.source.(*added); has {
		l.source = withAdditions.source
	}
	at, _ := l.locate(path, onKey)
	return at
}
