package scheme_test

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kindscope/kindscope/internal/command/packs"
	"github.com/kindscope/kindscope/internal/dev/enginetest"
	"github.com/kindscope/kindscope/internal/dev/packtest"
	"github.com/kindscope/kindscope/internal/model/packlist"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/samples"
	"github.com/kindscope/kindscope/scheme"
	"github.com/kindscope/kindscope/scheme/rules"
)

// siteFiles are what the page's engine reads on a site with every made-up pack.
type siteFiles struct {
	*packs.Offer
	search  []byte
	offline bool
	// failed counts the reads while it is offline.
	failed int
}

func (s *siteFiles) ReadFile(name string) ([]byte, error) {
	switch {
	case s.offline && (name == packlist.SearchFile || strings.HasPrefix(name, packlist.CRDFolder)):
		s.failed++
		return nil, errors.New("the network is down")
	case name == packlist.SearchFile:
		return s.search, nil
	}
	return s.Offer.ReadFile(name)
}

func siteWithPacks(t *testing.T) *siteFiles {
	offer, err := packtest.New(t).Downloaded(t).Offer([]string{protocol.AllPacks}, false)
	if err != nil {
		t.Fatal(err)
	}
	return &siteFiles{Offer: offer, search: mustAsk(t, scheme.New(scheme.Options{Samples: offer}), protocol.IndexPacks{})}
}

func mustAsk[A any](t *testing.T, engine protocol.Asker, question protocol.Question[A]) A {
	t.Helper()
	answer, err := protocol.Ask(engine, question)
	if err != nil {
		t.Fatalf("%s: %v", protocol.Name(question), err)
	}
	return answer
}

const petsByDiscovery = "NAME   SHORTNAMES   APIVERSION            NAMESPACED   KIND\npods   po           v1                    true         Pod\ncats                pets.example.com/v1   true         Cat\n"

// The command, without --pack, is the engine on the bare samples.
func TestASitesPacksChangeNoAnswerAboutTheCluster(t *testing.T) {
	dump, _ := fs.ReadFile(samples.FS, "releases/1.37/discovery.json")
	sources := map[string]string{
		"dump": string(dump), "discovery": petsByDiscovery,
		"both": packtest.CRD("Cat", "v1 name") + packtest.CRD("Bird", "v1 song"), "one": packtest.CRD("Cat", "v1 name"),
	}
	answers := func(files fs.FS) (all []any) {
		engine, use := scheme.New(scheme.Options{Samples: files}), protocol.Use{}
		for id, text := range sources {
			mustAsk(t, engine, protocol.Load{ID: id, Name: id, Attached: protocol.Attached{Files: []protocol.File{protocol.FileOf(id, []byte(text))}}})
			use.Aside = append(use.Aside, id)
		}
		for _, use.Sources = range [][]string{nil, {"discovery"}} {
			mustAsk(t, engine, use)
			all = append(all, mustAsk(t, engine, protocol.Describe{}), mustAsk(t, engine, protocol.Priority{}), mustAsk(t, engine, protocol.Browse{}), mustAsk(t, engine, protocol.Preview{Source: "one"}))
			for _, sides := range [][2]protocol.Side{
				{{Source: "dump"}, {}}, {{}, {Source: "dump"}}, {{Source: "both"}, {Source: "one"}}, {{Source: "discovery"}, {Source: "one"}},
				{{Source: "both", Kind: "birds"}, {Source: "one", Kind: "birds"}}, {{Source: "discovery", Kind: "cats"}, {Source: "one", Kind: "cats"}},
			} {
				all = append(all, mustAsk(t, engine, protocol.Compare{Old: sides[0], New: sides[1]}))
			}
		}
		return all
	}
	if difference := cmp.Diff(answers(samples.FS), answers(siteWithPacks(t))); difference != "" {
		t.Errorf("(-command +site):\n%s", difference)
	}
}

func TestAFileThatFailsIsAskedForOnceInAQuestion(t *testing.T) {
	files, text := siteWithPacks(t), ""
	for i := range 20 {
		text += fmt.Sprintf("---\n{apiVersion: pets.example.com/v1, kind: Cat, metadata: {name: cat-%d}}\n", i)
	}
	files.offline = true
	engine := scheme.New(scheme.Options{Samples: files})
	mustAsk(t, engine, protocol.Write{Names: []string{"a"}, Attached: protocol.Attached{Files: []protocol.File{protocol.FileOf("a", []byte(text))}}})
	if report := mustAsk(t, engine, protocol.Review{}); report.Unchecked != 20 || files.failed != 1 {
		t.Errorf("%d objects are unchecked, after %d reads", report.Unchecked, files.failed)
	}
}

func TestQuestionsOnASiteWithPacks(t *testing.T) {
	files := siteWithPacks(t)
	kindOf := func(argument string) (protocol.Side, protocol.GVK) {
		link, pack, _ := strings.Cut(argument, " ")
		kind, _ := protocol.ParseLink("pets.example.com/" + link)
		return protocol.Side{Pack: pack}, kind
	}
	enginetest.Run(t, "testdata/packs/*.txtar", scheme.Options{Samples: files, Rules: rules.New()}, map[string]enginetest.Command{
		"network": func(_ *enginetest.Session, state string) error {
			files.offline = state == "down"
			return nil
		},
		"use": func(s *enginetest.Session, pins string) error {
			_, err := protocol.Ask(s.Engine, protocol.Use{Pins: pins})
			return err
		},
		"check": checkOnSite, "search": searchOnSite, "project": projectOnSite, "upgrade": upgradeOnSite,
		"kind": func(s *enginetest.Session, argument string) error {
			side, kind := kindOf(argument)
			page, err := protocol.Ask(s.Engine, protocol.Kind{Side: side, GVK: kind})
			s.Line("pack %+v, in use: %t, choices %v\n%s", page.Pack, page.IsInUse, page.Choices, strings.TrimSpace(page.Absent+page.Lacking))
			spec, _ := protocol.Ask(s.Engine, protocol.Explain{Side: side, GVK: kind, Path: "spec"})
			for _, field := range spec.Field.Fields {
				s.Line("  %s: in %s%s %s", field.Name, field.Releases, enginetest.If(field.Since != "", ", since "+field.Since), strings.Join(field.Changes, " "))
			}
			history, _ := protocol.Ask(s.Engine, protocol.History{Side: side, GVK: kind})
			for _, row := range history.Rows {
				s.Line("  %s of %s: %s", row.Version, history.Project, row.Summary)
			}
			return err
		},
		"resolve": func(s *enginetest.Session, name string) error {
			answer, err := protocol.Ask(s.Engine, protocol.Resolve{Query: name})
			s.Line("%d matches %s %s", len(answer.Matches), answer.Error, answer.Notes[len(answer.Notes)-1])
			return err
		},
		"outline": func(s *enginetest.Session, filter string) error {
			tree, err := protocol.Ask(s.Engine, protocol.Outline{Filter: filter})
			s.Line("exact: %s", tree.Exact)
			return err
		},
	})
}

func write(s *enginetest.Session, name string) error {
	_, err := protocol.Ask(s.Engine, protocol.Write{Names: []string{name}, Attached: s.Attach(name)})
	return err
}

func checkOnSite(s *enginetest.Session, name string) error {
	cursor := protocol.Place{File: name, Line: 1, Column: 1}
	err := write(s, name)
	detail, inspectErr := protocol.Ask(s.Engine, protocol.Inspect{Cursor: cursor})
	trial := protocol.Trial{Unfinished: true}
	for trial.Unfinished && err == nil {
		trial, err = protocol.Ask(s.Engine, protocol.TryVersions{Cursor: cursor})
	}
	s.Line("%s by %s; passes on %v of %v", detail.Object.Verdict, detail.Object.Pack.Ref(), trial.PassesOn, trial.Choices)
	for _, problem := range detail.Object.Problems {
		s.Line("  %s: %s", problem.Severity, problem.Text())
	}
	return errors.Join(err, inspectErr)
}

func searchOnSite(s *enginetest.Session, query string) error {
	found, err := protocol.Ask(s.Engine, protocol.Search{Query: query, Limit: 2})
	for _, hit := range found.Hits {
		s.Line("%s", strings.Join(strings.Fields(fmt.Sprint(hit.GVK, " ", hit.Path, " ", hit.Pack)), " "))
	}
	if found.Gap != "" {
		s.Line("%s", found.Gap)
	}
	return err
}

func projectOnSite(s *enginetest.Session, name string) error {
	page, err := protocol.Ask(s.Engine, protocol.Project{Name: name})
	s.Line("%s %s, %d resources, rivals %v", page.Title, page.Version, len(page.Resources), page.Rivals)
	for _, version := range page.History {
		s.Line("  %s: %s", version.Version, strings.Join(append(version.Removals, version.Changes...), " "))
	}
	return err
}

// upgradeOnSite takes a file and two sides, each a pack or a file of CRDs.
func upgradeOnSite(s *enginetest.Session, argument string) error {
	words := strings.Fields(argument)
	err, sides := write(s, words[0]), []protocol.Side{{Pack: words[1]}, {Pack: words[2]}}
	for i, side := range sides {
		if name := side.Pack; s.File(name) != nil {
			_, loadErr := protocol.Ask(s.Engine, protocol.Load{ID: name, Name: name, Attached: s.Attach(name)})
			sides[i], err = protocol.Side{Source: name}, errors.Join(err, loadErr)
		}
	}
	report, upgradeErr := protocol.Ask(s.Engine, protocol.Upgrade{Old: sides[0], New: sides[1]})
	for _, problem := range append(report.Breaks, report.Warnings...) {
		s.Line("%s: line %d: %s: %s", problem.Releases, problem.Line, problem.Severity, problem.Text())
	}
	return errors.Join(err, upgradeErr)
}
