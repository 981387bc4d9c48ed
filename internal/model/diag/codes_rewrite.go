package diag

// The codes of comparing and converting.
var (
	BreakingChange = define("breaking-change", Error, "The new side may refuse an object that the old side accepts.",
		"Undo the change, make it in a new version of the kind, or accept it by its id.")
	NotConverted = define("not-converted", Error, "An object can't be taken to the other version.",
		"The message says why. The object is left as it is.")
	LostInRewrite = define("lost-in-rewrite", Warning, "Converting or cleaning leaves something out.",
		"The new version has no place for a field, or the new text none for a comment.")
	GuessedInRewrite = define("guessed-in-rewrite", Warning, "The new version requires something that the old object doesn't tell.",
		"The message says which value was chosen. Check that it is true.")
	Rewritten = define("rewritten", Note, "Converting or cleaning did something that is worth a look.",
		"The message says what was done, and why.")
)
