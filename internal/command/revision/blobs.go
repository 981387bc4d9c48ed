package revision

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"sync"

	"github.com/kindscope/kindscope/internal/model/filetree"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

var errMissing = errors.New("its content isn't in this clone")

// blobs reads the contents of one repository's files through a single process. It is safe for concurrent use.
type blobs struct {
	git git

	mutex sync.Mutex
	// process is nil until the first read, and after one has failed.
	process   *exec.Cmd
	questions io.WriteCloser
	answers   *bufio.Reader
}

func (b *blobs) read(hash string) ([]byte, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.process == nil {
		if err := b.start(); err != nil {
			return nil, err
		}
	}
	content, err := b.ask(hash)
	if err != nil {
		b.stop()
	}
	return content, err
}

func (b *blobs) start() error {
	process := b.git.command("cat-file", "--batch")
	questions, err := process.StdinPipe()
	if err != nil {
		return err
	}
	answers, err := process.StdoutPipe()
	if err == nil {
		err = process.Start()
	}
	if err == nil {
		b.process, b.questions, b.answers = process, questions, bufio.NewReader(answers)
	}
	return err
}

func (b *blobs) ask(hash string) ([]byte, error) {
	if _, err := io.WriteString(b.questions, hash+"\n"); err != nil {
		return nil, err
	}
	// For an object that it lacks, Git prints `missing` or ends, depending on its version.
	header, _ := b.answers.ReadString('\n')
	var size int64
	if _, err := fmt.Sscanf(header, hash+" blob %d", &size); err != nil {
		return nil, errMissing
	}
	content, err := filetree.ReadAll(io.LimitReader(b.answers, size), size, protocol.MaxFileBytes)
	if err == nil {
		_, err = b.answers.Discard(len("\n"))
	}
	return content, err
}

// stop may be called only by the holder of the lock, or when nothing is being read.
func (b *blobs) stop() {
	if b.process != nil {
		// Git may be blocked on writing a file that was refused. It has nothing to save.
		_ = b.process.Process.Kill()
		_ = b.process.Wait()
		b.process = nil
	}
}
