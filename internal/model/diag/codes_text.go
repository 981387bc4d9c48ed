package diag

// Codes for reading a file and finding the objects in it.
var (
	Syntax = define("syntax", Error, "The text isn't valid YAML or JSON.",
		"kubectl stops at the first invalid document. Kindscope continues with the next one.")
	Template = define("template", Error, "The text is a template that hasn't been rendered.",
		"Check the rendered output, or quote a value that starts with `{{`.")
	Limit = define("limit", Error, "The input exceeds one of Kindscope's limits.",
		"The message names the limit. The rest of the input is still checked.")
	DuplicateKey = define("duplicate-key", Warning, "A map has the same key twice.",
		"kubectl keeps the later value and silently drops the earlier one. Remove one of them.")
	MissingSeparator = define("missing-separator", Warning, "Two objects are in the same YAML document.",
		"The later keys overwrite the earlier ones, so the first object is never created. Put `---` between the objects.")
	MergeOverwrites = define("merge-overwrites", Warning, "A `<<` merge key overwrites a key above it.",
		"In the YAML specification explicit keys take precedence, but kubectl's parser keeps whichever comes later. Put `<<` first.")
	RenamedKey = define("renamed-key", Warning, "YAML 1.1 reads a key as a boolean or a number.",
		"`on` becomes `true`, and `010` becomes `8`. Quote the key.")
	OctalNumber = define("octal-number", Warning, "A number with a leading zero is read as octal.",
		"`010` is 8. Remove the zero, unless the value is a file mode.")
	InvalidEncoding = define("invalid-encoding", Warning, "The text has a byte that isn't valid UTF-8.",
		"It is stored as the replacement character U+FFFD. Save the file as UTF-8.")
	CurlyQuotes = define("curly-quotes", Warning, "A value is enclosed in curly quotes.",
		"YAML doesn't treat them as quotes, so they become part of the value. Use straight quotes.")
	UnreadText = define("unread-text", Warning, "kubectl ignores the rest of a document.",
		"It stops reading at `...`, or at a line that is indented less than the document's first line. Start another object with `---`.")
	NotAnObject = define("not-an-object", Error, "A document or list item isn't an API object.",
		"An object is a map with `apiVersion` and `kind`. Separate several objects with `---`, or put them in the `items` of a `kind: List`.")
	NotAManifest = define("not-a-manifest", Error, "The file is meant for another program.",
		"A chart, a kustomization, a kubeconfig or a server's response can't be sent to a server as a manifest.")
	TypeMeta = define("type-meta", Error, "`apiVersion` or `kind` is missing or malformed.",
		"Both must be strings, and `apiVersion` can have at most one slash.")
	TakenForList = define("taken-for-list", Warning, "kubectl treats an object with `items` as a list.",
		"It sends the items, and never the object itself.")
	NoObjects = define("no-objects", Error, "The input contains no objects.",
		"kubectl fails on an input that is empty or has only comments. This code can't be silenced.")
	TooManyProblems = define("too-many-problems", Note, "More problems were found than are shown.",
		"Fix the problems that are shown, and check again.")
)
