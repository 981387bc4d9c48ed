package diag

// Codes for a CRD's test cases.
var (
	CaseFailed = define("case-failed", Error, "A test case of a CRD doesn't produce the expected result.",
		"The message shows the server's error, or the difference between the expected object and the stored one.")
	BadTest = define("bad-test", Error, "A test file has an invalid key, or a case that can't be run.",
		"Such a file could pass without testing what it appears to test. This is only a warning if the case can still be run.")
	NoCRD = define("no-crd", Error, "The CRD that a test file names wasn't found.",
		"Kindscope looks for it in the loaded sources, in the folders from the test file's up to the project's root, and in the packs that are in use.")
	NoTests = define("no-tests", Error, "No test case was run.",
		"A test file needs `crdName`, and cases under `tests.onCreate` or `tests.onUpdate`.")
	UntestedRule = define("untested-rule", Note, "No test case makes a CEL rule fail.",
		"The rule could be wrong, or be removed, and every case would still pass. Add a case that expects its message.")
)
