# Live objects
# As `kubectl get -o yaml` prints them: owners, field managers, and one stuck terminating.
# #/inspect
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: settings
    namespace: shop
    uid: 0b6c1f0e-5d0a-4c56-9d53-7f1c2a9e4b01
    resourceVersion: "48211"
    creationTimestamp: "2025-03-01T09:30:00Z"
    deletionTimestamp: "2025-03-04T16:02:11Z"
    deletionGracePeriodSeconds: 0
    finalizers:
    - example.com/backup
    managedFields:
    - manager: kubectl
      operation: Apply
      apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1: {"f:data": {"f:currency": {}}}
    - manager: theme-controller
      operation: Update
      apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1: {"f:data": {"f:theme": {}}}
  data:
    currency: EUR
    theme: spring
- apiVersion: v1
  kind: Pod
  metadata:
    name: reload-settings
    namespace: shop
    uid: 6a2d9c44-1e7b-4f0c-8a35-c3b8e5d7f902
    ownerReferences:
    - {apiVersion: v1, kind: ConfigMap, name: settings, uid: 0b6c1f0e-5d0a-4c56-9d53-7f1c2a9e4b01, controller: true}
  spec:
    containers:
    - {name: reload, image: "busybox:1.37"}
  status:
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-5d8f7c-x2k9p
    namespace: shop
    uid: 91e4b7a0-3c62-4d18-b0f9-2a6d8c1e5f03
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: web-5d8f7c, uid: d7f03b52-88a1-4e9c-a647-5b0e9f2c3d04, controller: true}
  spec:
    containers:
    - {name: web, image: "nginx:1.27"}
