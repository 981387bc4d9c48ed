package spelling

import (
	"regexp"
	"sync"
)

// Pattern compiles a regular expression when it is first used, so that the command starts faster.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
