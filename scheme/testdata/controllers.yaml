# Objects of Flux and Argo CD that use most of the fields which are followed, for the example repository.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: all, namespace: flux-system}
spec:
  sourceRef: {kind: GitRepository, name: own, namespace: flux-system}
  path: base
  targetNamespace: shop
  dependsOn: [{name: copied}]
  components: [../absent]
  ignoreMissingComponents: true
  commonMetadata: {labels: {a: b}}
  images: [{name: a, newTag: b}]
  patches: [{target: {kind: Service}, patch: '[{"op": "add", "path": "/spec/type", "value": "None"}]'}]
  postBuild: {substitute: {A: b}, substituteFrom: [{kind: Secret, name: values, optional: true}, {kind: ConfigMap, name: absent}]}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: copied, namespace: flux-system}
spec: {sourceRef: {kind: ExternalArtifact, name: copied}}
---
apiVersion: source.extensions.fluxcd.io/v1beta1
kind: ArtifactGenerator
metadata: {name: copies, namespace: flux-system}
spec:
  sources: [{alias: own, kind: GitRepository, name: own}]
  artifacts: [{name: copied, copy: [{from: "@own/base/**", to: "@artifact/"}]}]
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: own, namespace: flux-system}
spec: {url: "https://git.example.com/shop", ref: {branch: main}, ignore: "*.md", include: [{repository: {name: other}}]}
---
apiVersion: v1
kind: Secret
metadata: {name: values, namespace: flux-system}
data: {port: MA==}
stringData: {values: "service: {port: 0}"}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: cache, namespace: flux-system}
spec:
  chart: {spec: {chart: charts/cache, valuesFiles: [charts/cache/values.yaml], sourceRef: {kind: GitRepository, name: own}}}
  values: {replicas: 1}
  valuesFrom: [{kind: Secret, name: values, valuesKey: values}, {kind: Secret, name: values, valuesKey: port, targetPath: service.port}]
  postRenderers: [{kustomize: {images: [{name: a}], patches: [{target: {kind: Service}, patch: "[]"}]}}]
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: listed, namespace: flux-system}
spec: {chartRef: {kind: HelmChart, name: listed}}
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmChart
metadata: {name: listed, namespace: flux-system}
spec: {chart: cache, sourceRef: {kind: HelmRepository, name: charts}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: all, finalizers: [a]}
spec:
  destination: {namespace: shop}
  syncPolicy: {syncOptions: [Replace=true]}
  sources:
  - {repoURL: "https://git.example.com/shop", ref: own}
  - repoURL: https://git.example.com/shop
    path: charts/cache
    helm: {valueFiles: [$own/charts/*/values.yaml], values: "a: b", parameters: [{name: service.port, value: "0"}], fileParameters: [{name: a, path: Chart.yaml}]}
  - repoURL: https://git.example.com/shop
    path: base
    kustomize: {images: ["a=b:1"], replicas: [{name: shop, count: -1}], commonLabels: {a: $B}, commonAnnotations: {a: b}}
  - {repoURL: "https://git.example.com/shop", path: base, directory: {include: service.yaml, jsonnet: {tlas: [{name: a, value: b}]}}}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: set}
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
  - matrix:
      generators:
      - list: {elements: [{name: A}]}
      - git: {repoURL: "https://git.example.com/shop", directories: [{path: overlays/s*}], values: {a: b}}
    selector: {matchLabels: {name: A}}
  templatePatch: "metadata: {labels: {a: b}}"
  template:
    metadata: {name: "{{ .path.basename }}"}
    spec:
      source: {repoURL: "https://git.example.com/shop", path: "{{ .path.path }}", kustomize: {namePrefix: "{{ .name }}"}}
