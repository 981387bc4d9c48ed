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

// willBeDecrypted reports whether an object has a SOPS block that is gone before kubectl sees it.
// A block that names no key can't be decrypted, so outside a repository kubectl's refusal of it stands.
func willBeDecrypted(object *manifest.Object) bool {
	block, _ := object.Value[sopsKey].(map[string]any)
	if block["mac"] == nil && block["version"] == nil {
		return false
	}
	keys := []string{"age", "pgp", "kms", "gcp_kms", "hckms", "azure_kv", "hc_vault", "key_groups"}
	return object.Document.InRepository || slices.ContainsFunc(keys, func(key string) bool { return !fieldpath.IsEmpty(block[key]) })
}

// MarkEncryptedFiles takes a Secret that Kustomize has generated. If it was made from files that SOPS has encrypted,
// which Flux decrypts before it builds, the result is as if SOPS had encrypted those values in the Secret itself.
func MarkEncryptedFiles(generated []byte) []byte {
	value := manifest.Decode(generated)
	data, isMarked := fieldpath.Path{"data"}.Map(value), false
	for key, encoded := range data {
		text, _ := encoded.(string)
		// What isn't base64 is no generator's work, and gets its own problem.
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
