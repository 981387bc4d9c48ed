base: {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: s}, spec: {serviceName: s, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}}}
at: spec
features:
- {ordinals: {start: 1}, minReadySeconds: 5, revisionHistoryLimit: 2}
- persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Retain}
- updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 2, partition: 1}}
cases:
- updateStrategy: {type: Recreate}
- updateStrategy: {type: OnDelete}
- template.spec.containers.0.env: [{name: "a=b"}]
- template.spec.containers.0.volumeMounts: [{name: none, mountPath: /d}]
- template.spec.restartPolicy: Never
- template.spec.activeDeadlineSeconds: 5
- template.metadata.annotations: {not valid: a}
- template.metadata.labels.c: not valid
- selector.matchExpressions: [{key: c, operator: NotIn, values: [not valid]}]
- volumeClaimTemplates: [{metadata: {name: d}, spec: {accessModes: [ReadWriteOnce], volumeAttributesClassName: gold, dataSourceRef: {kind: PersistentVolumeClaim, name: a, namespace: b}, resources: {requests: {storage: 100m}}}}]
---
base: {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: d}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}}}
at: spec
features:
- updateStrategy.rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
cases:
- selector.matchExpressions: [{key: c, operator: NotIn, values: [not valid]}]
- {updateStrategy.rollingUpdate: {maxSurge: 1, maxUnavailable: 0}, template.spec.containers.0.ports: [{containerPort: 80, hostPort: 80}]}
---
base: {apiVersion: batch/v1, kind: Job, metadata: {name: j}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}
at: spec
features:
- {completionMode: Indexed, completions: 4, backoffLimitPerIndex: 1, maxFailedIndexes: 2}
- {completionMode: Indexed, completions: 4, successPolicy: {rules: [{succeededCount: 1, succeededIndexes: 0-2}]}}
- podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {containerName: c, operator: In, values: [42]}}, {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}]}
- {podReplacementPolicy: Failed, suspend: true, ttlSecondsAfterFinished: 5, activeDeadlineSeconds: 5}
- managedBy: example.com/jobs
- {manualSelector: true, selector: {matchExpressions: [{key: c, operator: NotIn, values: [d]}]}}
cases:
- {}
- /metadata.name: a.b
- /metadata.labels: {a: b}
- template.metadata.labels: {a: b}
- template.metadata.labels: {batch.kubernetes.io/job-name: b}
- template.metadata.labels: {job-name: b}
- {/metadata.name: a.b, completionMode: Indexed, completions: 2}
- {podReplacementPolicy: TerminatingOrFailed, podFailurePolicy: {rules: []}}
- {completionMode: Indexed, completions: 4, backoffLimitPerIndex: 1, podFailurePolicy: {rules: [{action: FailIndex, onExitCodes: {operator: In, values: [42]}}]}}
- podFailurePolicy: {rules: [{action: FailIndex, onExitCodes: {operator: In, values: [42]}}]}
- {template.spec.restartPolicy: OnFailure, podFailurePolicy: {rules: [{action: Count, onExitCodes: {operator: In, values: [42]}}]}}
- {template.spec.restartPolicy: OnFailure, completionMode: Indexed, completions: 4, backoffLimitPerIndex: 1}
- {completionMode: Indexed, completions: 200000, parallelism: 20000}
---
base: {apiVersion: batch/v1, kind: CronJob, metadata: {name: c}, spec: {schedule: 0 3 * * *, jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}}}
at: spec
cases:
- schedule: TZ=UTC 0 3 * * *
- schedule: CRON_TZ=UTC 0 3 * * *
- {schedule: TZ=UTC 0 3 * * *, timeZone: UTC}
- schedule: "@every 1h"
- timeZone: Local
- timeZone: europe/paris
- timeZone: Mars/Olympus
- /metadata.name: a.b
- jobTemplate.spec.podReplacementPolicy: Failed
- jobTemplate.spec.managedBy: example.com/jobs
- jobTemplate.spec.backoffLimitPerIndex: 1
- jobTemplate.spec.successPolicy: {rules: [{succeededCount: 1}]}
- jobTemplate.spec.podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [42]}}]}
- jobTemplate.spec.podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}
- {jobTemplate.spec.completionMode: Indexed, jobTemplate.spec.completions: 2}
- jobTemplate.spec.template.spec.hostUsers: false
---
base: {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: h}, spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: d}}}
at: spec
features:
- metrics: [{type: ContainerResource, containerResource: {name: cpu, container: c, target: {type: Utilization, averageUtilization: 50}}}]
- metrics: [{type: Object, object: {describedObject: {apiVersion: v1, kind: Service, name: s}, metric: {name: m}, target: {type: Value, value: "1"}}}]
- {minReplicas: 0, metrics: [{type: External, external: {metric: {name: m, selector: {matchLabels: {a: b}}}, target: {type: Value, value: "1"}}}]}
- behavior: {scaleUp: {tolerance: "0.05", selectPolicy: Max, stabilizationWindowSeconds: 5, policies: [{type: Pods, value: 1, periodSeconds: 5}]}}
cases:
- scaleTargetRef: {kind: ReplicationController, name: r}
- scaleTargetRef.apiVersion: v1
- scaleTargetRef.apiVersion: a/b/c
- behavior: {scaleDown: {}}
---
base: {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: b}, spec: {minAvailable: 1}}
cases:
- spec.selector: {matchLabels: {a: not valid}}
- spec.selector: {}
---
base: {apiVersion: apps/v1, kind: ControllerRevision, metadata: {name: r}, revision: 1, data: {a: b}}
cases:
- data: text
---
base: {apiVersion: flowcontrol.apiserver.k8s.io/v1, kind: PriorityLevelConfiguration, metadata: {name: l}, spec: {type: Limited, limited: {limitResponse: {type: Reject}}}}
cases:
- spec.limited.nominalConcurrencyShares: 0
---
base: {apiVersion: certificates.k8s.io/v1, kind: CertificateSigningRequest, metadata: {name: r}, spec: {request: $CSR, signerName: example.com/s, usages: [client auth]}}
---
base: {apiVersion: v1, kind: PodTemplate, metadata: {name: t}, template: {spec: {containers: [{name: c, image: i}]}}}
