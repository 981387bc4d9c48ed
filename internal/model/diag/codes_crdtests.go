package diag

// The codes of a CRD's test cases.
var (
	CaseFailed = define("case-failed", Error, "A test case of a CRD doesn't get the result that it expects.",
		"The message has the server's error, or the difference between the expected object and the stored one.")
	BadTest = define("bad-test", Error, "A test file has a key or a case that can't be run as it is written.",
		"Such a file could pass without testing what it seems to. It is a warning if the case can still be run.")
	NoCRD = define("no-crd", Error, "The CRD that a test file names wasn't found.",
		"It is looked for among the loaded sources, from the test file's folder up to the top of the project, and in the packs that are in use.")
	NoTests = define("no-tests", Error, "No test case was run.",
		"A test file has `crdName`, and cases under `tests.onCreate` or `tests.onUpdate`.")
	UntestedRule = define("untested-rule", Note, "No test case makes a CEL rule fail.",
		"The rule could be wrong, or be removed, and every case would still pass. Add a case that expects its message.")
)
