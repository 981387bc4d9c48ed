package terminal

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"
)

// Progress is a line that says what a long run is doing. It is only shown on a terminal, and is erased before any other output.
type Progress struct {
	mutex   sync.Mutex
	to      io.Writer
	text    string
	isShown bool
	// isMidLine is set while other output hasn't ended its line.
	isMidLine, isStopped bool
}

// NewProgress shows itself on a terminal once the run has taken a second. On anything else it does nothing.
func NewProgress(errs *Terminal, others ...*Terminal) *Progress {
	if !errs.isTerminal || os.Getenv("TERM") == "dumb" {
		return &Progress{}
	}
	p := &Progress{to: errs.to}
	for _, t := range append(others, errs) {
		if t.isTerminal {
			t.Reset(erasingWriter{p, t.to})
		}
	}
	go func() {
		started := time.Now()
		time.Sleep(time.Second)
		for p.draw(time.Since(started)) {
			time.Sleep(100 * time.Millisecond)
		}
	}()
	return p
}

// Set says what is being done. It may be called on any goroutine.
func (p *Progress) Set(format string, arguments ...any) {
	if p.to == nil {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.text = fmt.Sprintf(format, arguments...)
}

// Stop erases the line for good.
func (p *Progress) Stop() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.isStopped = true
	p.erase()
}

const eraseLine = "\r\x1b[K"

func (p *Progress) draw(elapsed time.Duration) (goesOn bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if !p.isStopped && !p.isMidLine && p.text != "" {
		fmt.Fprintf(p.to, "%s%s (%s)", eraseLine, p.text, elapsed.Truncate(time.Second))
		p.isShown = true
	}
	return !p.isStopped
}

func (p *Progress) erase() {
	if p.isShown {
		fmt.Fprint(p.to, eraseLine)
	}
	p.isShown = false
}

// erasingWriter erases the progress line before it writes.
type erasingWriter struct {
	progress *Progress
	to       io.Writer
}

func (w erasingWriter) Write(text []byte) (int, error) {
	w.progress.mutex.Lock()
	defer w.progress.mutex.Unlock()
	if w.progress.erase(); len(text) > 0 {
		w.progress.isMidLine = text[len(text)-1] != '\n'
	}
	return w.to.Write(text)
}
