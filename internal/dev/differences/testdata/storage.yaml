base: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: c}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
at: spec
features:
- dataSource: {apiGroup: example.com, kind: Backup, name: b}
- dataSourceRef: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: b, namespace: a}
- {volumeAttributesClassName: gold, selector: {matchExpressions: [{key: a, operator: In, values: [b]}]}}
cases:
- accessModes: [ReadWriteOncePod]
- accessModes: [ReadWriteOncePod, ReadWriteOnce]
- dataSource: {kind: PersistentVolumeClaim, name: b}
- dataSourceRef: {kind: PersistentVolumeClaim, name: b}
- resources.requests.storage: 100m
- /metadata.annotations: {volume.beta.kubernetes.io/storage-class: a}
---
base: {apiVersion: v1, kind: PersistentVolume, metadata: {name: v}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, csi: {driver: d.example.com, volumeHandle: h}}}
at: spec
features:
- {csi.nodeExpandSecretRef: {name: s, namespace: a}, csi.controllerPublishSecretRef: {name: s, namespace: a}}
- nodeAffinity.required.nodeSelectorTerms: [{matchExpressions: [{key: a, operator: In, values: [b]}]}]
- volumeAttributesClassName: gold
cases:
- accessModes: [ReadWriteOncePod]
- capacity.storage: 100m
- nodeAffinity.required.nodeSelectorTerms: [{matchExpressions: [{key: beta.kubernetes.io/os, operator: In, values: [b]}]}]
- {csi: null, nfs: {server: s, path: /p}, persistentVolumeReclaimPolicy: Recycle}
- {csi: null, cephfs: {monitors: [m]}}
- {csi: null, rbd: {monitors: [m], image: i}}
- {csi: null, glusterfs: {endpoints: e, path: p}}
- /metadata.annotations: {volume.beta.kubernetes.io/storage-class: a, volume.beta.kubernetes.io/mount-options: b}
---
base: {apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: d.example.com}, spec: {}}
at: spec
features:
- {seLinuxMount: true, nodeAllocatableUpdatePeriodSeconds: 60, storageCapacity: true, requiresRepublish: true}
- {serviceAccountTokenInSecrets: true, tokenRequests: [{audience: a}]}
cases:
- {}
- tokenRequests: [{audience: a}]
---
base: {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: s}, provisioner: d.example.com}
features:
- allowedTopologies: [{matchLabelExpressions: [{key: failure-domain.beta.kubernetes.io/zone, values: [a]}]}]
---
base: {apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {persistentvolumeclaims: "1"}}}
at: spec
cases:
- scopeSelector.matchExpressions: [{scopeName: VolumeAttributesClass, operator: In, values: [gold]}]
- scopes: [VolumeAttributesClass]
- {scopes: [CrossNamespacePodAffinity], hard: {pods: "1"}}
- hard: {requests.cpu: "2", limits.cpu: "1"}
- hard: {requests.memory: 100m}
---
base: {apiVersion: v1, kind: Secret, metadata: {name: s}}
cases:
- {type: kubernetes.io/tls, data: {tls.crt: YQ==, tls.key: YQ==}}
- {type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: "{"}}
---
base: {apiVersion: v1, kind: ServiceAccount, metadata: {name: s}}
cases:
- metadata.annotations: {kubernetes.io/enforce-mountable-secrets: "true"}
---
base: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: r}}
cases:
- aggregationRule.clusterRoleSelectors: [{matchExpressions: [{key: a, operator: In, values: [not valid]}]}]
---
base: {apiVersion: v1, kind: Namespace, metadata: {name: a}}
cases:
- metadata.labels: {pod-security.kubernetes.io/enforce: wrong}
- metadata.labels: {kubernetes.io/metadata.name: b}
- metadata.finalizers: [hold]
---
base: {apiVersion: storage.k8s.io/v1, kind: VolumeAttachment, metadata: {name: a}, spec: {attacher: d.example.com, nodeName: a, source: {persistentVolumeName: v}}}
