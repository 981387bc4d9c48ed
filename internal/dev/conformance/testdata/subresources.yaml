# What the tests of status and scale need beside the valid objects.
cluster:
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: pools.subresources.example.com}
  spec:
    group: subresources.example.com
    scope: Namespaced
    names: {kind: Pool, plural: pools}
    versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
        scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size, labelSelectorPath: .status.selector}
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-validations:
          - {rule: "!has(self.status) || !has(self.status.size) || !has(self.spec.size) || self.status.size <= self.spec.size + 100", message: has far too many members}
          properties:
            spec:
              type: object
              properties:
                size:
                  type: integer
                  maximum: 50
                  x-kubernetes-validations:
                  - {rule: self >= oldSelf - 2, message: shrinks by at most 2}
                zone: {type: string, maxLength: 10}
            status:
              type: object
              required: [phase]
              properties:
                phase: {type: string, enum: [Filling, Full]}
                size: {type: integer}
                selector: {type: string}
                healthy: {type: boolean, default: true}
                note: {type: string, maxLength: 10}
                id:
                  type: string
                  maxLength: 100
                  x-kubernetes-validations:
                  - {rule: self == oldSelf, message: is set once}
                  - {rule: "self.startsWith('p-')", message: starts with p-}
                members:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items: {type: object, required: [name], properties: {name: {type: string}, age: {type: integer, minimum: 0}}}
    # A status that is written through this version can be one that v1 only ratchets.
    - name: v1alpha1
      served: true
      storage: false
      subresources: {status: {}}
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: subresources}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [apps, subresources.example.com], apiVersions: [v1], operations: [UPDATE], resources: [statefulsets/scale, pools/scale, pools/status]}
    validations:
    - expression: "request.subResource != 'scale' || object.kind == 'Scale' && (!has(object.spec.replicas) || object.spec.replicas != 13)"
      message: no scaling to 13
    - expression: "request.subResource != 'status' || !has(object.status) || !has(object.status.size) || object.status.size != 0"
      message: no empty pools
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: subresources}
  spec: {policyName: subresources, validationActions: [Deny]}
# This one names no subresource, so it must have no say.
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: whole-pools}
  spec:
    matchConstraints:
      resourceRules: [{apiGroups: [subresources.example.com], apiVersions: [v1], operations: [UPDATE], resources: [pools]}]
    validations: [{expression: "false"}]
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: whole-pools}
  spec: {policyName: whole-pools, validationActions: [Deny]}
- apiVersion: admissionregistration.k8s.io/v1
  kind: MutatingAdmissionPolicy
  metadata: {name: subresources}
  spec:
    reinvocationPolicy: Never
    matchConstraints:
      resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [UPDATE], resources: [replicasets/scale]}]
    matchConditions: [{name: thirteen, expression: "has(object.spec.replicas) && object.spec.replicas == 13"}]
    mutations: [{patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'replace', path: '/spec/replicas', value: 14}]"}}]
- apiVersion: admissionregistration.k8s.io/v1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: subresources}
  spec: {policyName: subresources}

pools:
- apiVersion: subresources.example.com/v1
  kind: Pool
  metadata: {name: sound, labels: {team: a}}
  spec: {size: 5, zone: north}
  status: {phase: Full, size: 5, selector: pool=sound, note: fine, id: p-1, members: [{name: a, age: 1}]}
- apiVersion: subresources.example.com/v1alpha1
  kind: Pool
  metadata: {name: ratcheted}
  spec: {zone: a zone with too long a name}
  status: {phase: Draining, size: 2, note: a note that is too long, id: old, members: [{name: a, age: -1}]}

# A valid status of each built-in kind. One that isn't listed has an empty one.
statuses:
  CertificateSigningRequest: {conditions: [{type: Failed, status: "True", reason: Signer, lastUpdateTime: "2020-01-01T00:00:00Z", lastTransitionTime: "2020-01-01T00:00:00Z"}]}
  CronJob: {lastScheduleTime: "2020-01-01T00:00:00Z", active: [{kind: Job, name: a}]}
  DaemonSet: {currentNumberScheduled: 2, numberMisscheduled: 0, desiredNumberScheduled: 2, numberReady: 1, collisionCount: 2}
  Deployment: {replicas: 2, readyReplicas: 2, availableReplicas: 1, collisionCount: 2, conditions: [{type: Available, status: "True"}]}
  HorizontalPodAutoscaler: {currentReplicas: 1, desiredReplicas: 2}
  Ingress: {loadBalancer: {ingress: [{ip: 192.0.2.1, hostname: lb.example.com}]}}
  Job: {startTime: "2020-01-01T00:00:00Z", active: 1, ready: 1, failed: 2}
  Namespace: {phase: Active}
  Node: {capacity: {cpu: "2"}, addresses: [{type: InternalIP, address: 192.0.2.1}]}
  PersistentVolume: {phase: Available}
  PersistentVolumeClaim: {phase: Bound, capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce]}
  Pod: {phase: Running, podIP: 192.0.2.1, podIPs: [{ip: 192.0.2.1}], conditions: [{type: Ready, status: "True"}]}
  PodDisruptionBudget: {currentHealthy: 1, desiredHealthy: 1, disruptionsAllowed: 0, expectedPods: 1}
  ReplicaSet: {replicas: 2, readyReplicas: 1}
  ReplicationController: {replicas: 2, readyReplicas: 1}
  ResourceQuota: {hard: {count/widgets.example.com: "9"}, used: {count/widgets.example.com: "1"}}
  StatefulSet: {replicas: 2, readyReplicas: 1, availableReplicas: 1, collisionCount: 2}
  VolumeAttachment: {attached: true}
