// Package mutate alters valid objects, for the programs that compare Kindscope with real servers.
package mutate

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"
)

type object = map[string]any

// Removed, as a new value, takes the old one out.
type Removed struct{}

// Changed copies a value with another at a path, making the maps and lists on the way.
func Changed(value any, path []any, to any) any {
	if len(path) == 0 {
		return to
	}
	_, removes := to.(Removed)
	removes = removes && len(path) == 1
	if index, isIndex := path[0].(int); isIndex {
		list, _ := value.([]any)
		if list = slices.Clone(list); len(list) <= index {
			list = append(list, nil)
		}
		if list[index] = Changed(list[index], path[1:], to); removes {
			return slices.Delete(list, index, index+1)
		}
		return list
	}
	fields, key := object{}, path[0].(string)
	if old, isMap := value.(object); isMap {
		fields = maps.Clone(old)
	}
	if fields[key] = Changed(fields[key], path[1:], to); removes {
		delete(fields, key)
	}
	return fields
}

// KubectlHandles are the fields that kubectl acts on before a server could.
func KubectlHandles(path []any) bool {
	return slices.Contains([]string{"[apiVersion]", "[kind]", "[metadata namespace]", "[metadata resourceVersion]"}, fmt.Sprint(path))
}

// Keys fills in the certificates that some kinds need. Ed25519 signs without chance, so they never change.
func Keys() *strings.Replacer {
	private := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	request, err := x509.CreateCertificateRequest(nil, &x509.CertificateRequest{}, private)
	root := &x509.Certificate{SerialNumber: big.NewInt(1), IsCA: true, BasicConstraintsValid: true, NotAfter: time.Date(2099, 1, 1, 0, 0, 0, 0, time.UTC)}
	certificate, failure := x509.CreateCertificate(nil, root, root, private.Public(), private)
	if err = errors.Join(err, failure); err != nil {
		panic(err)
	}
	return strings.NewReplacer(
		"$STUB", base64.StdEncoding.EncodeToString(request),
		"$CSR", base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE REQUEST", Bytes: request})),
		"$ROOT", strconv.Quote(string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}))),
		"$64", strings.Repeat("x", 64),
	)
}
