package diag

// The codes of walking a folder, and of building its kustomizations and charts.
var (
	Unreadable = define("unreadable", Error, "A file or folder can't be read.",
		"Nothing in it is checked. The message gives the cause: its permissions, a link out of the repository, its size, or that it is no regular file.")
	DanglingLink = define("dangling-link", Warning, "A symbolic link with a manifest's name leads to no file.",
		"kubectl fails on it. Remove the link, or restore its target.")
	RenderFailed = define("render-failed", Error, "A kustomization or chart doesn't build.",
		"The message has the cause that Kustomize or Helm gives.")
	RenderRefused = define("render-refused", Error, "A build needs something remote, a plugin, or a file outside the repository.",
		"Kindscope fetches nothing and runs no program that a repository names. Copy what is needed into the repository, or check the output of your own build.")
	BuildTimeout = define("build-timeout", Error, "A build takes longer than its time limit.",
		"Most likely a template loops. Its objects aren't checked, and the rest of the input is.")
	NotRendered = define("not-rendered", Error, "A chart or kustomization needs a step that hasn't been run.",
		"The chart's dependencies aren't fetched, or a post-renderer's input isn't written. Its objects aren't checked. Run that step, or silence the code to pass without them.")
	NotFetched = define("not-fetched", Warning, "A build needs a remote chart or base that hasn't been downloaded.",
		"Its objects aren't checked. `kindscope fetch PATH` downloads what the repository names, and later runs are offline.")
	BadVariable = define("bad-variable", Error, "A `${...}` expression can't be substituted.",
		"Flux fails on it. Write `$${` for the text `${`, or give the object the annotation `kustomize.toolkit.fluxcd.io/substitute: disabled`.")
	NeedsValues = define("needs-values", Error, "A chart doesn't build with its default values.",
		"Its objects aren't checked until it is given the values that it asks for.")
	BadFlag = define("bad-flag", Error, "The page can't follow a line of `.kindscope.yaml`.",
		"It is an error where the command would stop too, and a warning where only the command can do what the line asks.")
	RenderLog = define("render-log", Note, "Kustomize built the objects, and had something to say.",
		"kubectl prints the same text.")
	OutsideRoot = define("outside-root", Warning, "A kustomization reads a file outside its own folder.",
		"Flux allows that. kubectl and Argo CD refuse it, unless Kustomize's load restrictor is switched off.")
)
