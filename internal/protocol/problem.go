package protocol

// Severity says how a problem affects the verdict.
type Severity string

// The severities, gravest first.
const (
	Error   Severity = "error"   // kubectl or the server would refuse
	Warning Severity = "warning" // accepted, but probably not what was meant
	Note    Severity = "note"
)

// Who finds a problem.
const (
	ByKubectl   = "kubectl"
	ByServer    = "server"
	BySchema    = "schema"
	ByKindscope = "kindscope" // its own limits, and what nothing else reports
)

// Span is a stretch of text. Lines and columns count from 1, columns in code points; the end is exclusive.
type Span struct {
	Line      int `json:"line"`
	Column    int `json:"column"`
	EndLine   int `json:"endLine,omitempty"`
	EndColumn int `json:"endColumn,omitempty"`
}

// At is the span of width characters on one line.
func At(line, column, width int) Span {
	return Span{Line: line, Column: column, EndLine: line, EndColumn: column + width}
}

// Edit replaces a span with text.
type Edit struct {
	Span
	Text string `json:"text"`
}

// Fix is a change to the user's text that keeps its comments and layout.
type Fix struct {
	Title string `json:"title"`
	Edits []Edit `json:"edits"`
}

// Problem is one finding, at its place in the user's file.
type Problem struct {
	File string `json:"file"`
	Span
	Severity Severity `json:"severity"`
	// Field is spelled as the server spells it, and Path as the user's file does.
	Field   string `json:"field,omitempty"`
	Path    string `json:"path,omitempty"`
	Message string `json:"message"`
	// Original is the text of kubectl or the server, which is what people search for.
	Original string `json:"serverMessage,omitempty"`
	By       string `json:"by,omitempty"`
	Release  string `json:"release,omitempty"`
	Fix      *Fix   `json:"fix,omitempty"`
	// Excerpt is the line that the problem is on, from column ExcerptColumn.
	Excerpt       string `json:"-"`
	ExcerptColumn int    `json:"-"`
}

// Text is the message with the path that it is about.
func (p Problem) Text() string {
	if p.Path == "" {
		return p.Message
	}
	return p.Path + ": " + p.Message
}

// HasError reports whether any of the problems is a refusal.
func HasError(problems []Problem) bool {
	for _, problem := range problems {
		if problem.Severity == Error {
			return true
		}
	}
	return false
}
