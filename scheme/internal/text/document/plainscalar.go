package document

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// oneLineText reads a key or a scalar in a flow collection: a quoted one without escapes, or a plain one.
func (r *plainReader) oneLineText(inFlow bool) (text string, quoted bool) {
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
	return r.plainText(inFlow), false
}

// plainText reads up to a colon, a comment or the end of the line.
func (r *plainReader) plainText(inFlow bool) string {
	line, end := r.line, 0
	for ; end < len(line); end++ {
		c := line[end]
		if c == ':' && (end+1 == len(line) || line[end+1] == ' ') || c == '#' && line[end-1] == ' ' || inFlow && strings.IndexByte(",?[]{}", c) >= 0 {
			break
		}
	}
	r.advance(end)
	for end > 0 && line[end-1] == ' ' {
		end--
	}
	return line[:end]
}

// nextOfScalar moves to the next line that isn't blank, and returns what the line breaks fold into.
func (r *plainReader) nextOfScalar() string {
	blanks := 0
	for r.takeLine() && r.line == "" {
		blanks++
	}
	if blanks == 0 {
		return " "
	}
	return strings.Repeat("\n", blanks)
}

// foldedText reads a plain scalar and moves past it. The scalar continues on lines that are indented more than its parent.
func (r *plainReader) foldedText(parent int) string {
	text, _ := r.oneLineText(false)
	var more []byte
	for r.line == "" && !r.failed {
		fold := r.nextOfScalar()
		if r.column <= parent || r.atLineEnd() {
			if r.atLineEnd() {
				r.nextLine()
			}
			return text + string(more)
		}
		more = append(append(more, fold...), r.plainText(false)...)
	}
	if !r.atLineEnd() {
		r.fail()
	}
	r.nextLine()
	return text + string(more)
}

// quotedText reads a quoted scalar, which may have escapes and several lines.
func (r *plainReader) quotedText(parent int) string {
	quote, special := r.line[0], "'"
	if quote == '"' {
		special = `"\`
	}
	var text []byte
	for r.line = r.line[1:]; !r.failed; {
		end := strings.IndexAny(r.line, special)
		if end < 0 {
			text = append(append(text, r.line...), r.nextOfScalar()...)
		} else if piece := r.line[:end]; r.line[end] == '\\' {
			r.line = r.line[end+1:]
			text = append(append(text, piece...), r.escape()...)
		} else if quote == '\'' && strings.HasPrefix(r.line[end:], "''") {
			text, r.line = append(text, r.line[:end+1]...), r.line[end+2:]
		} else if r.advance(end + 1); text == nil {
			return piece
		} else {
			return string(text) + piece
		}
		if r.column <= parent {
			r.fail()
		}
	}
	return ""
}

// escape reads what follows a backslash, if it is one of the usual escapes.
func (r *plainReader) escape() string {
	const names, meanings = "nrt\"\\ ", "\n\r\t\"\\ "
	if r.line == "" && !r.trimmed {
		return strings.TrimPrefix(r.nextOfScalar(), " ")
	}
	if at := strings.Index(names, r.line[:min(len(r.line), 1)]); at >= 0 && r.line != "" {
		r.line = r.line[1:]
		return meanings[at : at+1]
	}
	if digits, isUnicode := strings.CutPrefix(r.line, "u"); isUnicode && len(digits) >= 4 {
		if code, err := strconv.ParseUint(digits[:4], 16, 16); err == nil && utf8.ValidRune(rune(code)) {
			r.line = digits[4:]
			return string(rune(code))
		}
	}
	r.fail()
	return ""
}

// blockScalar reads a `|` or `>` scalar, and moves past it.
func (r *plainReader) blockScalar(parent int) any {
	header, _, _ := strings.Cut(r.line, " ")
	folds, chomping, indent := header[0] == '>', header[1:], 0
	if at := strings.IndexAny(chomping, "123456789"); at >= 0 {
		indent, chomping = parent+int(chomping[at]-'0'), chomping[:at]+chomping[at+1:]
	}
	if r.advance(len(header)); !r.atLineEnd() || chomping != "" && chomping != "-" && chomping != "+" {
		return r.fail()
	}
	var text []byte
	widestBlank, blanks, lines, wasIndented := 0, 0, 0, false
	for r.rest != "" {
		line, rest := cutLine(r.rest)
		spaces := countSpaces(line)
		if spaces == len(line) && (indent == 0 || spaces <= indent) {
			r.rest, widestBlank, blanks = rest, max(widestBlank, spaces), blanks+1
			continue
		}
		if indent == 0 {
			if indent = max(spaces, widestBlank, parent+1); line[spaces] == '\t' {
				return r.fail()
			}
		}
		if spaces < indent {
			break
		}
		isIndented := line[indent] == ' ' || line[indent] == '\t'
		switch joins := folds && !wasIndented && !isIndented; {
		case r.skimming:
		case lines > 0 && joins && blanks == 0:
			text = append(append(text, ' '), line[indent:]...)
		case lines > 0 && !joins:
			blanks++
			fallthrough
		default:
			text = append(append(text, strings.Repeat("\n", blanks)...), line[indent:]...)
		}
		r.rest, blanks, lines, wasIndented = rest, 0, lines+1, isIndented
	}
	if lines > 0 && chomping != "-" && !r.skimming {
		text = append(text, '\n')
	}
	if chomping == "+" {
		text = append(text, strings.Repeat("\n", blanks)...)
	}
	r.nextLine()
	return r.stringValue(string(text))
}

func (r *plainReader) stringValue(text string) any {
	if r.skimming {
		return nil
	}
	r.writeString(text)
	return text
}

func (r *plainReader) plainValue(text string) any {
	switch {
	// Only infinities and NaN, which JSON lacks, can make a scalar an error.
	case r.skimming && !isInfinityLike(text):
		return nil
	case isCurlyQuoted(text):
		return r.fail()
	case isSurelyString(text):
		return r.stringValue(text)
	}
	r.write(text)
	switch text {
	case "true", "false":
		return text == "true"
	case "null":
		return nil
	}
	// Accept only decimals in their shortest form: 010 is octal, and 1.0 is sent as 1.
	if number, err := strconv.ParseInt(text, 10, 64); err == nil && strconv.FormatInt(number, 10) == text {
		return number
	}
	if number, err := strconv.ParseFloat(text, 64); err == nil && strings.Contains(text, ".") && strconv.FormatFloat(number, 'f', -1, 64) == text {
		return number
	}
	return r.fail()
}

func isInfinityLike(text string) bool {
	return len(text) <= len("-.inf") && strings.Contains(text, ".") && strings.ContainsAny(text, "nN")
}

// isSurelyString reports whether a plain scalar can't be a number, boolean, null or timestamp.
func isSurelyString(text string) bool {
	if !mayBeRenamed([]byte(text[:min(len(text), len("false")+1)])) {
		return true
	}
	if text == "" || strings.IndexByte("0123456789+-.", text[0]) < 0 || isInfinityLike(text) {
		return false
	}
	// An argument such as -c isn't a number, although c is a hexadecimal digit.
	if len(text) > 1 && text[0] == '-' && strings.IndexByte("0123456789._", text[1]) < 0 {
		return true
	}
	const ofNumbersAndTimes = "0123456789abcdefABCDEFxXoO_+-.:, tTzZ"
	return strings.Trim(text, ofNumbersAndTimes) != "" || strings.Count(text, ".") > 1 && !strings.Contains(text, "-")
}

func (r *plainReader) writeString(text string) {
	if r.skimming {
		return
	}
	const hex = "0123456789abcdef"
	json, start := append(r.json, '"'), 0
	for i := range len(text) {
		c := text[i]
		if c >= ' ' && c != '"' && c != '\\' {
			continue
		}
		switch json, start = append(json, text[start:i]...), i+1; {
		case c == '\n':
			json = append(json, `\n`...)
		case c >= ' ':
			json = append(json, '\\', c)
		default:
			json = append(json, '\\', 'u', '0', '0', hex[c>>4], hex[c&0xf])
		}
	}
	r.json = append(append(json, text[start:]...), '"')
}
