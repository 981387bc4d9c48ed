package main

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// writeCompressed compresses as the name's extension says. That takes many seconds, so it leaves
// a file alone that was made from the same data.
func writeCompressed(name string, data []byte) error {
	stampFile := filepath.Join(workDir, filepath.Base(name)+".sha256")
	stamp := func(compressed []byte) []byte {
		return fmt.Appendf(nil, "%x %x", sha256.Sum256(data), sha256.Sum256(compressed))
	}
	earlier, _ := os.ReadFile(filepath.Join(buildDir, name))
	if recorded, _ := os.ReadFile(stampFile); bytes.Equal(recorded, stamp(earlier)) {
		return nil
	}
	compress := gzipped
	if filepath.Ext(name) == ".br" {
		compress = brotli
	}
	compressed, err := compress(data)
	if err != nil {
		return fmt.Errorf("compressing %s: %w", name, err)
	}
	return errors.Join(write(name, compressed), os.WriteFile(stampFile, stamp(compressed), 0o644))
}

func gzipped(data []byte) ([]byte, error) {
	var compressed bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&compressed, gzip.BestCompression)
	_, err := writer.Write(data)
	err = errors.Join(err, writer.Close())
	return compressed.Bytes(), err
}

func brotli(data []byte) ([]byte, error) {
	command := exec.Command("node", "web/brotli.mjs")
	command.Stdin, command.Stderr = bytes.NewReader(data), os.Stderr
	return command.Output()
}

func copyBrotliDecoder() error {
	decoder, err := os.ReadFile("web/node_modules/brotli-dec-wasm/pkg/brotli_dec_wasm_bg.wasm")
	if err != nil {
		return err
	}
	return writeCompressed("brotli.wasm.gz", decoder)
}
