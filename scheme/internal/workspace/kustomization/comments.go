package kustomization

import (
	"strings"

	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

var (
	fieldLine      = spelling.Pattern(`^#?\s?(\w+):\s*$`)
	commentedEntry = spelling.Pattern(`^\s*#[\s#]*(?:- +(?:path: +)?|path: +)["']?([^\s"']+\.(?:ya?ml|json))["']?\s*(?:#.*)?$`)
)

// CommentedOut lists the files whose entries are commented out, as many are in a new Kubebuilder project.
func (k *Kustomization) CommentedOut() []Input { return k.commentedOut() }

func (k *Kustomization) findCommentedOut() (inputs []Input) {
	role := Resource
	for _, line := range k.File.Lines() {
		if field := fieldLine().FindStringSubmatch(line); field != nil && strings.HasPrefix(field[1], "patches") {
			role = PatchFile
		} else if field != nil {
			role = Resource
		} else if entry := commentedEntry().FindStringSubmatch(line); entry != nil && k.fileAt(entry[1]).Err == nil {
			inputs = append(inputs, Input{Role: role, File: k.fileAt(entry[1])})
		}
	}
	return inputs
}
