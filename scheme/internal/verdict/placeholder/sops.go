package placeholder

import (
	"slices"
	"strings"

	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

const sopsKey = "sops"

func isEncrypted(text string) bool {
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
