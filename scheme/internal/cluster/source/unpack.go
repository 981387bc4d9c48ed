package source

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

var errTooLarge = fmt.Errorf("unpacked, it is larger than Kindscope's limit of %d MB", protocol.MaxSourceBytes>>20)

type unpacker struct {
	room  int64
	visit func(name string, data []byte)
}

func isGzip(data []byte) bool { return bytes.HasPrefix(data, []byte("\x1f\x8b")) }

// Gunzip unpacks data if it is gzipped.
func Gunzip(data []byte) ([]byte, error) {
	if !isGzip(data) {
		return data, nil
	}
	return readWithin(protocol.MaxSourceBytes, func() (io.ReadCloser, error) { return gzip.NewReader(bytes.NewReader(data)) })
}

// readWithin measures a stream before it stores it, so that a decompression bomb costs time but no memory.
func readWithin(room int64, open func() (io.ReadCloser, error)) ([]byte, error) {
	const keptAtOnce = 4 << 20
	stream, err := open()
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	head, err := io.ReadAll(io.LimitReader(stream, keptAtOnce))
	if err != nil {
		return nil, err
	}
	rest, err := io.Copy(io.Discard, io.LimitReader(stream, room+1-int64(len(head))))
	switch {
	case int64(len(head))+rest > room:
		return nil, errTooLarge
	case err != nil || rest == 0:
		return head, err
	}
	again, err := open()
	if err != nil {
		return nil, err
	}
	defer again.Close()
	data := make([]byte, int64(len(head))+rest)
	_, err = io.ReadFull(again, data)
	return data, err
}

// unpack visits a file, or the files inside it. Nothing is ever written to disk.
func (u *unpacker) unpack(name string, data []byte, depth int) error {
	const deepest = 4
	var err error
	switch {
	case depth > deepest:
		err = errors.New("archives are nested too deeply")
	case isGzip(data):
		packed := data
		if data, err = readWithin(u.room, func() (io.ReadCloser, error) { return gzip.NewReader(bytes.NewReader(packed)) }); err == nil {
			return u.unpack(name, data, depth+1)
		}
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		err = u.unzip(name, data, depth)
	case len(data) > 262 && string(data[257:262]) == "ustar":
		err = u.untar(name, data, depth)
	case int64(len(data)) > u.room:
		err = errTooLarge
	default:
		u.room -= int64(len(data))
		u.visit(name, data)
	}
	if err != nil && !errors.Is(err, errTooLarge) {
		return fmt.Errorf("%s: the archive is damaged: %w", name, err)
	} else if err != nil {
		return fmt.Errorf("%s: %w", name, errTooLarge)
	}
	return nil
}

func (u *unpacker) unzip(name string, data []byte, depth int) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return err
	}
	for _, file := range archive.File {
		if file.FileInfo().IsDir() {
			continue
		}
		content, err := readWithin(u.room, file.Open)
		if err == nil {
			// Windows PowerShell writes backslashes.
			err = u.unpack(path.Join(name, strings.ReplaceAll(file.Name, `\`, "/")), content, depth+1)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (u *unpacker) untar(name string, data []byte, depth int) error {
	archive := tar.NewReader(bytes.NewReader(data))
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return err
		}
		if header.Typeflag != tar.TypeReg {
			continue
		}
		if header.Size > u.room {
			return errTooLarge
		}
		content, err := io.ReadAll(archive)
		if err == nil {
			err = u.unpack(path.Join(name, header.Name), content, depth+1)
		}
		if err != nil {
			return err
		}
	}
}
