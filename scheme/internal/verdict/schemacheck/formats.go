package schemacheck

import (
	"encoding/base64"
	"math"
	"regexp"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
)

// formats are those that decoding into a Go type enforces.
var formats = map[string]func(any) bool{
	openapi.FormatQuantity: ofString(isQuantity),
	"byte":                 ofString(func(text string) bool { _, err := base64.StdEncoding.DecodeString(text); return err == nil }),
	"date-time":            ofString(func(text string) bool { _, err := time.Parse(time.RFC3339, text); return err == nil }),
	"int32":                within(math.MaxInt32),
	"int64":                within(math.MaxInt64),
}

func formatOf(schema *openapi.Schema) string {
	if schema.IntOrString {
		return "int32"
	}
	return schema.Format
}

func ofString(valid func(string) bool) func(any) bool {
	return func(value any) bool {
		text, isString := value.(string)
		return !isString || valid(text)
	}
}

func within(limit int64) func(any) bool {
	return func(value any) bool {
		switch number := value.(type) {
		case int64:
			return -limit-1 <= number && number <= limit
		case float64:
			return math.Abs(number) < float64(limit)
		}
		return true
	}
}

// maxQuantityDigits bounds both a quantity's length and its exponent: parsing 1e10000000 takes seconds.
const maxQuantityDigits = 999

var hugeExponent = regexp.MustCompile(`^\s*[+-]?[\d.]*[eE][+-]?0*[1-9]\d{3}`)

// isHugeQuantity reports whether a text would exceed the limit if it were a quantity.
func isHugeQuantity(text string) bool {
	text = strings.TrimSpace(text)
	if len(text) < len("e1000") || !strings.ContainsRune("+-.0123456789eE", rune(text[0])) {
		return false
	}
	return len(text)-len(strings.TrimLeft(text, "+-.0123456789")) > maxQuantityDigits || hugeExponent.MatchString(text)
}

// MayHoldHugeQuantity is a quick test of an object's JSON, so that most objects needn't be walked by HoldsHugeQuantity.
// It looks for a very long number, or an `e` before at least four characters of a number.
func MayHoldHugeQuantity(json []byte) bool {
	length := 0
	for i, c := range json {
		if length++; (c < '0' || c > '9') && c != '+' && c != '-' && c != '.' {
			length = 0
		}
		if length > maxQuantityDigits || length == len("1000") && i >= length && (json[i-length] == 'e' || json[i-length] == 'E') {
			return true
		}
	}
	return false
}

func isQuantity(text string) bool {
	if isHugeQuantity(text) {
		return false
	}
	_, err := resource.ParseQuantity(strings.TrimSpace(text))
	return err == nil
}

var looseQuantity = regexp.MustCompile(`(?i)^\s*(\d+(?:[.,]\d{1,2})?)\s*([kmgtpe])(i?)b?\s*$`)

// meantQuantity corrects a quantity such as 512MiB, 1 gi or 2GB, or returns "".
func meantQuantity(text string) string {
	match := looseQuantity.FindStringSubmatch(text)
	if match == nil {
		return ""
	}
	suffix := strings.ToUpper(match[2]) + strings.ToLower(match[3])
	if suffix == "K" || match[2] == "m" && strings.HasSuffix(strings.TrimSpace(text), "m") {
		suffix = strings.ToLower(suffix)
	}
	return strings.ReplaceAll(match[1], ",", ".") + suffix
}
