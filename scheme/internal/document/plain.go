package document

import (
	"strconv"
	"strings"
)

// plainReader reads the YAML that most manifests are written in, several times faster than a full
// parser: ASCII block maps and lists whose scalars and flow collections each fit on a line. It gives
// up on anything else, and on anything that could be an error or a silent loss, so what it does read
// needs no second look. FuzzPlainAgreesWithKubectlsParser holds it to kubectl's meaning.
type plainReader struct {
	// line is what is left of the current line, and column where that starts. At the end it is -1.
	line, rest string
	column     int
	json       []byte
	failed     bool
}

const plainDepth = 50

func readPlain(text []byte) (value any, json []byte, ok bool) {
	for i, c := range text {
		if c > '~' || c < ' ' && c != '\n' && (c != '\r' || i+1 == len(text) || text[i+1] != '\n') {
			return nil, nil, false
		}
	}
	r := plainReader{rest: string(text), json: make([]byte, 0, len(text))}
	if r.nextLine(); r.column == 0 && r.line == "---" {
		r.nextLine()
	}
	if r.column != 0 {
		return nil, nil, false
	}
	value = r.blockMap(0)
	return value, r.json, !r.failed && r.column < 0
}

func (r *plainReader) fail() any {
	r.failed, r.line, r.rest, r.column = true, "", "", -1
	return nil
}

func (r *plainReader) nextLine() {
	for r.rest != "" {
		r.line, r.rest, _ = strings.Cut(r.rest, "\n")
		r.line, r.column = strings.TrimRight(r.line, " \r"), 0
		if r.advance(0); !r.atLineEnd() {
			return
		}
	}
	r.line, r.column = "", -1
}

// advance moves past some characters and the spaces after them.
func (r *plainReader) advance(count int) {
	for count < len(r.line) && r.line[count] == ' ' {
		count++
	}
	r.line, r.column = r.line[count:], r.column+count
}

func (r *plainReader) atLineEnd() bool { return r.line == "" || r.line[0] == '#' }

func (r *plainReader) atDash() bool { return r.line == "-" || strings.HasPrefix(r.line, "- ") }

func (r *plainReader) atColon() bool { return r.line == ":" || strings.HasPrefix(r.line, ": ") }

// separate writes a comma unless this is a collection's first entry.
func (r *plainReader) separate(entries int) {
	if entries > 0 {
		r.json = append(r.json, ',')
	}
}

func (r *plainReader) blockMap(depth int) any {
	fields, column := map[string]any{}, r.column
	for r.json = append(r.json, '{'); r.column == column && !r.failed; {
		key := r.key(fields, false)
		if !r.atLineEnd() {
			fields[key] = r.lastOnLine(depth)
			continue
		}
		// A list may stand at its key's own column.
		if r.nextLine(); r.column > column || r.column == column && r.atDash() {
			fields[key] = r.block(depth + 1)
		} else {
			fields[key], r.json = nil, append(r.json, "null"...)
		}
	}
	if r.json = append(r.json, '}'); r.column > column {
		return r.fail()
	}
	return fields
}

func (r *plainReader) block(depth int) any {
	if depth > plainDepth {
		return r.fail()
	}
	if !r.atDash() {
		return r.blockMap(depth)
	}
	items, column := []any{}, r.column
	for r.json = append(r.json, '['); r.column == column && r.atDash(); {
		r.separate(len(items))
		r.advance(1)
		ahead := *r
		if ahead.text(false); ahead.atColon() {
			items = append(items, r.blockMap(depth+1))
		} else {
			items = append(items, r.lastOnLine(depth))
		}
	}
	if r.json = append(r.json, ']'); r.column > column {
		return r.fail()
	}
	return items
}

func (r *plainReader) key(fields map[string]any, inFlow bool) string {
	const longest = 500
	start := r.column
	key, quoted := r.text(inFlow)
	if _, repeated := fields[key]; repeated || !r.atColon() || r.column-start > longest || !quoted && mayBeRenamed([]byte(key)) {
		r.fail()
		return ""
	}
	r.separate(len(fields))
	r.json = append(appendQuoted(r.json, key), ':')
	r.advance(1)
	return key
}

func (r *plainReader) lastOnLine(depth int) any {
	value := r.inline(depth+1, false)
	if !r.atLineEnd() {
		return r.fail()
	}
	r.nextLine()
	return value
}

func (r *plainReader) inline(depth int, inFlow bool) any {
	switch {
	case depth > plainDepth:
		return r.fail()
	case strings.HasPrefix(r.line, "{"):
		fields := map[string]any{}
		r.flow('}', func() {
			key := r.key(fields, true)
			fields[key] = r.inline(depth+1, true)
		})
		return fields
	case strings.HasPrefix(r.line, "["):
		items := []any{}
		r.flow(']', func() {
			r.separate(len(items))
			items = append(items, r.inline(depth+1, true))
		})
		return items
	}
	text, quoted := r.text(inFlow)
	switch {
	case quoted || isSurelyString(text):
		r.json = appendQuoted(r.json, text)
		return text
	case text == "true" || text == "false":
		r.json = append(r.json, text...)
		return text == "true"
	case text == "null":
		r.json = append(r.json, text...)
		return nil
	}
	// Only decimal spelled the shortest way: 010 is octal.
	number, err := strconv.ParseInt(text, 10, 64)
	if err != nil || strconv.FormatInt(number, 10) != text {
		return r.fail()
	}
	r.json = append(r.json, text...)
	return number
}

func (r *plainReader) flow(closing byte, entry func()) {
	r.json = append(r.json, r.line[0])
	r.advance(1)
	for more := r.line == "" || r.line[0] != closing; more && !r.failed; {
		entry()
		if more = strings.HasPrefix(r.line, ","); more {
			r.advance(1)
		}
	}
	if r.line == "" || r.line[0] != closing {
		r.fail()
		return
	}
	r.json = append(r.json, closing)
	r.advance(1)
}

// text reads a scalar: a quoted one without escapes, or a plain one up to a colon or comment.
func (r *plainReader) text(inFlow bool) (text string, quoted bool) {
	if r.line == "" || strings.IndexByte("[]{},#&*!|>%@`?:", r.line[0]) >= 0 || r.atDash() {
		r.fail()
		return "", false
	}
	if quote := r.line[0]; quote == '"' || quote == '\'' {
		end := strings.IndexByte(r.line[1:], quote)
		if end < 0 || quote == '"' && strings.Contains(r.line[:end+1], `\`) {
			r.fail()
			return "", false
		}
		text = r.line[1 : end+1]
		r.advance(end + 2)
		return text, true
	}
	end := 1
	for ; end < len(r.line); end++ {
		c := r.line[end]
		if c == ':' && (end+1 == len(r.line) || r.line[end+1] == ' ') || c == '#' && r.line[end-1] == ' ' || inFlow && strings.IndexByte(",?[]{}", c) >= 0 {
			break
		}
	}
	text = strings.TrimRight(r.line[:end], " ")
	r.advance(end)
	return text, false
}

// isSurelyString reports whether a plain scalar can be no number, boolean, null or timestamp.
func isSurelyString(text string) bool {
	if !mayBeRenamed([]byte(text)) {
		return true
	}
	if text == "" || strings.IndexByte("0123456789+-.", text[0]) < 0 || len(text) <= len("-.inf") && strings.Contains(text, ".") && strings.ContainsAny(text, "nN") {
		return false
	}
	const ofNumbersAndTimes = "0123456789abcdefABCDEFxXoO_+-.:, tTzZ"
	return strings.Trim(text, ofNumbersAndTimes) != "" || strings.Count(text, ".") > 1 && !strings.Contains(text, "-")
}

// appendQuoted writes printable ASCII as a JSON string.
func appendQuoted(json []byte, text string) []byte {
	if strings.ContainsAny(text, `"\`) {
		return strconv.AppendQuote(json, text)
	}
	return append(append(append(json, '"'), text...), '"')
}
