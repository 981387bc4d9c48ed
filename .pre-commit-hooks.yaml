# Both check the whole repository, since a file named outright is never skipped, and a patch makes sense only in its build.
- id: kindscope
  name: kindscope validate
  description: Check Kubernetes manifests. Compiles Kindscope once, in some minutes.
  language: golang
  entry: kindscope validate
  args: [--render, .]
  files: \.(ya?ml|json|tpl)$
  pass_filenames: false
- id: kindscope-system
  name: kindscope validate
  description: Check Kubernetes manifests with the kindscope that is installed.
  language: system
  entry: kindscope validate
  args: [--render, .]
  files: \.(ya?ml|json|tpl)$
  pass_filenames: false
