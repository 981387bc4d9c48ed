package diag

// Codes for reading a folder, and for building its kustomizations and charts.
var (
	Unreadable = define("unreadable", Error, "A file or folder can't be read.",
		"Nothing in it is checked. The message gives the cause: its permissions, its size, a link that leads outside the repository, or that it isn't a regular file.")
	DanglingLink = define("dangling-link", Warning, "A symbolic link is named like a manifest, but its target doesn't exist.",
		"kubectl fails on it. Remove the link, or restore its target.")
	RenderFailed = define("render-failed", Error, "A kustomization or chart doesn't build.",
		"The message includes the error from Kustomize or Helm.")
	RenderRefused = define("render-refused", Error, "A build needs a plugin, a file outside the repository, or something remote.",
		"Kindscope reads no files outside the repository, and runs no program that a repository names. Copy the files into the repository, or run the build yourself and check its output. "+
			"For a kustomization's remote base or chart this is only a warning, and `kindscope fetch PATH` downloads it.")
	BuildTimeout = define("build-timeout", Error, "A build takes longer than its time limit.",
		"The most likely cause is a loop in a template. The build's objects aren't checked, but the rest of the input is.")
	NotRendered = define("not-rendered", Error, "A chart or kustomization needs a step that hasn't been run.",
		"A dependency of the chart is missing, or the input file of a Helm post-renderer hasn't been generated. The objects aren't checked. Run that step or `kindscope fetch PATH`, or silence the code to pass without checking them.")
	NotFetched = define("not-fetched", Warning, "A Flux or Argo CD object, or a chart's schema, needs something that hasn't been downloaded.",
		"Its objects aren't checked. `kindscope fetch PATH` downloads what the repository refers to, so that later runs work offline.")
	NotFollowed = define("not-followed", Warning, "Kindscope can't determine what a Flux or Argo CD object deploys.",
		"It needs a plugin, a generator that queries a cluster or a service, or a source or value that isn't in the repository. The objects that it deploys aren't checked.")
	MissingPath = define("missing-path", Error, "A Flux or Argo CD object names a folder or file that its source doesn't have.",
		"The controller fails, and applies none of that object's manifests.")
	UnsetVariable = define("unset-variable", Warning, "A Flux Kustomization substitutes variables, but this variable isn't set.",
		"Flux fails the build. Older Flux releases substitute an empty string. Set the variable, or write `$${` for a literal `${`, for example in a shell script.")
	NotDecrypted = define("not-decrypted", Error, "A Flux Kustomization applies files that are encrypted with SOPS, but has no `decryption`.",
		"Flux rejects an encrypted object. If only a generator's input file is encrypted, this is a warning, and the Secret contains the encrypted text.")
	NoNamespace = define("no-namespace", Warning, "A controller applies a namespaced object that has no namespace.",
		"Unlike kubectl, the controller has no default namespace, so the apply fails. Set a namespace in the object, in its kustomization, or in the Flux or Argo CD object.")
	MissingDependency = define("missing-dependency", Warning, "A Flux object depends on another one that isn't in the repository.",
		"Flux applies nothing for the object until the dependency is ready. That is fine if another repository provides it.")
	DependencyCycle = define("dependency-cycle", Error, "Flux objects depend on each other.",
		"Each waits for the other, so neither is ever applied.")
	BadVariable = define("bad-variable", Error, "A `${...}` expression can't be substituted.",
		"Flux fails on it. Write `$${` for a literal `${`, or give the object the annotation `kustomize.toolkit.fluxcd.io/substitute: disabled`.")
	NeedsValues = define("needs-values", Error, "A chart doesn't build with its default values.",
		"Its objects aren't checked until you supply the values that it requires.")
	BadFlag = define("bad-flag", Error, "The page can't use a setting in `.kindscope.yaml`.",
		"This is an error if the command would reject the setting too, and a warning if only the command supports it.")
	RenderLog = define("render-log", Note, "Kustomize built the objects, but printed a message.",
		"kubectl prints the same text.")
	OutsideRoot = define("outside-root", Warning, "A kustomization reads a file outside its own folder.",
		"Flux allows this. kubectl and Argo CD refuse it, unless Kustomize's load restrictor is turned off.")
)
