package splice

import (
	"bytes"
	"slices"
	"strings"

	yamlnode "go.yaml.in/yaml/v3"
)

func commentsOf(nodes ...*yamlnode.Node) (comments []string) {
	for _, node := range nodes {
		if node == nil {
			continue
		}
		for line := range strings.Lines(node.HeadComment + "\n" + node.LineComment + "\n" + node.FootComment) {
			if line = strings.TrimSpace(line); line != "" {
				comments = append(comments, line)
			}
		}
		comments = append(comments, commentsOf(node.Content...)...)
	}
	return comments
}

// lostComments are those of some nodes that the old text has and the new one lacks.
func lostComments(old, current string, nodes ...*yamlnode.Node) []string {
	return slices.DeleteFunc(commentsOf(nodes...), func(comment string) bool {
		return !strings.Contains(old, comment) || strings.Contains(current, comment)
	})
}

// CommentsBeyond returns the comments of a YAML text that aren't in kept, one on each line.
func CommentsBeyond(text []byte, kept string) (lines string) {
	var root yamlnode.Node
	if !bytes.ContainsRune(text, '#') || yamlnode.Unmarshal(text, &root) != nil {
		return ""
	}
	comments := lostComments(string(text), kept, &root)
	slices.SortStableFunc(comments, func(a, b string) int { return bytes.Index(text, []byte(a)) - bytes.Index(text, []byte(b)) })
	for _, comment := range comments {
		lines += comment + "\n"
	}
	return lines
}
