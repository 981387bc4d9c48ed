package lesson

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"regexp"
	"strconv"
	"strings"
)

const protobufMagic = "k8s\x00"

var (
	// dumpRow matches a row of xxd or of hexdump -C, which have an offset before the bytes and their text after.
	dumpRow    = regexp.MustCompile(`^[0-9a-fA-F]{7,8}(?:: (.*?)(?:  .*)?|  (.*?)\s*\|.*\|)$`)
	fieldsRow  = regexp.MustCompile(`(?m)^"Value" : (".*")\r?$`)
	separators = strings.NewReplacer("0x", "", `\x`, "", ",", "", ":", "")
)

// bytesOf reads bytes in the ways that etcdctl, xxd, hexdump and base64 print them, or takes them as they are.
func bytesOf(input string) ([]byte, error) {
	var reply struct{ Kvs []struct{ Value []byte } }
	text := strings.TrimSpace(strings.TrimPrefix(input, "\uFEFF"))
	switch field := fieldsRow.FindStringSubmatch(text); {
	case json.Unmarshal([]byte(text), &reply) == nil && len(reply.Kvs) == 1:
		return reply.Kvs[0].Value, nil
	case len(reply.Kvs) > 1:
		return nil, errors.New("this reply has several values; ask etcd for one key")
	case field != nil:
		value, err := strconv.Unquote(field[1])
		return []byte(value), err
	case strings.Contains(input, protobufMagic), strings.HasPrefix(text, "/"), strings.HasPrefix(text, "{"), strings.HasPrefix(text, "k8s"):
		return withoutKey([]byte(input)), nil
	}
	rows := strings.Split(strings.ReplaceAll(text, "\r", ""), "\n")
	if dumpRow.MatchString(rows[0]) {
		for i, row := range rows {
			if row == "*" {
				return nil, errors.New("this dump has `*` in place of repeated rows; use `hexdump -Cv`, or `xxd` without `-a`")
			}
			// The last row of hexdump is only an offset.
			if rows[i] = ""; dumpRow.MatchString(row) {
				rows[i] = dumpRow.ReplaceAllString(row, "$1$2")
			}
		}
	} else if len(rows) == 2 && strings.HasPrefix(text, `\x2f`) {
		rows = rows[1:]
	}
	packed := strings.Join(strings.Fields(strings.Join(rows, " ")), "")
	encoded, err := hex.DecodeString(separators.Replace(packed))
	if err != nil {
		encoded, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(packed, "="))
	}
	if err != nil {
		return nil, errors.New("this is neither hex nor base64, nor the output of `xxd` or `etcdctl`")
	}
	return withoutKey(encoded), nil
}

// withoutKey drops the line on which etcdctl prints a key, above its value.
func withoutKey(printed []byte) []byte {
	if _, value, found := bytes.Cut(printed, []byte("\n")); found && printed[0] == '/' {
		return value
	}
	return printed
}
