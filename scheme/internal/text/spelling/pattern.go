package spelling

import (
	"regexp"
	"sync"
)

// Pattern compiles a regular expression when it is first used, which spares the command's start-up.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
