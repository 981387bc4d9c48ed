package diag

// The codes of walking a folder, and of building its kustomizations and charts.
var (
	Unreadable = define("unreadable", Error, "A file or folder can't be read.",
		"Nothing in it is checked. The message gives the cause: its permissions, a link out of the repository, its size, or that it is no regular file.")
	DanglingLink = define("dangling-link", Warning, "A symbolic link with a manifest's name leads to no file.",
		"kubectl fails on it. Remove the link, or restore its target.")
	RenderFailed = define("render-failed", Error, "A kustomization or chart doesn't build.",
		"The message has the cause that Kustomize or Helm gives.")
	RenderRefused = define("render-refused", Error, "A build needs a plugin, a file outside the repository, or something remote.",
		"Kindscope reads nothing else of the machine, and runs no program that a repository names. Copy what is needed into the repository, or check the output of your own build. "+
			"It is only a warning for a kustomization's remote base or chart, which `kindscope fetch PATH` downloads.")
	BuildTimeout = define("build-timeout", Error, "A build takes longer than its time limit.",
		"Most likely a template loops. Its objects aren't checked, and the rest of the input is.")
	NotRendered = define("not-rendered", Error, "A chart or kustomization needs a step that hasn't been run.",
		"A dependency of the chart is missing, or a post-renderer's input isn't written. Its objects aren't checked. Run that step or `kindscope fetch PATH`, or silence the code to pass without them.")
	NotFetched = define("not-fetched", Warning, "A unit of Flux or Argo CD, or a chart's schema, needs something that hasn't been downloaded.",
		"Its objects aren't checked. `kindscope fetch PATH` downloads what the repository names, and later runs are offline.")
	NotFollowed = define("not-followed", Warning, "What a Flux or Argo CD object deploys can't be worked out.",
		"It needs a plugin, a generator that asks a cluster or a service, or a source or value that the repository doesn't hold. Those objects aren't checked.")
	MissingPath = define("missing-path", Error, "A Flux or Argo CD object names a folder or file that its source doesn't have.",
		"The controller fails, and applies nothing of that object.")
	UnsetVariable = define("unset-variable", Warning, "A Flux Kustomization substitutes variables, and nothing sets this one.",
		"Flux refuses the build, or in older releases puts an empty string there. Set it, or write `$${` for the text `${`, as in a shell script.")
	NotDecrypted = define("not-decrypted", Error, "A Flux Kustomization without `decryption` applies what SOPS has encrypted.",
		"Flux refuses such an object. Where only a generator's file is encrypted it is a warning: the Secret then holds the encrypted text.")
	NoNamespace = define("no-namespace", Warning, "A controller applies a namespaced object that has no namespace.",
		"Unlike kubectl, it has no default one, and the apply fails. Name one in the object, in its kustomization, or in the controller's object.")
	MissingDependency = define("missing-dependency", Warning, "A Flux object depends on one that the repository doesn't have.",
		"Flux waits for it, and applies nothing of the object meanwhile. That is fine if another repository provides it.")
	DependencyCycle = define("dependency-cycle", Error, "Flux objects depend on each other.",
		"Each waits for the other, so none is ever applied.")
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
