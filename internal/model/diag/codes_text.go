package diag

// The codes of reading a file, up to the objects in it.
var (
	Syntax = define("syntax", Error, "The text isn't valid YAML or JSON.",
		"kubectl stops at the first such document. Kindscope goes on with the next.")
	Template = define("template", Error, "The text is a template that hasn't been rendered.",
		"Check the rendered output, or quote a value that starts with `{{`.")
	Limit = define("limit", Error, "The text is past one of Kindscope's limits.",
		"The message names the limit. The rest of the input is still checked.")
	DuplicateKey = define("duplicate-key", Warning, "A map has one key twice.",
		"kubectl keeps the later value and drops the earlier without a word. Remove one.")
	MissingSeparator = define("missing-separator", Warning, "Two objects stand in one document.",
		"The later keys win, so the first object is never created. Put `---` between them.")
	MergeOverwrites = define("merge-overwrites", Warning, "A `<<` overwrites a key written above it.",
		"YAML says that explicit keys win, but kubectl's parser lets the later one win. Put `<<` first.")
	RenamedKey = define("renamed-key", Warning, "YAML 1.1 reads a key as a boolean or a number.",
		"`on` becomes `true`, and `010` becomes `8`. Quote the key.")
	OctalNumber = define("octal-number", Warning, "A number with a leading zero is read as octal.",
		"`010` is 8. Remove the zero, unless the value is a file mode.")
	InvalidEncoding = define("invalid-encoding", Warning, "A byte isn't UTF-8.",
		"It is stored as U+FFFD. Save the file as UTF-8.")
	CurlyQuotes = define("curly-quotes", Warning, "A value stands between curly quotes.",
		"They quote nothing and become part of the text. Use straight ones.")
	UnreadText = define("unread-text", Warning, "kubectl never reads the rest of a document.",
		"It stops at `...`, or at a line left of the document's first. Start another object with `---`.")
	NotAnObject = define("not-an-object", Error, "A document or list item isn't an API object.",
		"An object is a map with `apiVersion` and `kind`. Several are separated by `---`, or stand in the `items` of one `kind: List`.")
	NotAManifest = define("not-a-manifest", Error, "The file is meant for another program.",
		"A chart, a kustomization, a kubeconfig or a server's reply is never sent to a server as it stands.")
	TypeMeta = define("type-meta", Error, "`apiVersion` or `kind` is missing or malformed.",
		"Both must be strings, and `apiVersion` has one slash at most.")
	TakenForList = define("taken-for-list", Warning, "An object with `items` is taken for a list.",
		"kubectl sends the items, and never the object itself.")
	NoObjects = define("no-objects", Error, "The input holds no object.",
		"kubectl fails on an input that is empty or has only comments. This code can't be silenced.")
	TooManyProblems = define("too-many-problems", Note, "More problems were found than are shown.",
		"Mend those that are shown, and check again.")
)
