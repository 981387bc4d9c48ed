package analyzer

import (
	"fmt"

	"github.com/kindscope/kindscope/internal/model/diag"
)

// MaxBody is the server's limit on a request.
const MaxBody = 3 << 20

var requestSize = &Analyzer{
	Name: "requestsize", Doc: "refuses an object that is too large to send", Needs: Request,
	Run: func(p *Pass) {
		if len(p.Body) > MaxBody {
			p.Report(p.fromServer(diag.TooLarge, nil, "as JSON this object is larger than the 3 MB that a server accepts in one request",
				fmt.Sprintf("Request entity too large: limit is %d", MaxBody)))
		}
	},
}
