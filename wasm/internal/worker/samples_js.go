package worker

import (
	"errors"
	"io/fs"
	"syscall/js"
)

// samples are the site's releases and examples, which the page fetches as they are needed.
type samples struct{}

// Open is never called: the engine reads whole files.
func (samples) Open(name string) (fs.File, error) {
	return nil, &fs.PathError{Op: "open", Path: name, Err: errors.ErrUnsupported}
}

func (samples) ReadFile(name string) ([]byte, error) {
	arrived := make(chan []js.Value, 1)
	callback := js.FuncOf(func(_ js.Value, args []js.Value) any {
		arrived <- args
		return nil
	})
	defer callback.Release()
	host.Call("read", name, callback)

	result := <-arrived
	switch data, failure := result[0], result[1].String(); {
	case failure != "":
		return nil, errors.New(failure)
	case data.IsNull():
		return nil, &fs.PathError{Op: "read", Path: name, Err: fs.ErrNotExist}
	default:
		return bytesOf(data), nil
	}
}
