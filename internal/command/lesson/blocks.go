package lesson

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

// tools are those that protocol.Run takes.
var tools = []string{"identify", "metadata", "discovery", "mapper", "resolve", "deferred", "unstructured", "accessor", "roles", "crd", "encode", "decode", "merge", "owners", "admission", "access"}

// fenced reads a fenced block: an example, a step, an expectation, a question, or plain code.
func (c *converter) fenced(info, content string, line int) (protocol.Markup, error) {
	words := append(strings.Fields(info), "", "", "")
	switch keyword, tool, cluster := words[0], words[1], words[2]; keyword {
	case "try":
		c.example = &protocol.Markup{Tag: "try", Tool: tool, Text: strings.TrimSuffix(content, "\n"), OnExample: cluster != ""}
		return *c.example, cmp.Or(checkTool(tool), checkCluster(cluster))
	case "step":
		var written step
		if err := yaml.UnmarshalStrict([]byte(content), &written); err != nil {
			return protocol.Markup{}, fmt.Errorf("the step can't be read: %w", err)
		}
		return c.step(written, line)
	case "expect":
		var promise protocol.Promise
		if err := yaml.UnmarshalStrict([]byte(content), &promise); err != nil {
			return protocol.Markup{}, fmt.Errorf("the expectation can't be read: %w", err)
		}
		return c.promised(keyword, promise, line)
	case "question":
		return c.question(content, line)
	}
	return protocol.Markup{Tag: "pre", Text: content}, nil
}

// promised makes a block that runs the most recent example, and states the expected outcome.
func (c *converter) promised(tag string, promise protocol.Promise, line int) (protocol.Markup, error) {
	if c.example == nil {
		return protocol.Markup{}, fmt.Errorf("`%s` needs a `try` block before it", tag)
	}
	if len(promise.Facts)+len(promise.Shows)+len(promise.Fails) == 0 {
		return protocol.Markup{}, fmt.Errorf("`%s` needs an outcome: `facts`, `shows` or `fails`", tag)
	}
	block := *c.example
	block.Tag, block.Promise, block.Line = tag, &promise, line
	return block, nil
}

// step is something for the reader to try. It always starts from the example as the lesson has it.
type step struct {
	Do      string            `json:"do"`
	Input   string            `json:"input"`
	Replace map[string]string `json:"replace"`
	Append  string            `json:"append"`
	// These are the fields of a Promise. In an embedded struct, YAML's numbers wouldn't be read as text.
	Facts map[string]string `json:"facts"`
	Shows []string          `json:"shows"`
	Fails string            `json:"fails"`
}

func (c *converter) step(written step, line int) (protocol.Markup, error) {
	block, err := c.promised("step", protocol.Promise{Facts: written.Facts, Shows: written.Shows, Fails: written.Fails}, line)
	if err != nil {
		return block, err
	}
	input := cmp.Or(strings.TrimSuffix(written.Input, "\n"), block.Text)
	var pairs []string
	for _, old := range slices.Sorted(maps.Keys(written.Replace)) {
		if count := strings.Count(input+"\n", old); count != 1 {
			return block, fmt.Errorf("the text that a step replaces must occur once in its example, but %q occurs %d times", old, count)
		}
		pairs = append(pairs, old, written.Replace[old])
	}
	input = strings.TrimSuffix(strings.NewReplacer(pairs...).Replace(input+"\n")+written.Append, "\n")
	if written.Do == "" || input == block.Text {
		return block, errors.New("a step needs `do`, and must change its example with `input`, `replace` or `append`")
	}
	block.Text, block.Children = input, paragraphs(written.Do)
	return block, nil
}

// readQuestion takes the step of a question's hint apart from the rest, which goes to the engine.
func readQuestion(content string) (quiz protocol.Quiz, hinted *step, err error) {
	var fields map[string]json.RawMessage
	if err = yaml.UnmarshalStrict([]byte(content), &fields); err == nil && fields["step"] != nil {
		hinted = &step{}
		err = yaml.UnmarshalStrict(fields["step"], hinted)
	}
	delete(fields, "step")
	// It has just been JSON.
	rest, _ := json.Marshal(fields)
	err = cmp.Or(err, yaml.UnmarshalStrict(rest, &quiz))
	return quiz, hinted, err
}

func (c *converter) question(content string, line int) (protocol.Markup, error) {
	quiz, hinted, err := readQuestion(content)
	if err != nil {
		return protocol.Markup{}, fmt.Errorf("the question can't be read: %w", err)
	}
	block := protocol.Markup{Tag: "question", Quiz: &quiz, OnExample: quiz.Cluster != "", Line: line, Children: paragraphs(quiz.Ask), Hint: paragraphs(quiz.Hint)}
	if slices.Contains([]string{quiz.Ask, quiz.Input, quiz.Fact, quiz.Solution}, "") {
		return block, errors.New("a question needs `ask`, `tool`, `input`, `fact` and `solution`")
	}
	if strings.Contains(quiz.Input, "{answer}") != (quiz.Equals != "") {
		return block, errors.New("a question must have `equals` if its `input` contains {answer}, and must not have it otherwise")
	}
	if hinted != nil {
		step, err := c.step(*hinted, line)
		if err != nil {
			return block, err
		}
		block.Hint = append(block.Hint, step)
	}
	return block, cmp.Or(checkTool(quiz.Tool), checkCluster(quiz.Cluster))
}

func checkCluster(name string) error {
	if name != "" && name != "example" {
		return fmt.Errorf("there is no cluster %q; write `example` for the example cluster, or nothing", name)
	}
	return nil
}

func checkTool(tool string) error {
	if !slices.Contains(tools, tool) {
		return fmt.Errorf("there is no tool %q; the tools are %s", tool, strings.Join(tools, ", "))
	}
	return nil
}
