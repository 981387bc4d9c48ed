package document

import (
	"strings"
	"unicode/utf8"
)

// plainReader reads the YAML that most manifests are written in, several times faster than a full
// parser: block maps and lists, scalars of every style, and flow collections that fit on a line. It
// gives up on anything else, and on anything that could be an error or be silently changed, so its
// results need no further checks. FuzzPlainAgreesWithKubectlsParser compares it with kubectl's parser.
type plainReader struct {
	// line is what is left of the current line, and column where that starts. At the end it is -1.
	line, rest string
	column     int
	// trimmed is set when the line ended in spaces.
	trimmed bool
	hasTabs bool
	json    []byte
	failed  bool
	// skimmed is a key whose values are only checked for their syntax. skimming is set while such a value is read.
	skimmed  string
	skimming bool
}

const plainDepth = 60

func readPlain(text []byte) (value any, json []byte, ok bool) {
	return (&plainReader{json: make([]byte, 0, len(text))}).read(text)
}

// Outline parses a document but replaces each map under the given key with null, which is much
// faster than a full parse. It returns nil unless the whole document is certain to parse.
func (d Document) Outline(key string) (value any, json []byte) {
	if value, json, ok := (&plainReader{skimmed: key}).read(d.Text); ok && d.Format == YAML {
		return value, json
	}
	return nil, nil
}

func (r *plainReader) read(text []byte) (value any, json []byte, ok bool) {
	if !r.allowsCharacters(text) {
		return nil, nil, false
	}
	r.rest = string(text)
	if r.nextLine(); r.column == 0 && r.line == "---" {
		r.nextLine()
	}
	if r.column != 0 && !r.atDash() {
		return nil, nil, false
	}
	value = r.collection(0)
	return value, r.json, !r.failed && r.column < 0
}

// allowsCharacters returns false for characters that YAML forbids or treats as line breaks, and for the replacement character U+FFFD.
func (r *plainReader) allowsCharacters(text []byte) bool {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c-' ' <= '~'-' ', c == '\n':
		case c == '\t':
			r.hasTabs = true
		case c == '\r' && i+1 < len(text) && text[i+1] == '\n':
		default:
			char, size := utf8.DecodeRune(text[i:])
			if char < 0xA0 || char == '\u2028' || char == '\u2029' || char == '\uFEFF' || 0xFFFD <= char && char <= 0xFFFF {
				return false
			}
			i += size - 1
		}
	}
	return true
}

func (r *plainReader) fail() any {
	r.failed, r.line, r.rest, r.column = true, "", "", -1
	return nil
}

// takeLine moves to the next line, even a blank one, and reports whether there is one.
func (r *plainReader) takeLine() bool {
	if r.rest == "" {
		r.line, r.column = "", -1
		return false
	}
	var line string
	line, r.rest = cutLine(r.rest)
	end := len(line)
	for end > 0 && line[end-1] == ' ' {
		end--
	}
	r.line, r.column, r.trimmed = line[:end], 0, end < len(line)
	if r.advance(0); r.hasTabs && strings.IndexByte(r.line, '\t') >= 0 {
		r.fail()
	}
	return !r.failed
}

func cutLine(text string) (line, rest string) {
	if end := strings.IndexByte(text, '\n'); end >= 0 {
		text, rest = text[:end], text[end+1:]
	}
	return strings.TrimSuffix(text, "\r"), rest
}

func (r *plainReader) nextLine() {
	for r.takeLine() && r.atLineEnd() {
		continue
	}
}

// advance moves past some characters and the spaces after them.
func (r *plainReader) advance(count int) {
	count += countSpaces(r.line[count:])
	r.line, r.column = r.line[count:], r.column+count
}

func countSpaces(text string) (count int) {
	const eight = "        "
	for len(text)-count >= len(eight) && text[count:count+len(eight)] == eight {
		count += len(eight)
	}
	for count < len(text) && text[count] == ' ' {
		count++
	}
	return count
}

func (r *plainReader) atLineEnd() bool { return r.line == "" || r.line[0] == '#' }

func (r *plainReader) atDash() bool { return r.line == "-" || strings.HasPrefix(r.line, "- ") }

func (r *plainReader) atColon() bool { return r.line == ":" || strings.HasPrefix(r.line, ": ") }

func (r *plainReader) atKey() bool {
	ahead := *r
	ahead.oneLineText(false)
	return ahead.atColon()
}

func (r *plainReader) write(json string) {
	if !r.skimming {
		r.json = append(r.json, json...)
	}
}

// separate writes a comma unless this is a collection's first entry.
func (r *plainReader) separate(entries int) {
	if entries > 0 {
		r.write(",")
	}
}

func (r *plainReader) collection(depth int) any {
	switch {
	case depth > plainDepth:
		return r.fail()
	case r.atDash():
		return r.blockList(depth)
	}
	return r.blockMap(depth)
}

func (r *plainReader) blockMap(depth int) any {
	var fields map[string]any
	if !r.skimming {
		fields = map[string]any{}
	}
	column := r.column
	for r.write("{"); r.column == column && !r.failed; {
		key := r.key(fields, false)
		if value := r.valueOf(key, column, depth); fields != nil {
			fields[key] = value
		}
	}
	if r.write("}"); r.column > column {
		return r.fail()
	}
	return fields
}

// valueOf reads what follows the colon of a key that starts at the given column.
func (r *plainReader) valueOf(key string, column, depth int) any {
	if !r.atLineEnd() {
		return r.leaf(column, depth)
	}
	switch r.nextLine(); {
	// A list may have the same indentation as its key.
	case r.column >= column && r.atDash():
		return r.collection(depth + 1)
	case r.column <= column:
	case !r.atKey():
		return r.leaf(column, depth)
	case key == r.skimmed && key != "" && !r.skimming:
		r.skimming = true
		r.collection(depth + 1)
		r.skimming = false
	default:
		return r.collection(depth + 1)
	}
	r.write("null")
	return nil
}

func (r *plainReader) blockList(depth int) any {
	items, column := []any{}, r.column
	for r.write("["); r.column == column && r.atDash(); {
		r.separate(len(items))
		var item any
		if r.advance(1); r.atDash() || r.atKey() {
			item = r.collection(depth + 1)
		} else {
			item = r.leaf(column, depth)
		}
		if !r.skimming {
			items = append(items, item)
		}
	}
	if r.write("]"); r.column > column {
		return r.fail()
	}
	return items
}

func (r *plainReader) key(fields map[string]any, inFlow bool) string {
	const longest = 500
	start := r.column
	key, quoted := r.oneLineText(inFlow)
	if _, repeated := fields[key]; repeated || !r.atColon() || r.column-start > longest || !quoted && !r.allowsKey(key) {
		r.fail()
		return ""
	}
	r.separate(len(fields))
	r.writeString(key)
	r.write(":")
	r.advance(1)
	return key
}

// allowsKey returns false for a key that YAML would rename. While skimming, it allows keys whose renaming can't cause an error.
func (r *plainReader) allowsKey(key string) bool {
	return !mayBeRenamed([]byte(key)) && !isCurlyQuoted(key) || r.skimming && key != "" && !strings.EqualFold(key, "null") && !strings.ContainsAny(key[:1], "0123456789+-.~<")
}

// leaf reads a scalar or flow collection inside the block collection at a column, and moves past its last line.
func (r *plainReader) leaf(parent, depth int) (value any) {
	switch {
	case r.line == "":
		return r.fail()
	case r.line[0] == '|' || r.line[0] == '>':
		return r.blockScalar(parent)
	case r.line[0] == '"' || r.line[0] == '\'':
		value = r.stringValue(r.quotedText(parent))
	case r.line[0] == '{' || r.line[0] == '[':
		value = r.inFlow(depth + 1)
	default:
		return r.plainValue(r.foldedText(parent))
	}
	if !r.atLineEnd() {
		return r.fail()
	}
	r.nextLine()
	return value
}

func (r *plainReader) inFlow(depth int) any {
	switch {
	case depth > plainDepth:
		return r.fail()
	case strings.HasPrefix(r.line, "{"):
		fields := map[string]any{}
		r.flow("}", func() {
			key := r.key(fields, true)
			fields[key] = r.inFlow(depth + 1)
		})
		return fields
	case strings.HasPrefix(r.line, "["):
		items := []any{}
		r.flow("]", func() {
			r.separate(len(items))
			items = append(items, r.inFlow(depth+1))
		})
		return items
	}
	text, quoted := r.oneLineText(true)
	if quoted {
		return r.stringValue(text)
	}
	return r.plainValue(text)
}

func (r *plainReader) flow(closing string, entry func()) {
	r.write(r.line[:1])
	r.advance(1)
	for more := !strings.HasPrefix(r.line, closing); more && !r.failed; {
		entry()
		if more = strings.HasPrefix(r.line, ","); more {
			r.advance(1)
		}
	}
	if !strings.HasPrefix(r.line, closing) {
		r.fail()
		return
	}
	r.write(closing)
	r.advance(1)
}
