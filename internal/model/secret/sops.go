package secret

import (
	"bytes"
	"regexp"
	"sync"

	"github.com/kindscope/kindscope/internal/model/diag"
)

// WhyNotEdited is the reason to leave a file alone for which IsSOPS is true.
const WhyNotEdited = "SOPS has encrypted this file, and any change would invalidate its MAC; edit it with `sops`"

var sopsBlock = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^["']?sops["']?[ \t]*:|\bmac["']?\s*:\s*["']?ENC\[`)
})

// IsSOPS reports whether SOPS has written a file. Its MAC covers the values that aren't encrypted too.
func IsSOPS(text []byte) bool {
	return bytes.Contains(text, []byte("sops")) && bytes.Contains(text, []byte("mac")) && sopsBlock().Match(text)
}

// WithdrawFixes is for a problem in such a file.
func WithdrawFixes(problem *diag.Problem) {
	problem.Fixes, problem.Message = nil, problem.Message+". There is no fix: "+WhyNotEdited
}
