package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/command/mcp"
	"github.com/kindscope/kindscope/internal/command/report"
	"github.com/kindscope/kindscope/internal/command/terminal"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// An answer has no room for more than these.
const (
	mostProblems = 100
	mostHits     = 30
)

func (m *mcpTools) Validate(ctx context.Context, given mcp.Validate) (mcp.Answer, error) {
	c, err := m.start(ctx, given.Manifest)
	if err != nil {
		return mcp.Answer{}, err
	}
	path, near := "-", "."
	if given.Path != "" {
		path = asFileName(given.Path)
		near = path
	}
	var values mcp.ValuesFiles
	values.Note(c.disk.StdinName, []byte(given.Manifest))
	ranked := &report.Ranked{Most: mostProblems, Asked: path, Hide: values.HideIn}
	c.replace(c.validateCommandWith(func(flags checkFlags, paths []string) (err error) {
		flags.onRead = values.Note
		if err = c.useDownloadedPacks(); err == nil && given.Path != "" {
			paths, err = c.withBuilds(&flags, path)
		}
		if err != nil {
			return err
		}
		return c.check(flags, paths, ranked.Format())
	}))
	// Git reads outside the folder, so a `base` in .kindscope.yaml doesn't count.
	err = c.run("validate", given.Release, near, "--render", "--base=", "--", path)
	return c.withNotes(mcp.Answer{
		Parts: ranked.Problems, Unit: "problem", LeftOut: ranked.LeftOut, Summary: ranked.Summary,
		Advice: "Errors come first. Fix these and call again, or validate one file, one folder or fewer objects.",
	}), err
}

// asFileName keeps a path from meaning standard input.
func asFileName(path string) string {
	if path == "-" {
		return "./-"
	}
	return path
}

// withBuilds returns the paths that check one path as it is applied, since a patch or a values file means nothing by itself.
func (c *mcpCall) withBuilds(flags *checkFlags, path string) ([]string, error) {
	if err := flags.complete(); err != nil {
		return nil, err
	}
	open, err := c.opening([]string{path}, flags.repositoryFlags)
	if err != nil {
		return nil, err
	}
	found, err := ask(c.session, protocol.FindBuilds{Open: open})
	if found.Unused != "" {
		return nil, fmt.Errorf("%s isn't checked: it is a %s that no build uses, and it can't be checked by itself", path, found.Unused)
	}
	if err != nil || len(found.Paths) == 0 {
		return []string{path}, err
	}
	c.errs.Line("%s is checked as a part of: %s", path, strings.Join(found.Paths, ", "))
	if found.AreValues && !slices.Contains(flags.values, path) {
		flags.values = append(flags.values, path)
	}
	return found.Paths, nil
}

func (m *mcpTools) Explain(ctx context.Context, given mcp.Explain) (mcp.Answer, error) {
	return m.askAs(ctx, "explain", given.Release, func(c *mcpCall) (mcp.Answer, error) {
		explanation, err := c.explain(protocol.Explain{Name: given.Path, APIVersion: given.APIVersion, Recursive: given.Recursive})
		return explanationThatFits(explanation, given.Recursive), err
	})
}

// explanationThatFits drops details before it drops fields, since a list that lacks a field suggests that there is none.
func explanationThatFits(explanation protocol.Explanation, recursive bool) mcp.Answer {
	printed := func(asTree bool) mcp.Answer {
		text := report.Text(func(t *terminal.Terminal) { printExplanation(t, explanation, asTree) })
		return mcp.Lines(strings.TrimSpace(text), "Call explain on a nested field, or use search.")
	}
	if whole := printed(recursive); whole.Fits() {
		return whole
	}
	const descriptionRunes = 90
	fields := slices.Clone(explanation.Field.Fields)
	for i, field := range fields {
		description := []rune(strings.Join(strings.Fields(field.Description), " "))
		if len(description) > descriptionRunes {
			description = append(description[:descriptionRunes], '…')
		}
		field.Description, field.Constraints, field.Changes, field.Rules, field.Fields = string(description), nil, nil, nil, nil
		fields[i] = field
	}
	explanation.Field.Fields = fields
	answer := printed(false)
	if !answer.Fits() {
		answer = printed(true)
	}
	if len(fields) > 0 {
		answer.Summary = fmt.Sprintf("Left out: the details of %s, and the fields below them. Call explain on one of them to see its details.", terminal.Count(len(fields), "field"))
	}
	return answer
}

func (m *mcpTools) Starter(ctx context.Context, given mcp.Starter) (mcp.Answer, error) {
	return m.askAs(ctx, "explain", given.Release, func(c *mcpCall) (mcp.Answer, error) {
		explanation, err := c.explain(protocol.Explain{Name: given.Kind, APIVersion: given.APIVersion})
		if err != nil {
			return mcp.Answer{}, err
		}
		starter, err := protocol.Ask(c.explorer, protocol.Starter{GVK: explanation.GVK})
		return mcp.Lines(report.Text(func(t *terminal.Terminal) { t.Block("", terminal.Plain, starter) }), "Explain the kind to see its other required fields."), err
	})
}

func (c *mcpCall) explain(question protocol.Explain) (none protocol.Explanation, _ error) {
	if err := c.useDownloadedPacks(); err != nil {
		return none, err
	}
	explanation, err := protocol.Ask(c.explorer, question)
	if !errors.As(err, new(protocol.NotFoundError)) {
		return explanation, err
	}
	kind, _, _ := strings.Cut(question.Name, ".")
	// A kind that is known only lacks the field.
	if resolution, _ := protocol.Ask(c.explorer, protocol.Resolve{Query: kind}); resolution.Error != "" || question.APIVersion != "" {
		if hint := c.packHint(kind); hint != "" {
			err = errors.Join(err, errors.New(hint))
		}
	}
	return none, err
}

// packHint says how to get a kind that a pack has, or is "". The name may have a group or fields after it.
func (c *mcpCall) packHint(name string) string {
	kind, _, _ := strings.Cut(strings.TrimSpace(name), ".")
	var steps []string
	for _, pack := range c.cache.Declaring(kind) {
		if len(c.cache.Downloaded(pack)) == 0 {
			steps = append(steps, "`kindscope packs add "+pack+"` downloads one")
		} else if len(c.packs)+len(c.from) > 0 {
			steps = append(steps, "`--pack "+pack+"` uses a downloaded one")
		}
	}
	if steps == nil {
		return ""
	}
	return fmt.Sprintf("hint: packs of CRDs have a kind named %s: %s", kind, strings.Join(steps, "; "))
}

func (m *mcpTools) Resolve(ctx context.Context, given mcp.Resolve) (mcp.Answer, error) {
	return m.askAs(ctx, "resolve", given.Release, func(c *mcpCall) (mcp.Answer, error) {
		question := protocol.Resolve{Query: given.Name}
		resolution, err := protocol.Ask(c.explorer, question)
		// No cluster has every downloaded pack, so those don't add to a category or contest a built-in name.
		if err == nil && resolution.Error != "" {
			if err = c.useDownloadedPacks(); err == nil {
				resolution, err = protocol.Ask(c.explorer, question)
			}
		}
		if err != nil {
			return mcp.Answer{}, err
		}
		answer := mcp.Lines(report.Text(func(t *terminal.Terminal) { printResolution(t, resolution, false) }), "Resolve a name with its group, such as deployments.apps.")
		if resolution.Error != "" {
			answer.Summary = c.packHint(given.Name)
		}
		return answer, nil
	})
}

func (m *mcpTools) Search(ctx context.Context, given mcp.Search) (mcp.Answer, error) {
	return m.askAs(ctx, "search", given.Release, func(c *mcpCall) (mcp.Answer, error) {
		if err := c.useDownloadedPacks(); err != nil {
			return mcp.Answer{}, err
		}
		hits, err := protocol.Ask(c.explorer, protocol.Search{Query: given.Query, Limit: mostHits})
		shown := protocol.Hits{Hits: hits.Hits, Total: len(hits.Hits)}
		answer := mcp.Lines(report.Text(func(t *terminal.Terminal) { printHits(t, shown) }), "Add a word, such as the name of the kind.")
		if answer.Unit, answer.LeftOut = "match", hits.Total-shown.Total; hits.Total == 0 {
			answer.Summary = c.packHint(given.Query)
		}
		return answer, err
	})
}

func (m *mcpTools) Compare(ctx context.Context, given mcp.Compare) (mcp.Answer, error) {
	return m.askAs(ctx, "diff", "", func(c *mcpCall) (mcp.Answer, error) {
		var printed strings.Builder
		c.out = terminal.New(&printed)
		flags := diffFlags{kind: given.Kind, ChangeOptions: report.ChangeOptions{BreakingOnly: given.BreakingOnly}}
		if err := c.diff(flags, asFileName(given.Old), asFileName(given.New)); err != nil && !errors.Is(err, errFound) {
			return mcp.Answer{}, err
		}
		err := c.out.Flush()
		// The notes and the totals are the last paragraph.
		end := strings.LastIndex(printed.String(), "\n\n") + 1
		answer := mcp.Lines(printed.String()[:end], "Breaking changes come first. Give a kind, or compare two versions that are closer.")
		answer.Summary = printed.String()[end:]
		return answer, err
	})
}
