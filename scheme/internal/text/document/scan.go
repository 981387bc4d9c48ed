package document

import "bytes"

// outline is what one cheap pass over YAML can tell without recursion.
type outline struct {
	// tooDeep is the line on which nesting exceeds the limit, or 0.
	tooDeep int
	aliases bool
	// doubtful is set when kubectl might silently drop or change some of the text, so a second parse is needed.
	doubtful bool
	// openQuote is the offset of a quote that never closes, or -1.
	openQuote int
	// action is the offset of the first `{{` that is outside a string or comment, or -1.
	action int
}

type scanner struct {
	outline
	// blocks are the columns of the open block collections.
	blocks []int
	flow   int
	quote  byte
	// inScalar is set while lines indented past the innermost block continue a scalar.
	inScalar, inBlockScalar bool
	// inPlain is set when a flow collection's line ended inside a plain scalar.
	inPlain    bool
	rootColumn int
}

func newScanner() scanner {
	return scanner{outline: outline{openQuote: -1, action: -1}, rootColumn: -1}
}

// inText reports whether a line with the given indentation continues a block scalar or a quoted scalar.
func (s *scanner) inText(indent int) bool {
	return s.quote != 0 || s.inBlockScalar && len(s.blocks) > 0 && indent > s.blocks[len(s.blocks)-1]
}

func scan(text []byte) outline {
	s := newScanner()
	number, offset := 0, 0
	for line := range bytes.Lines(text) {
		number++
		s.scanLine(bytes.TrimRight(line, "\r\n"), offset)
		if offset += len(line); s.tooDeep != 0 {
			s.tooDeep = number
			break
		}
	}
	return s.outline
}

func (s *scanner) scanLine(line []byte, offset int) {
	start := 0
	for start < len(line) && (line[start] == ' ' || line[start] == '\t') {
		start++
	}
	if start == len(line) {
		return
	}
	if bytes.HasPrefix(line, []byte("...")) || bytes.IndexByte(line, '\r') >= 0 {
		s.doubtful = true
	}
	if bytes.HasPrefix(line, []byte("---")) {
		start = len("---")
	} else if s.quote == 0 && s.flow == 0 {
		// After a plain scalar, a template line would look like a continuation of that scalar.
		if s.action < 0 && !s.inText(start) && bytes.HasPrefix(line[start:], []byte("{{")) {
			s.action = offset + start
		}
		if line[start] == '#' || s.inScalar && len(s.blocks) > 0 && start > s.blocks[len(s.blocks)-1] {
			return
		}
		s.inScalar, s.inBlockScalar = false, false
		if s.rootColumn < 0 {
			s.rootColumn = start
			s.doubtful = s.doubtful || line[start] == '{'
		}
		// The parser silently ends a document at a line that is indented less than the first line.
		s.doubtful = s.doubtful || start < s.rootColumn
		for len(s.blocks) > 0 && s.blocks[len(s.blocks)-1] > start {
			s.blocks = s.blocks[:len(s.blocks)-1]
		}
	}
	s.scanTokens(line, start, offset)
}

func (s *scanner) scanTokens(line []byte, start, offset int) {
	endsToken := func(i int) bool { return i >= len(line) || line[i] == ' ' || line[i] == '\t' }
	// token is where the current scalar began, or -1 between tokens.
	token, plain := -1, s.inPlain
	if plain {
		token = start
	}
	for i := start; i < len(line) && s.tooDeep == 0; i++ {
		c := line[i]
		switch {
		case s.quote != 0:
			if c == '\\' && s.quote == '"' {
				i++
			} else if c == s.quote {
				s.quote, s.openQuote = 0, -1
			}
		case c == ' ' || c == '\t':
		case c == '#' && (i == 0 || endsToken(i-1)):
			i = len(line)
		case c == ':' && (endsToken(i+1) || s.flow > 0 && !plain):
			if plain {
				s.doubtful = s.doubtful || mayBeRenamed(bytes.TrimSpace(line[token:i]))
			}
			if token < 0 {
				token = i
			}
			s.openBlock(token)
			token, plain = -1, false
		case (c == '[' || c == '{') && (s.flow > 0 || !plain):
			if s.action < 0 && bytes.HasPrefix(line[i:], []byte("{{")) {
				s.action = offset + i
			}
			s.flow++
			s.checkDepth()
			token, plain = -1, false
		case s.flow > 0 && (c == ']' || c == '}' || c == ','):
			if c != ',' {
				s.flow--
			}
			token, plain = -1, false
		case plain:
		case (c == '-' || c == '?') && endsToken(i+1):
			s.doubtful = s.doubtful || c == '?'
			s.openBlock(i)
		case c == '"' || c == '\'':
			s.quote, s.openQuote = c, offset+i
			if token < 0 {
				token = i
			}
		case (c == '|' || c == '>') && s.flow == 0:
			s.inScalar, s.inBlockScalar = true, true
			return
		case c == '&' || c == '!' || c == '*':
			s.aliases = s.aliases || c == '*'
			s.doubtful = true
			for !endsToken(i+1) && (s.flow == 0 || bytes.IndexByte([]byte(",]}"), line[i+1]) < 0) {
				i++
			}
		default:
			token, plain = i, true
			s.doubtful = s.doubtful || mayBeOctal(line[i:])
		}
	}
	s.inScalar, s.inPlain = plain && s.flow == 0, plain && s.flow > 0
}

func (s *scanner) openBlock(column int) {
	if s.flow == 0 && (len(s.blocks) == 0 || s.blocks[len(s.blocks)-1] < column) {
		s.blocks = append(s.blocks, column)
		s.checkDepth()
	}
}

// checkDepth never overestimates the depth. It may let through twice the limit, which the parsers can handle.
func (s *scanner) checkDepth() {
	if len(s.blocks)+s.flow > MaxDepth {
		s.tooDeep = 1
	}
}

func mayBeOctal(text []byte) bool {
	if text[0] == '-' || text[0] == '+' {
		text = text[1:]
	}
	return len(text) > 2 && text[0] == '0' && text[1] >= '0' && text[1] <= '7'
}

// mayBeRenamed reports whether YAML 1.1 could read a plain key as something other than its text.
func mayBeRenamed(key []byte) bool {
	if len(key) == 0 || bytes.IndexByte([]byte("0123456789+-.~<"), key[0]) >= 0 {
		return true
	}
	if len(key) > len("false") {
		return false
	}
	for _, word := range [...]string{"y", "n", "yes", "no", "on", "off", "true", "false", "null"} {
		if len(word) == len(key) && bytes.EqualFold(key, []byte(word)) {
			return true
		}
	}
	return false
}
