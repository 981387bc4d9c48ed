package access_test

import (
	"slices"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/kindscope/kindscope/internal/dev/enginetest"
	"github.com/kindscope/kindscope/internal/dev/recordings"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/samples"
	"github.com/kindscope/kindscope/scheme"
	"github.com/kindscope/kindscope/scheme/rules"
)

// editorWith has a recorded scenario's objects in its editor.
func editorWith(t *testing.T, scenario string) protocol.Asker {
	e := scheme.New(scheme.Options{Samples: samples.FS, Rules: rules.New()})
	var write protocol.Write
	for _, file := range txtar.Parse(recordings.Read(t, recordings.Path("access", scenario+".txtar"))).Files {
		if file.Name == "live.yaml" || file.Name == "input.yaml" {
			write.Names, write.Files = append(write.Names, file.Name), append(write.Files, protocol.FileOf(file.Name, file.Data))
		}
	}
	enginetest.Ask(t, e, write)
	return e
}

// The command's tests hold CanI to kubectl, and this holds the other answers to CanI.
func TestTheTreeAndWhoCanAgreeWithCanI(t *testing.T) {
	for _, scenario := range []string{"rules", "aggregation", "applied"} {
		e, allowed := editorWith(t, scenario), 0
		for _, bound := range enginetest.Ask(t, e, protocol.ListSubjects{}).Bound {
			tree := enginetest.Ask(t, e, protocol.ListPermissions{User: bound.User, Namespace: "shop", All: true, Filter: "co"})
			for i, row := range slices.Concat(tree.Rows, tree.Others) {
				// One verb of each row keeps the test quick.
				verb, request := row.Verbs[i%len(row.Verbs)], row.Request
				if request.Verb = verb.Verb; verb.Named != nil {
					request, verb.Allowed = *verb.Named, true
				}
				decision := enginetest.Ask(t, e, protocol.CanI{User: bound.User, Access: request})
				isListed := slices.ContainsFunc(enginetest.Ask(t, e, protocol.WhoCan{Access: request}).Holders, func(holder protocol.Holder) bool {
					return holder.User.Name == bound.User.Name && holder.User.Name != "" || holder.Subject.Kind == "Group" && slices.Contains(decision.User.Groups, holder.Subject.Name)
				})
				if verb.Allowed != decision.Allowed || isListed != decision.Allowed || decision.Allowed == (len(decision.Misses) > 0) {
					t.Errorf("%s: the tree says %t, and WhoCan %t, where %s", scenario, verb.Allowed, isListed, decision.Summary)
				}
				if decision.Allowed {
					allowed++
				}
			}
		}
		if allowed == 0 {
			t.Errorf("%s allows nothing", scenario)
		}
	}
}

func TestTheTreeJudgesARequestAsAServerGetsIt(t *testing.T) {
	e := editorWith(t, "rules")
	for _, c := range []struct {
		user, namespace, resource, verb string
		names                           []string
	}{
		{"tester", "default", "nodes", "get", nil},
		{"tester", "", "namespaces", "get", []string{"default"}},
		{"tester", "default", "namespaces", "list", nil},
		{"intern", "shop", "configmaps", "list", []string{"flags", "settings"}},
		{"intern", "shop", "configmaps", "create", nil},
	} {
		rows := enginetest.Ask(t, e, protocol.ListPermissions{User: protocol.User{Name: c.user}, Namespace: c.namespace, All: true}).Rows
		verbs := rows[slices.IndexFunc(rows, func(row protocol.Permission) bool { return row.Request.Resource == c.resource })].Verbs
		if got := verbs[slices.IndexFunc(verbs, func(verb protocol.VerbPermission) bool { return verb.Verb == c.verb })]; got.Allowed || !slices.Equal(got.Names, c.names) {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}
