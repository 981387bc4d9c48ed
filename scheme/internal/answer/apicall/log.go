package apicall

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
)

const quoted = `\\?"?\s*[=:]\s*("(?:[^"\\]|\\.)*")`

var (
	// An audit event has requestURI, and klog's structured lines have url or URI.
	auditAddress  = regexp.MustCompile(`\brequestURI` + quoted)
	loggedAddress = regexp.MustCompile(`(?i)\bur[il]` + quoted)
	loggedVerb    = regexp.MustCompile(`(?i)\b(?:verb|method)"?\s*[=:]\s*"(\w+)"`)

	bareAddress = regexp.MustCompile(`(?:^|[\s"'=<(])((?:https?://|/|[\w.-]+(?::\d+)?/apis?/|apis?/)[^"']*)`)
	// afterQuery is what follows an address whose query was typed with spaces.
	afterQuery = regexp.MustCompile(`\s+(\d{3}(\s+[A-Z]|\s+\d|$)|HTTP/\d|in \d+ milliseconds|-\S|\|).*`)
	bareVerb   = regexp.MustCompile(`(?i)(?:\b|-X)(get|head|post|put|patch|delete|list|watch|create|replace|update|deletecollection)\b`)
	oneWord    = regexp.MustCompile(`^\s*([A-Z]+)\s+$`)
	// methodOption is how wget, PowerShell and curl under another name choose the method, anywhere in the line.
	methodOption = regexp.MustCompile(`\s(?:-X\s*|(?i:--?(?:method|request))[=\s]+)["']?([A-Za-z]+)`)

	continuation = regexp.MustCompile(`\\[ \t]*\r?\n`)
	// logLine matches what klog, an audit log or an access log has written.
	logLine = regexp.MustCompile(`^[IWE]\d{4} |^\{|\bverb=|kubectl/v|HTTP/\d|\d milliseconds`)
)

// sent is one request of a text. A logged one may have had a body that the text doesn't show.
type sent struct {
	verb, address, body string
	logged              bool
}

func requestsIn(text string) iter.Seq[sent] {
	return func(yield func(sent) bool) {
		for _, line := range linesOf(text) {
			line = strings.TrimSpace(line)
			var requests []sent
			var event struct{ RequestObject json.RawMessage }
			if json.Unmarshal([]byte(line), &event) != nil {
				requests = curlRequests(line)
			}
			if verb, address := requestIn(line); len(requests) == 0 && address != "" {
				requests = []sent{{verb: verb, address: address, body: string(event.RequestObject)}}
			}
			for _, request := range requests {
				if request.logged = logLine.MatchString(line); !yield(request) {
					return
				}
			}
		}
	}
}

// Read finds each different request in a text. Those for discovery and the like are left out, unless there is no other.
func Read(c *catalog.Catalog, text string) ([]protocol.ReadCall, error) {
	const most = 50
	var calls, others []protocol.ReadCall
	for request := range requestsIn(strings.TrimPrefix(text, "\uFEFF")) {
		read := protocol.ReadCall{Method: methodOf(request.verb), URL: request.address}
		list, err := &calls, error(nil)
		if read.Call, read.Note, err = parse(c, request); err != nil {
			read.Failure = err.Error()
		}
		if errors.Is(err, errNoResource) {
			list = &others
		}
		if !slices.Contains(*list, read) {
			*list = append(*list, read)
		}
		if len(calls) == most {
			calls[most-1].Note = strings.TrimSpace(calls[most-1].Note + " The text after this call wasn't read.")
			break
		}
	}
	if len(calls)+len(others) == 0 {
		return nil, errors.New("there is no URL here, nor a path such as `/api/v1/pods`")
	} else if len(calls) == 0 {
		return others[:1], nil
	}
	return calls, nil
}

// linesOf puts each audit event on a line of its own, however its JSON is laid out.
func linesOf(text string) (lines []string) {
	for decoder := json.NewDecoder(strings.NewReader(text)); ; {
		var value json.RawMessage
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			return lines
		} else if err != nil {
			return strings.Split(continuation.ReplaceAllString(text, " "), "\n")
		}
		var list struct{ Items []json.RawMessage }
		if json.Unmarshal(value, &list) != nil || len(list.Items) == 0 {
			list.Items = []json.RawMessage{value}
		}
		for _, event := range list.Items {
			var line bytes.Buffer
			// It has just been decoded.
			_ = json.Compact(&line, event)
			lines = append(lines, line.String())
		}
	}
}

func requestIn(line string) (verb, address string) {
	for _, key := range []*regexp.Regexp{auditAddress, loggedAddress} {
		if match := key.FindStringSubmatch(line); match != nil && json.Unmarshal([]byte(match[1]), &address) == nil {
			if match := loggedVerb.FindStringSubmatch(line); match != nil {
				return match[1], address
			} else if key == auditAddress {
				return "", address
			}
			return "", ""
		}
	}
	match := bareAddress.FindStringSubmatchIndex(line)
	if match == nil {
		return "", ""
	}
	before, address := line[:match[2]], line[match[2]:match[3]]
	if first := strings.Fields(address)[0]; !strings.Contains(first, "?") {
		address = first
	}
	if match := methodOption.FindStringSubmatch(line); match != nil {
		verb = match[1]
	} else if match := bareVerb.FindStringSubmatch(before); match != nil {
		verb = match[1]
	} else if match := oneWord.FindStringSubmatch(before); match != nil {
		verb = match[1]
	} else if before != "" && !strings.Contains(address, "/api") {
		return "", ""
	}
	return verb, afterQuery.ReplaceAllString(strings.TrimSpace(address), "")
}

// methodOf takes a method, a verb of the API, or one of the server's own log.
func methodOf(verb string) string {
	verb = strings.ToLower(cmp.Or(verb, "get"))
	return cmp.Or(methods[verb], map[string]string{"replace": "PUT", "apply": "PATCH", "connect": "GET"}[verb], strings.ToUpper(verb))
}
