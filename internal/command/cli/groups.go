package cli

import (
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

// groupsFlag is a switch that can be limited to some API groups. It is a pflag.SliceValue, so its lists add up.
type groupsFlag struct {
	groups *protocol.Groups
	given  []string
}

func (f *groupsFlag) Type() string       { return "boolean or a list of API groups" }
func (f *groupsFlag) String() string     { return strings.Join(f.given, ",") }
func (f *groupsFlag) GetSlice() []string { return slices.Clone(f.given) }

func (f *groupsFlag) Set(text string) error { return f.Append(text) }

func (f *groupsFlag) Append(text string) error {
	f.given = append(f.given, text)
	return f.groups.Add(text)
}

func (f *groupsFlag) Replace(texts []string) error {
	f.given, *f.groups = nil, nil
	for _, text := range texts {
		if err := f.Append(text); err != nil {
			return err
		}
	}
	return nil
}
