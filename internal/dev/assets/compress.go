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
	"strconv"
)

type compressor func([]byte) ([]byte, error)

// writeCompressed keeps the result for the next build, since compressing takes up to a minute.
func writeCompressed(name string, data []byte, compress compressor) error {
	kept := filepath.Join(workDir, fmt.Sprintf("%s.quick-%t", filepath.Base(name), *quick))
	sum := sha256.Sum256(data)
	earlier, _ := os.ReadFile(kept)
	if compressed, same := bytes.CutSuffix(earlier, sum[:]); same {
		return write(name, compressed)
	}
	compressed, err := compress(data)
	if err != nil {
		return fmt.Errorf("compressing %s: %w", name, err)
	}
	return errors.Join(write(name, compressed), os.WriteFile(kept, append(compressed, sum[:]...), 0o644))
}

func gzipped(data []byte) ([]byte, error) {
	var compressed bytes.Buffer
	level := gzip.BestCompression
	if *quick {
		level = gzip.BestSpeed
	}
	writer, _ := gzip.NewWriterLevel(&compressed, level)
	_, err := writer.Write(data)
	err = errors.Join(err, writer.Close())
	return compressed.Bytes(), err
}

func brotli(quality int) compressor {
	if *quick {
		quality = 1
	}
	return func(data []byte) ([]byte, error) {
		command := exec.Command("node", "web/brotli.mjs", strconv.Itoa(quality))
		command.Stdin, command.Stderr = bytes.NewReader(data), os.Stderr
		return command.Output()
	}
}

func copyBrotliDecoder() error {
	decoder, err := os.ReadFile("web/node_modules/brotli-dec-wasm/pkg/brotli_dec_wasm_bg.wasm")
	if err != nil {
		return err
	}
	return writeCompressed("brotli.wasm.gz", decoder, gzipped)
}
