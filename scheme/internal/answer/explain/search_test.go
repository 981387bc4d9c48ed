package explain_test

import (
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

// search prints the first hits.
func search(s *session, query string) error {
	found, err := protocol.Ask(s.Engine, protocol.Search{Query: query, Limit: 2})
	for _, hit := range found.Hits {
		s.Line("%s", strings.TrimSuffix(hit.String()+"."+hit.Path, "."))
	}
	return err
}
