package diag

// Codes for comparing and converting.
var (
	BreakingChange = define("breaking-change", Error, "The new version may reject an object that the old version accepts.",
		"Undo the change, make it in a new API version of the kind, or accept it by passing its id to `--accept`.")
	NotConverted = define("not-converted", Error, "An object can't be converted to the other API version.",
		"The message says why. The object is left unchanged.")
	LostInRewrite = define("lost-in-rewrite", Warning, "Converting or cleaning an object loses something.",
		"The new API version has no equivalent for a field, or a comment couldn't be kept.")
	GuessedInRewrite = define("guessed-in-rewrite", Warning, "The new API version requires a value that the old object doesn't have.",
		"The message says which value Kindscope chose. Check that it is correct.")
	Rewritten = define("rewritten", Note, "Converting or cleaning made a change that you should review.",
		"The message says what was done, and why.")
)
