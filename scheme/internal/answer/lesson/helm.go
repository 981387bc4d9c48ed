package lesson

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/live"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

var (
	helmComment = regexp.MustCompile(`(?m)^\s*#+[ \t]*(?:\$[ \t]*)?(helm[ \t]+(?:install|upgrade|rollback|uninstall)\b.*)`)
	// releaseMarks are what Helm adds to each object, and looks for before it takes one over.
	releaseMarks = []fieldpath.Path{
		{"metadata", "labels", "app.kubernetes.io/managed-by"},
		{"metadata", "annotations", "meta.helm.sh/release-name"},
		{"metadata", "annotations", "meta.helm.sh/release-namespace"},
	}
)

// helmCommand is the server-side apply with which Helm 4 sends a rendered object.
func helmCommand(line string) (command, error) {
	words := strings.Fields(line)
	c := command{line: line, verb: words[1], isHelm: true, ApplyOptions: protocol.ApplyOptions{ServerSide: true, FieldManager: "helm"}}
	if c.verb != "install" && c.verb != "upgrade" {
		return c, fmt.Errorf("this example can't run `helm %s`, only `helm install` and `helm upgrade`", c.verb)
	}
	for _, word := range words[2:] {
		if word == "--force-conflicts" {
			c.ForceConflicts = true
		} else if word[0] == '-' {
			return c, fmt.Errorf("this example doesn't know `%s`, only `helm %s --force-conflicts`; it renders no chart, so change the object itself", word, c.verb)
		}
	}
	return c, nil
}

// releases has the objects that Helm has sent so far, by the name of their release.
type releases map[string][]server.Ref

// record notes an object that Helm sends, and refuses one that it wouldn't.
func (r releases) record(c command, object *manifest.Object, view *live.View) error {
	if slices.ContainsFunc(releaseMarks, func(mark fieldpath.Path) bool { return fieldpath.Text(object.Value, mark...) == "" }) {
		return fmt.Errorf("an object from Helm always has the label `%s`, and the annotations `%s` and `%s`", releaseMarks[0][2], releaseMarks[1][2], releaseMarks[2][2])
	}
	name := fieldpath.Text(object.Value, releaseMarks[1]...)
	isMember := slices.Contains(r[name], view.Ref())
	switch {
	case c.verb == "install" && isMember:
		return fmt.Errorf("`helm install` fails, because the release `%s` already exists", name)
	case c.verb == "upgrade" && r[name] == nil:
		return fmt.Errorf("`helm upgrade` fails, because there is no release `%s` yet", name)
	case !isMember && view.Old != nil:
		stored := manifest.Decode(view.Old.Body)
		for _, mark := range releaseMarks {
			if wanted := fieldpath.Text(object.Value, mark...); fieldpath.Text(stored, mark...) != wanted {
				return fmt.Errorf("the %s `%s` exists and doesn't belong to this release, since it lacks `%s: %s`", object.GVK.Kind, view.Name, mark[2], wanted)
			}
		}
	}
	r[name] = append(r[name], view.Ref())
	return nil
}

// reword turns a problem's advice on kubectl's flag into advice on Helm's.
func (c command) reword(problem string) string {
	if !c.isHelm {
		return problem
	}
	return strings.ReplaceAll(problem, "`kubectl apply --force-conflicts`", "`helm "+c.verb+" --force-conflicts`")
}
