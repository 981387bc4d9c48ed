package apicall

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// curlCommand finds curl where a command begins, or after the prefix of a log's line.
var curlCommand = regexp.MustCompile("(?:^|[\\s;&|(`/])curl(?:\\.exe)?\\s")

// curlLetters are curl's short options that take a value, or that choose the method.
var curlLetters = map[byte]string{'X': "request", 'd': "data", 'F': "form", 'T': "upload-file", 'G': "get", 'I': "head"}

const lettersWithValue = "XdFTAbcCDeEHKmoPQrtuUwxyYz"

// curlOptionsWithValue are the long options whose value could be taken for an address, or that affect the request.
var curlOptionsWithValue = strings.Fields(`request url url-query json upload-file form form-string data data-ascii data-binary data-raw data-urlencode
	header user user-agent referer cookie cookie-jar output output-dir dump-header write-out config oauth2-bearer
	cacert capath cert key proxy preproxy resolve connect-to unix-socket trace trace-ascii stderr netrc-file`)

// curlRequests reads the curl commands of a line, whose options may be on either side of the address.
func curlRequests(line string) (requests []sent) {
	for at := curlCommand.FindStringIndex(line); at != nil; at = curlCommand.FindStringIndex(line) {
		var words []string
		words, line = shellWords(line[at[1]:])
		for len(words) > 0 {
			end := slices.IndexFunc(words, func(word string) bool { return word == "--next" || word == "-:" })
			if end < 0 {
				end = len(words)
			}
			requests, words = append(requests, readCurl(words[:end])...), words[min(end+1, len(words)):]
		}
	}
	return requests
}

// shellWords splits one command as a POSIX shell does, but expands nothing. Rest is the line after that command.
func shellWords(line string) (words []string, rest string) {
	var word []byte
	var quote byte
	begun, depth := false, 0
	for i := 0; i < len(line) && rest == ""; i++ {
		switch c := line[i]; {
		case c == '\\' && i+1 < len(line) && (quote == 0 || quote == '"' && strings.IndexByte("\"\\$`", line[i+1]) >= 0):
			i++
			word, begun = append(word, line[i]), true
		case depth > 0 || quote != '\'' && c == '(' && i > 0 && line[i-1] == '$':
			// A substitution stays inside its word.
			word, depth = append(word, c), depth+map[byte]int{'(': 1, ')': -1}[c]
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
			word = append(word, c)
		case c == '"' || c == '\'':
			quote, begun = c, true
		// An ampersand inside a word is taken for part of a query that was pasted without its quotes.
		case strings.IndexByte("|;)`", c) >= 0 || c == '&' && (!begun || strings.HasPrefix(line[i:], "&&")):
			rest = line[i:]
		case c == '#' && !begun:
			return words, ""
		case c > ' ':
			word, begun = append(word, c), true
		case begun:
			words, word, begun = append(words, string(word)), nil, false
		}
	}
	if begun {
		words = append(words, string(word))
	}
	return words, rest
}

// curlOptions calls take for each option by its long name, and for each address as "url".
func curlOptions(words []string, take func(option, value string)) {
	for i := 0; i < len(words); i++ {
		valueOr := func(attached string) string {
			if attached == "" && i+1 < len(words) {
				i++
				return words[i]
			}
			return attached
		}
		switch word := words[i]; {
		case strings.HasPrefix(word, "--"):
			option, value, _ := strings.Cut(word[2:], "=")
			if slices.Contains(curlOptionsWithValue, option) {
				value = valueOr(value)
			}
			take(option, value)
		case strings.HasPrefix(word, "-"):
			for at := 1; at < len(word); at++ {
				if strings.IndexByte(lettersWithValue, word[at]) >= 0 {
					take(curlLetters[word[at]], valueOr(word[at+1:]))
					break
				}
				take(curlLetters[word[at]], "")
			}
		case strings.Contains(word, "://") || strings.Contains(word, "/api"):
			take("url", word)
		}
	}
}

func readCurl(words []string) (requests []sent) {
	var named, implied string
	var addresses, data, query []string
	inQuery := false
	curlOptions(words, func(option, value string) {
		if option == "data-urlencode" || option == "url-query" {
			if name, content, found := strings.Cut(value, "="); found {
				value = name + "=" + url.QueryEscape(content)
			}
		}
		switch {
		case option == "url":
			addresses = append(addresses, value)
		case option == "url-query":
			query = append(query, value)
		case option == "request":
			named = value
		case option == "get":
			inQuery = true
		case option == "head":
			implied = "HEAD"
		case option == "upload-file":
			implied = "PUT"
		case strings.HasPrefix(option, "form"):
			implied = "POST"
		case strings.HasPrefix(option, "data") || option == "json":
			data = append(data, value)
		}
	})
	if inQuery {
		query, data = append(query, data...), nil
	} else if len(data) > 0 {
		implied = cmp.Or(implied, "POST")
	}
	for _, address := range addresses {
		// A variable, such as $SERVER, may be used for the host.
		if at := strings.Index(address, "/api"); at > 0 && strings.Contains(address[:at], "$") {
			address = address[at:]
		}
		requests = append(requests, sent{verb: cmp.Or(named, implied), address: withQuery(address, strings.Join(query, "&")), body: strings.Join(data, "&")})
	}
	return requests
}

func withQuery(address, query string) string {
	switch {
	case query == "":
		return address
	case strings.Contains(address, "?"):
		return address + "&" + query
	}
	return address + "?" + query
}
