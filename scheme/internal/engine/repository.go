package engine

import (
	"fmt"
	"slices"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
	"github.com/kindscope/kindscope/scheme/internal/workspace/repository"
)

// repositoryOf is a question's input: what an earlier one has opened, or else its own files.
func repositoryOf(opened protocol.Opened, files []protocol.File) *repository.Repository {
	if input, isOpen := opened.(*repository.Repository); isOpen {
		return input
	}
	return repository.OfFiles(files)
}

// open builds an input for a checker's cluster, and makes a snapshot of it.
func (e *Engine) open(checker *verdict.Checker, input *repository.Repository) (*workspace.Snapshot, error) {
	contents, err := input.Build(e.asking, capabilities(checker.Catalog))
	if err != nil {
		return nil, err
	}
	return workspace.Open(e.asking, checker, contents, workspace.Older{})
}

// capabilities are what Helm would learn from the cluster's discovery.
func capabilities(c *catalog.Catalog) build.Cluster {
	var versions []string
	for _, entry := range c.Entries {
		versions = append(versions, entry.APIVersion(), entry.APIVersion()+"/"+entry.Kind)
	}
	slices.Sort(versions)
	return build.Cluster{Version: c.ServerVersion(), APIVersions: slices.Compact(versions)}
}

// firstError is for an input that is only read. An object that is missed there would be mistaken for an absent one.
func firstError(problems []diag.Problem) error {
	if at := slices.IndexFunc(problems, diag.Problem.IsError); at >= 0 {
		return fmt.Errorf("%s:%d:%d: %s", problems[at].File, problems[at].Line, problems[at].Column, problems[at].Text())
	}
	return nil
}
