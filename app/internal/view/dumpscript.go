package view

// `kubectl get --raw` drops the path of a server's URL, by which a proxy such as Rancher tells
// its clusters apart. So both scripts read that path from the kubeconfig, and put it back.

const shellDump = `b=$(kubectl config view --minify -o 'jsonpath={.clusters[0].cluster.server}' | sed -E 's|^([a-z]+://)?[^/]*||; s|/+$||')
d=$(mktemp -d); kubectl api-resources --cache-dir "$d" >/dev/null
{ kubectl get --raw "$b/version"; find "$d/discovery" -name '*.json' -exec cat {} +
  for v in $(kubectl api-versions); do p=apis/$v; [ "$v" = v1 ] && p=api/v1; kubectl get --raw "$b/openapi/v3/$p"; done
  kubectl get crd -o json; } > cluster.json`

const powerShellDump = `[Console]::OutputEncoding = [Text.UTF8Encoding]::new()
$b = "$(kubectl config view --minify -o 'jsonpath={.clusters[0].cluster.server}')" -replace '^([a-z]+://)?[^/]*|/+$'
$d = Join-Path ([IO.Path]::GetTempPath()) (New-Guid); kubectl api-resources --cache-dir $d > $null
& { kubectl get --raw "$b/version"; Get-ChildItem "$d/discovery" -Recurse -Filter *.json | Get-Content
    foreach ($v in kubectl api-versions) { $p = if ($v -eq 'v1') { 'api/v1' } else { "apis/$v" }; kubectl get --raw "$b/openapi/v3/$p" }
    kubectl get crd -o json } > cluster.json`

var dumpCommands = map[string]string{"": shellDump, "powershell": powerShellDump, "kindscope": "kindscope dump > cluster.json"}
