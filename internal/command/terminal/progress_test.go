package terminal

import (
	"bufio"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgressShowsAfterASecondAndOnlyOnATerminal(t *testing.T) {
	t.Setenv("TERM", "xterm")
	for isTerminal, want := range map[bool]string{
		true:  "early\n<erase>Building: 1 of 2 (1s)<erase>half a line\n<erase>Building: 1 of 2 (1s)<erase>",
		false: "early\nhalf a line\n",
	} {
		synctest.Test(t, func(t *testing.T) {
			var screen strings.Builder
			errs := &Terminal{Writer: bufio.NewWriter(&screen), to: &screen, isTerminal: isTerminal}
			progress := NewProgress(errs)
			progress.Set("Building: %d of %d", 1, 2)
			for _, step := range []struct {
				text  string
				pause time.Duration
			}{{"", 950 * time.Millisecond}, {"early\n", 100 * time.Millisecond}, {"half ", 100 * time.Millisecond}, {"a line\n", 100 * time.Millisecond}} {
				if _, err := errs.WriteString(step.text); err != nil || errs.Flush() != nil {
					t.Fatal("the text wasn't written")
				}
				time.Sleep(step.pause)
			}
			progress.Stop()
			time.Sleep(time.Second)
			if got := strings.ReplaceAll(screen.String(), eraseLine, "<erase>"); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}
