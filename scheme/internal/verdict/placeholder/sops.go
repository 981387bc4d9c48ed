package placeholder

import (
	"encoding/base64"
	"maps"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/secret"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

const sopsKey = "sops"

// IsEncrypted reports whether SOPS has encrypted a value.
func IsEncrypted(text string) bool {
	return strings.HasPrefix(text, "ENC[") && strings.HasSuffix(text, "]")
}

// willBeDecrypted reports whether an object has a SOPS block that is removed before kubectl sees it. A block that
// names no key can't be decrypted, so outside a repository the object is rejected, as kubectl would reject it.
func willBeDecrypted(object *manifest.Object) bool {
	block, _ := object.Value[sopsKey].(map[string]any)
	if block["mac"] == nil && block["version"] == nil {
		return false
	}
	keys := []string{"age", "pgp", "kms", "gcp_kms", "hckms", "azure_kv", "hc_vault", "key_groups"}
	return object.Document.InRepository || slices.ContainsFunc(keys, func(key string) bool { return !fieldpath.IsEmpty(block[key]) })
}

// MarkEncryptedFiles takes a Secret that Kustomize has generated. If its input files are encrypted with SOPS, it marks
// their values as if SOPS had encrypted them in the Secret itself, since Flux decrypts such files before it builds.
func MarkEncryptedFiles(generated []byte) []byte {
	value := manifest.Decode(generated)
	data, isMarked := fieldpath.Path{"data"}.Map(value), false
	for key, encoded := range data {
		text, _ := encoded.(string)
		// A generator always writes valid base64. Anything else is reported by validation.
		content, _ := base64.StdEncoding.DecodeString(text)
		if IsEncrypted(string(content)) || secret.IsSOPS(content) {
			data[key], isMarked = "ENC["+text+"]", true
		}
	}
	if !isMarked {
		return generated
	}
	// An encrypted env file has SOPS's own block among its keys.
	maps.DeleteFunc(data, func(key string, _ any) bool { return strings.HasPrefix(key, sopsKey+"_") })
	value[sopsKey] = map[string]any{"version": ""}
	return manifest.Encode(value)
}
