package secret

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// signs are the indications of a Secret among a text's words. They are found whether or not the text parses.
type signs struct {
	// secretKind is `kind: Secret`, which a reference to a Secret has too, and secretType a type such as `Opaque`.
	secretKind, secretType bool
	// valuesKey is a key that is used only for a Secret's values.
	valuesKey bool
	// dataPatch is a JSON patch's path into `data`, and encoded a Secret in protobuf.
	dataPatch, encoded bool
	// The rest count keys, and those with certain values.
	data, metadata     int
	kinds, apiVersions int
	configMaps, groups int
}

func (s signs) any() bool {
	return s.secretKind || s.secretType || s.valuesKey || s.dataPatch || s.encoded || s.data > 0
}

// inBrokenText clears `data` only if the text names an object that it can belong to.
func (s signs) inBrokenText() bool {
	dataIsOwned := s.kinds >= s.apiVersions && (s.configMaps > 0 || s.groups > 0 && s.groups == s.apiVersions)
	return s.secretKind || s.secretType || s.valuesKey || s.dataPatch || s.encoded || s.data > 0 && !dataIsOwned
}

// inProse is for comments and strings, which often mention Secrets without showing one.
func (s signs) inProse() bool {
	return s.valuesKey || s.encoded || (s.secretKind || s.secretType) && (s.data > 0 || s.dataPatch)
}

// protobufSecret matches the envelope of a Secret in etcd: in base64, in hex, or escaped.
var protobufSecret = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)azhzAAoMCgJ2MRIGU2VjcmV0|6b3873000a0c0a027631120653656372|k8s[^.].{0,24}v1(?:\\\w+|[\x00-\x1f.]){2}Secret`)
})

func isEncoded(text []byte) bool {
	start := bytes.Join(bytes.Fields(text[:min(len(text), 400)]), nil)
	return slices.ContainsFunc([]string{"azhz", "6b38", "6B38", "k8s"}, func(mark string) bool { return bytes.Contains(start, []byte(mark)) }) && protobufSecret().Match(start)
}

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '/' || c == '.'
}

// signsIn ignores punctuation where it can, since that is what typos often break.
func signsIn(text []byte) signs {
	s := signs{encoded: isEncoded(text)}
	var previous []byte
	startsLine := true
	for at := 0; at < len(text); {
		start := at
		for at < len(text) && isWordByte(text[at]) {
			at++
		}
		if at > start {
			s.add(previous, text[start:at], isKey(text[at:], startsLine))
			previous, startsLine = text[start:at], false
			continue
		}
		startsLine = startsLine || text[at] == '\n'
		// A string may spell its line breaks and tabs.
		if at++; text[at-1] == '\\' && at < len(text) && strings.IndexByte("nrt", text[at]) >= 0 {
			at++
		}
	}
	return s
}

// isKey decides from what follows a word whether it is a key. A word that is alone on its line may have lost its colon.
func isKey(rest []byte, startsLine bool) bool {
	for _, c := range rest {
		if c != ' ' && c != '\t' && c != '"' && c != '\'' && c != '\\' {
			return c == ':' || c == '{' || startsLine && (c == '\n' || c == '\r')
		}
	}
	return startsLine
}

func (s *signs) add(previous, word []byte, isKey bool) {
	switch {
	case resembles(previous, "kind"):
		s.kinds++
		if s.secretKind = s.secretKind || isSecretKind(string(word)); resembles(word, "ConfigMap") {
			s.configMaps++
		}
	case resembles(previous, "apiVersion"):
		if s.apiVersions++; bytes.IndexByte(word, '/') > 0 {
			s.groups++
		}
	case resembles(previous, "type"):
		s.secretType = s.secretType || isSecretType(string(word))
	case string(previous) == "path":
		s.dataPatch = s.dataPatch || isDataPointer(string(word))
	}
	switch {
	case !isKey:
	case resembles(word, "data"), string(word) == "literals":
		s.data++
	case resembles(word, "metadata"):
		s.metadata++
	case resembles(word, "stringData"), resembles(word, "secretGenerator"):
		s.valuesKey = true
	}
}

// isSecretKind is also true while the word is being typed.
func isSecretKind(kind string) bool {
	return len(kind) >= len("Sec") && strings.HasPrefix("secret", strings.ToLower(kind)) ||
		resembles(kind, "Secret") || resembles(kind, "SecretList") || resembles(kind, "SecretGenerator")
}

func isSecretType(name string) bool {
	group, _, _ := strings.Cut(name, "/")
	return resembles(name, "Opaque") || group == "kubernetes.io" || group == "bootstrap.kubernetes.io" || strings.HasPrefix(name, "helm.sh/release")
}

func isDataPointer(path string) bool {
	return strings.HasPrefix(path+"/", "/data/") || strings.HasPrefix(path+"/", "/stringData/")
}

// resembles reports whether a word differs from the right one only by case and one typo.
func resembles[Word string | []byte](word Word, right string) bool {
	if len(word) > len(right)+1 || len(word) < len(right)-1 {
		return false
	}
	// common counts the letters that agree, from a position in each.
	common := func(i, j int) (count int) {
		for i+count < len(word) && j+count < len(right) && word[i+count]|0x20 == right[j+count]|0x20 {
			count++
		}
		return count
	}
	at := common(0, 0)
	restAgrees := func(i, j int) bool { return len(word)-i == len(right)-j && i+common(i, j) >= len(word) }
	swapped := common(at, at+1) > 0 && common(at+1, at) > 0
	return restAgrees(at+1, at+1) || restAgrees(at+1, at) || restAgrees(at, at+1) || swapped && restAgrees(at+2, at+2)
}
