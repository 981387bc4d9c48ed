# How a server differs from the newest release's code with its default gates. Model-written from each release's
# source, and compared with recordings of real servers by the test in recorded_test.go.
#
# since, until  The minor versions to which the row applies. Either may be left out.
# gate          The row applies only while this feature gate is off. A gate counts as off in releases that don't have it yet.
# emulated      Kubernetes' own code does this, given the release's gates and CEL version. The row only explains it.
# fields        Paths that start with a kind, with `custom` for every custom kind, or with one of the types. A step may be `a|b`, `*`, `prefix*`, `[a.dotted/key]`,
#               or `**` for any depth.
# when, unless  Regular expressions for whole values, as JSON unless they are strings, and empty when absent. `.` is the field.
#               Any other name is looked for inside the field, then beside it, then further out.
# effect        refuses   adds a cause with `type` and `text`
#               allows    removes the causes inside the field, or those anywhere that match `text`, unless they match `except`
#               drops     removes the field before validation
#               warns     adds the warning `text`
#               silent    removes the warnings that match `text`, or that equal it once $value is the field's quoted value
#               defaults  stores `value`, or the value of `copy`, where the manifest has none
#               omits     stores nothing where the manifest has nothing
#               keeps     stores the field as it is written
#               mirrors   runs the function in mirrors.go that `text` names
#               ungates   keeps the gate on for this kind, for which the release doesn't consult it
# says, fix     What the server does, and what to change before a release that stops allowing it.
# example       Changes to the small object of `kind`, or to a Pod, in internal/dev/differences/testdata.

types:
  PodTemplateSpec: [PodTemplate.template, JobSpec.template, Deployment|ReplicaSet|DaemonSet|StatefulSet|ReplicationController.spec.template]
  JobSpec: [Job.spec, CronJob.spec.jobTemplate.spec]
  PodSpec: [Pod.spec, PodTemplateSpec.spec]
  PodMeta: [Pod.metadata, PodTemplateSpec.metadata]
  Container: [PodSpec.containers|initContainers.*]
  Handler: [Container.lifecycle.preStop|postStart]
  Probe: [Container.livenessProbe|readinessProbe|startupProbe]
  Volume: [PodSpec.volumes.*]
  Projection: [Volume.projected.sources.*]
  Spread: [PodSpec.topologySpreadConstraints.*]
  PodAffinity: [PodSpec.affinity.podAffinity|podAntiAffinity]
  PodAffinityTerm: [PodAffinity.requiredDuringSchedulingIgnoredDuringExecution.*, PodAffinity.preferredDuringSchedulingIgnoredDuringExecution.*.podAffinityTerm]
  RequiredNodeTerm: [PodSpec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms.*, PersistentVolume.spec.nodeAffinity.required.nodeSelectorTerms.*]
  PreferredNodeTerm: [PodSpec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution.*.preference]
  ClaimSpec: [PersistentVolumeClaim.spec, Volume.ephemeral.volumeClaimTemplate.spec]
  Peer: [NetworkPolicy.spec.ingress.*.from.*, NetworkPolicy.spec.egress.*.to.*]
  Webhook: [ValidatingWebhookConfiguration|MutatingWebhookConfiguration.webhooks.*]
  Admission: [ValidatingWebhookConfiguration|MutatingWebhookConfiguration|ValidatingAdmissionPolicy|ValidatingAdmissionPolicyBinding|MutatingAdmissionPolicy|MutatingAdmissionPolicyBinding]
  Schema: [CustomResourceDefinition.spec.versions.*.schema.openAPIV3Schema.**]
  Expression: [Schema.x-kubernetes-validations.*.rule|messageExpression, Admission.**.expression|messageExpression|valueExpression,
    DeviceAsk.selectors.*.cel.expression, DeviceClass.spec.selectors.*.cel.expression]
  DeviceRequest: [ResourceClaim.spec.devices.requests.*, ResourceClaimTemplate.spec.spec.devices.requests.*]
  DeviceAsk: [DeviceRequest.exactly, DeviceRequest.firstAvailable.*]
  Device: [ResourceSlice.spec.devices.*]

differences:

# Containers

- {gate: RelaxedEnvironmentVariableValidation, emulated: true, effect: refuses, fields: [Container.env.*.name, Container.envFrom.*.prefix], unless: {.: '[-_a-zA-Z][-._a-zA-Z0-9]*'},
   says: "refuses a name that starts with a digit or has characters other than letters, digits, `_`, `-` and `.`", example: {spec.containers.0.env: [{name: "Log:Level"}]}}
- {gate: EnvFiles, emulated: true, effect: drops, fields: [Container.env.*.valueFrom.fileKeyRef],
   example: {spec.containers.0.env: [{name: A, valueFrom: {fileKeyRef: {key: A, path: p, volumeName: v}}}], spec.volumes: [{name: v, emptyDir: {}}]}}
- {gate: PodHostIPs, effect: refuses, fields: [Container.env.*.valueFrom.fieldRef], when: {fieldPath: status.hostIPs},
   type: FieldValueForbidden, text: "may not be set when feature gate 'PodHostIPs' is not enabled",
   says: "refuses `status.hostIPs`", example: {spec.containers.0.env: [{name: A, valueFrom: {fieldRef: {fieldPath: status.hostIPs}}}]}}
- {gate: DownwardAPIHugePages, effect: refuses, fields: [Container.env.*.valueFrom.resourceFieldRef.resource, Volume.downwardAPI.items.*.resourceFieldRef.resource], when: {.: '(limits|requests)\.hugepages-.*'},
   text: huge pages are not supported here, says: refuses huge pages, example: {spec.containers.0.env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.hugepages-2Mi}}}]}}
- {gate: PodLifecycleSleepAction, since: 30, effect: drops, fields: [Handler], when: {sleep: .+}, example: {spec.containers.0.lifecycle: {preStop: {sleep: {seconds: 5}}}}}
- {gate: PodLifecycleSleepAction, effect: drops, fields: [Handler.sleep], example: {spec.containers.0.lifecycle: {preStop: {sleep: {seconds: 5}}}}}
- {gate: PodLifecycleSleepActionAllowZero, effect: refuses, fields: [Handler.sleep], when: {seconds: "0?"}, text: must be greater than 0 and less than terminationGracePeriodSeconds,
   says: refuses a sleep of 0 seconds, example: {spec.containers.0.lifecycle: {preStop: {sleep: {seconds: 0}}}}}
- {gate: ContainerStopSignals, emulated: true, effect: drops, fields: [Container.lifecycle.stopSignal], example: {spec.os: {name: linux}, spec.containers.0.lifecycle: {stopSignal: SIGUSR1}}}
- {gate: H2CContainerProbe, emulated: true, effect: drops, fields: [Probe|Handler.httpGet.protocol], example: {spec.containers.0.livenessProbe: {httpGet: {port: 80, protocol: HTTP2}}}}
- {gate: GRPCContainerProbeTLS, emulated: true, effect: drops, fields: [Probe.grpc.mode], example: {spec.containers.0.livenessProbe: {grpc: {port: 80, mode: TLS}}}}
- {gate: ProbeTerminationGracePeriod, effect: drops, fields: [Container.livenessProbe|startupProbe.terminationGracePeriodSeconds],
   example: {spec.containers.0.livenessProbe: {tcpSocket: {port: 80}, terminationGracePeriodSeconds: 5}}}
- {gate: SidecarContainers, effect: drops, fields: [PodSpec.initContainers.*.restartPolicy], example: {spec.initContainers: [{name: s, image: i, restartPolicy: Always}]}}
- {until: 33, effect: refuses, fields: [PodSpec.containers.*.restartPolicy], type: FieldValueForbidden, text: may not be set for non-init containers,
   says: refuses it on a container that isn't an init container, example: {spec.containers.0.restartPolicy: Never}}
- {since: 29, until: 33, effect: refuses, fields: [PodSpec.initContainers.*.restartPolicy], unless: {.: Always}, type: FieldValueNotSupported, text: 'supported values: "Always"',
   says: "refuses any value but `Always`", example: {spec.initContainers: [{name: s, image: i, restartPolicy: Never}]}}
- {gate: ContainerRestartRules, since: 34, emulated: true, effect: drops, fields: [PodSpec.containers.*.restartPolicy, Container.restartPolicyRules],
   example: {spec.containers.0.restartPolicy: Never, spec.containers.0.restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [42]}}]}}
- {gate: ContainerRestartRules, since: 34, emulated: true, effect: drops, fields: [PodSpec.initContainers.*.restartPolicy], unless: {.: Always},
   example: {spec.initContainers: [{name: s, image: i, restartPolicy: Never}]}}
- {gate: RestartAllContainersOnContainerExits, since: 35, emulated: true, effect: refuses, fields: [Container.restartPolicyRules], when: {.: '.*RestartAllContainers.*'}, says: "refuses the action `RestartAllContainers`",
   example: {spec.containers.0.restartPolicy: Never, spec.containers.0.restartPolicyRules: [{action: RestartAllContainers, exitCodes: {operator: In, values: [42]}}]}}
- {gate: RestartAllContainersOnContainerExits, since: 35, emulated: true, effect: refuses, fields: [PodSpec.initContainers.*.restartPolicyRules], when: {restartPolicy: Always}, says: refuses rules on a sidecar,
   example: {spec.initContainers: [{name: s, image: i, restartPolicy: Always, restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [42]}}]}]}}
- {gate: InPlacePodVerticalScaling, emulated: true, effect: drops, fields: [Container.resizePolicy], example: {spec.containers.0.resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}}
- {until: 35, effect: allows, fields: [PodSpec.initContainers.*.resizePolicy], text: for non-sidecar initContainers,
   says: "allows `RestartContainer` on an init container that isn't a sidecar", fix: "use `NotRequired`, or remove the policy",
   example: {spec.initContainers: [{name: s, image: i, resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}]}}
- {gate: DynamicResourceAllocation, emulated: true, effect: drops, fields: [PodSpec.resourceClaims, Container.resources.claims],
   example: {spec.resourceClaims: [{name: g, resourceClaimName: gpu}], spec.containers.0.resources.claims: [{name: g}]}}
- {gate: ProcMountType, emulated: true, effect: drops, fields: [Container.securityContext.procMount], unless: {.: Default}, says: "stores `Default` regardless of the value in the manifest",
   example: {spec.containers.0.securityContext.procMount: Unmasked}}
- {gate: WindowsHostProcessContainers, effect: refuses, fields: [PodSpec|Container.securityContext.windowsOptions.hostProcess], type: FieldValueForbidden,
   text: "not allowed when feature gate 'WindowsHostProcessContainers' is not enabled", says: refuses the field,
   example: {spec.hostNetwork: true, spec.securityContext.windowsOptions.hostProcess: true}}
- {gate: RecursiveReadOnlyMounts, emulated: true, effect: drops, fields: [Container.volumeMounts.*.recursiveReadOnly],
   example: {spec.containers.0.volumeMounts: [{name: v, mountPath: /d, readOnly: true, recursiveReadOnly: Enabled}], spec.volumes: [{name: v, emptyDir: {}}]}}
- {gate: VolumeBindMountOptions, emulated: true, effect: drops, fields: [Container.volumeMounts.*.bindMountOptions],
   example: {spec.containers.0.volumeMounts: [{name: v, mountPath: /d, bindMountOptions: [noexec]}], spec.volumes: [{name: v, emptyDir: {}}]}}
- {until: 27, effect: defaults, fields: [PodTemplateSpec.spec.containers|initContainers.*.ports.*.hostPort], when: {hostNetwork: "true"}, copy: containerPort,
   says: "with `hostNetwork`, defaults it to `containerPort` in templates too", example: {kind: Deployment, spec.template.spec.hostNetwork: true, spec.template.spec.containers.0.ports: [{containerPort: 80}]}}
- {until: 27, effect: silent, fields: [Container.ports], text: hostIP set without hostPort|port definition with,
   says: doesn't warn about ports that repeat or overlap, example: {spec.containers.0.ports: [{containerPort: 80}, {containerPort: 80}]}}
- {until: 32, effect: silent, fields: [Container.ports.*.name], text: duplicate port name,
   says: doesn't warn about a name that another container has, example: {spec.containers: [{name: c, image: i, ports: [{containerPort: 80, name: a}]}, {name: d, image: i, ports: [{containerPort: 81, name: a}]}]}}

# Security profiles

- {gate: AppArmorFields, since: 30, effect: drops, fields: [PodSpec|Container.securityContext.appArmorProfile], example: {spec.securityContext.appArmorProfile: {type: RuntimeDefault}}}
- {gate: AppArmorFields, effect: omits, fields: [Pod.spec.containers|initContainers.*.securityContext.appArmorProfile], when: {metadata.annotations: '.*apparmor.*'},
   says: doesn't fill it in from the AppArmor annotation, example: {metadata.annotations: {container.apparmor.security.beta.kubernetes.io/c: runtime/default}}}
- {gate: AppArmorFields, effect: silent, fields: ["PodMeta.annotations.[container.apparmor.*]"], text: use the "appArmorProfile" field,
   says: doesn't warn about the AppArmor annotation, example: {kind: Deployment, spec.template.metadata.annotations: {container.apparmor.security.beta.kubernetes.io/c: runtime/default}}}
- {since: 30, until: 33, effect: mirrors, text: apparmor-annotations, fields: [Pod.spec.securityContext.appArmorProfile, Pod.spec.containers|initContainers.*.securityContext.appArmorProfile],
   says: copies it to the AppArmor annotation, example: {spec.securityContext.appArmorProfile: {type: RuntimeDefault}}}
- {until: 24, effect: mirrors, text: seccomp-annotations, fields: [Pod.spec.securityContext.seccompProfile, Pod.spec.containers|initContainers.*.securityContext.seccompProfile],
   says: copies it to the seccomp annotation, example: {spec.securityContext.seccompProfile: {type: RuntimeDefault}}}
- {until: 26, effect: mirrors, text: seccomp-fields, fields: ["Pod.metadata.annotations.[seccomp.security.alpha.*|container.seccomp.security.alpha.*]"],
   says: "copies the seccomp annotations to `seccompProfile`", fix: "set `securityContext.seccompProfile`", example: {metadata.annotations: {seccomp.security.alpha.kubernetes.io/pod: runtime/default}}}
- {until: 26, effect: silent, fields: ["Pod.metadata.annotations.[seccomp.security.alpha.*|container.seccomp.security.alpha.*]"], text: use the "seccompProfile" field,
   says: doesn't warn about the seccomp annotations, example: {metadata.annotations: {seccomp.security.alpha.kubernetes.io/pod: runtime/default}}}

# Pods

- {until: 32, effect: omits, fields: [Pod.metadata.generation], says: doesn't set a Pod's generation, example: {}}
- {until: 32, effect: keeps, fields: [Pod.metadata.generation], says: keeps the value in the manifest, example: {metadata.generation: 5}}
- {until: 32, effect: refuses, fields: [Pod.metadata.generation], when: {.: '-.*'}, text: must be greater than or equal to 0, says: refuses a negative value, example: {metadata.generation: -1}}
- {until: 26, effect: silent, fields: [Pod|Deployment|ReplicaSet|ReplicationController|Job|CronJob.metadata.name], when: {.: '.*\..*|.{64,}'}, text: a DNS label is recommended,
   says: doesn't warn about a name that isn't a DNS label, example: {metadata.name: a.b}}
- {until: 21, effect: silent, fields: [PodSpec], text: '^(spec\.(jobTemplate\.spec\.)?)?(template\.)?(spec|metadata\.annotations)[.\[]', except: 'spec\.ipFamilies|nodePort',
   says: gives no warnings about a Pod's fields, example: {spec.volumes: [{name: v, gitRepo: {repository: r}}]}}
- {until: 26, effect: keeps, fields: [Pod.spec.terminationGracePeriodSeconds], when: {.: '-.*'}, says: keeps a negative value, example: {spec.terminationGracePeriodSeconds: -5}}
- {until: 26, effect: silent, fields: [PodSpec.terminationGracePeriodSeconds], when: {.: '-.*'}, text: negative values are invalid,
   says: doesn't warn about a negative value, example: {kind: Deployment, spec.template.spec.terminationGracePeriodSeconds: -5}}
- {gate: UserNamespacesSupport, emulated: true, effect: drops, fields: [PodSpec.hostUsers], example: {spec.hostUsers: false}}
- {until: 33, effect: allows, fields: [Container.volumeDevices], when: {hostUsers: "false"}, text: 'volumeDevices: Forbidden: when `hostUsers`',
   says: "allows it with `hostUsers: false`", fix: "mount the volume as a file system, or remove `hostUsers`",
   example: {spec.hostUsers: false, spec.containers.0.volumeDevices: [{name: v, devicePath: /d}], spec.volumes: [{name: v, persistentVolumeClaim: {claimName: c}}]}}
- {gate: UserNamespacesHostNetworkSupport, since: 33, emulated: true, effect: refuses, fields: [PodSpec.hostNetwork], when: {.: "true", hostUsers: "false"},
   says: "refuses it with `hostUsers: false`", example: {spec.hostUsers: false, spec.hostNetwork: true}}
- {gate: HostnameOverride, emulated: true, effect: drops, fields: [PodSpec.hostnameOverride], example: {spec.hostnameOverride: box}}
- {gate: PodLevelResources, emulated: true, effect: drops, fields: [PodSpec.resources], example: {spec.resources: {limits: {cpu: "1"}}}}
- {gate: PodLevelResourcesFixDefaulting, since: 34, emulated: true, effect: defaults, fields: [Pod.spec.resources], when: {.: .+},
   says: "defaults the Pod's requests only when it has limits, and doesn't default its limits from its containers'",
   example: {spec.resources: {requests: {cpu: "1"}}, spec.containers.0.resources: {limits: {cpu: "1", memory: 1Gi}}}}
- {gate: PodSchedulingReadiness, effect: drops, fields: [PodSpec.schedulingGates], example: {spec.schedulingGates: [{name: g}]}}
- {gate: GenericWorkload, emulated: true, effect: drops, fields: [PodSpec.schedulingGroup|workloadRef], example: {spec.schedulingGroup: {podGroupName: g}}}
- {gate: EvictionRequestAPI, emulated: true, effect: drops, fields: [PodSpec.evictionResponders], example: {spec.evictionResponders: [{name: example.com/r}]}}
- {gate: EphemeralContainers, effect: drops, fields: [PodSpec.ephemeralContainers], example: {spec.ephemeralContainers: [{name: e, image: i}]}}
- {gate: IdentifyPodOS, effect: drops, fields: [PodSpec.os], example: {spec.os: {name: linux}}}
- {gate: SupplementalGroupsPolicy, emulated: true, effect: drops, fields: [PodSpec.securityContext.supplementalGroupsPolicy], example: {spec.securityContext.supplementalGroupsPolicy: Strict}}
- {gate: SELinuxChangePolicy, emulated: true, effect: drops, fields: [PodSpec.securityContext.seLinuxChangePolicy], example: {spec.securityContext.seLinuxChangePolicy: Recursive}}
- {gate: SELinuxMount, since: 33, emulated: true, effect: refuses, fields: [PodSpec.securityContext.seLinuxChangePolicy], when: {.: MountOption},
   says: "refuses `MountOption`", example: {spec.securityContext.seLinuxChangePolicy: MountOption}}
- {until: 28, effect: allows, fields: [PodSpec.securityContext.sysctls], text: may not be specified when 'host(Network|IPC)' is true,
   says: "allows a network sysctl with `hostNetwork`, and an IPC one with `hostIPC`", fix: set the sysctl on the node,
   example: {spec.hostNetwork: true, spec.securityContext.sysctls: [{name: net.core.somaxconn, value: "1"}]}}
- {until: 24, effect: refuses, fields: [PodSpec.securityContext.sysctls.*.name], when: {.: '.*/.*'}, text: must be separated by dots,
   says: refuses slashes, example: {spec.securityContext.sysctls: [{name: net/core/somaxconn, value: "1"}]}}
- {gate: RelaxedDNSSearchValidation, effect: refuses, fields: [PodSpec.dnsConfig.searches.*], when: {.: '\.|.*_.*'},
   text: "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '.', and must start and end with an alphanumeric character",
   says: "refuses `.` and underscores", example: {spec.dnsConfig.searches: [.]}}
- {gate: ExpandedDNSConfig, effect: refuses, fields: [PodSpec.dnsConfig.searches], when: {.: '([^,]*,){6}.*'}, text: must not have more than 6 search paths,
   says: refuses more than 6 search paths, example: {spec.dnsConfig.searches: [a, b, c, d, e, f, g]}}
- {gate: ExpandedDNSConfig, effect: refuses, fields: [PodSpec.dnsConfig.searches], when: {.: '([\[\]"]*[^\[\]"]){257}.*'}, text: must not have more than 256 characters (including spaces) in the search list,
   says: refuses more than 256 characters in all,
   example: {spec.dnsConfig.searches: [xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx, xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx, xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx, xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx, xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx]}}
- {gate: TaintTolerationComparisonOperators, emulated: true, effect: refuses, fields: [PodSpec.tolerations.*.operator], when: {.: Gt|Lt}, says: "refuses `Gt` and `Lt`",
   example: {spec.tolerations: [{key: k, operator: Gt, value: "5"}]}}
- {gate: PodDeletionCost, emulated: true, effect: allows, fields: ["PodMeta.annotations.[controller.kubernetes.io/pod-deletion-cost]"],
   says: allows a deletion cost that isn't a number, fix: write a whole number, example: {metadata.annotations: {controller.kubernetes.io/pod-deletion-cost: much}}}

# Scheduling

- {gate: MinDomainsInPodTopologySpread, effect: drops, fields: [Spread.minDomains],
   example: {spec.topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule, labelSelector: {}, minDomains: 2}]}}
- {gate: NodeInclusionPolicyInPodTopologySpread, emulated: true, effect: drops, fields: [Spread.nodeAffinityPolicy|nodeTaintsPolicy],
   example: {spec.topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule, labelSelector: {}, nodeTaintsPolicy: Honor}]}}
- {gate: MatchLabelKeysInPodTopologySpread, emulated: true, effect: drops, fields: [Spread.matchLabelKeys],
   example: {spec.topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule, labelSelector: {}, matchLabelKeys: [other]}]}}
- {gate: MatchLabelKeysInPodTopologySpreadSelectorMerge, since: 27, emulated: true, effect: refuses, fields: [Spread.matchLabelKeys],
   says: "refuses a key that `labelSelector` has too, and doesn't merge the keys into a Pod's selector",
   example: {spec.topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule, labelSelector: {}, matchLabelKeys: [rev]}]}}
- {until: 26, effect: allows, fields: [Spread.labelSelector], says: doesn't validate it, fix: correct the selector,
   example: {spec.topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {a: not valid}}}]}}
- {until: 27, effect: silent, fields: [Spread|PodAffinityTerm.labelSelector], when: {.: ""}, text: a null labelSelector,
   says: doesn't warn when it is missing, example: {spec.topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule}]}}
- {gate: MatchLabelKeysInPodAffinity, emulated: true, effect: drops, fields: [PodAffinityTerm.matchLabelKeys|mismatchLabelKeys],
   example: {spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: z, labelSelector: {}, matchLabelKeys: [rev]}]}}
- {gate: PodAffinityNamespaceSelector, effect: drops, fields: [PodAffinityTerm.namespaceSelector],
   example: {spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: z, labelSelector: {}, namespaceSelector: {matchLabels: {a: b}}}]}}
- {until: 32, effect: allows, fields: [RequiredNodeTerm.matchExpressions.*.values.*], unless: &label {.: '([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?'},
   says: allows a value that isn't a valid label value, fix: "write a valid label value: at most 63 letters, digits, `-`, `_` and `.`",
   example: {spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms: [{matchExpressions: [{key: a, operator: In, values: [not valid]}]}]}}
- {until: 32, effect: silent, fields: [PreferredNodeTerm.matchExpressions.*.values.*], unless: *label, text: 'preference\.matchExpressions\[\d+\]\.values\[\d+\]: .* is invalid',
   says: doesn't warn about a value that isn't a valid label value,
   example: {spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {matchExpressions: [{key: a, operator: In, values: [not valid]}]}}]}}
- {until: 25, effect: allows, unless: *label,
   fields: [PodAffinityTerm.labelSelector|namespaceSelector.matchExpressions.*.values.*, ClaimSpec.selector.matchExpressions.*.values.*,
            Job|DaemonSet|PodDisruptionBudget.spec.selector.matchExpressions.*.values.*, NetworkPolicy.spec.podSelector.matchExpressions.*.values.*,
            Peer.podSelector|namespaceSelector.matchExpressions.*.values.*, Webhook.namespaceSelector|objectSelector.matchExpressions.*.values.*,
            CSIStorageCapacity.nodeTopology.matchExpressions.*.values.*],
   says: allows a value that isn't a valid label value, fix: "write a valid label value: at most 63 letters, digits, `-`, `_` and `.`",
   example: {kind: NetworkPolicy, spec.podSelector.matchExpressions: [{key: a, operator: In, values: [not valid]}]}}
- {until: 30, effect: silent, fields: ["PodSpec|RuntimeClass.**.nodeSelector.[node-role.kubernetes.io/master]", RequiredNodeTerm|PreferredNodeTerm.matchExpressions.*.key],
   when: {.: '|true|node-role.kubernetes.io/master'}, text: node-role\.kubernetes\.io/control-plane|deprecated since v1\.9$|use Taints and Tolerations instead,
   says: "doesn't warn about the label `node-role.kubernetes.io/master`", example: {spec.nodeSelector: {node-role.kubernetes.io/master: ""}}}
- {until: 24, effect: silent, fields: [PersistentVolume.spec.nodeAffinity, StorageClass.allowedTopologies, RuntimeClass.scheduling.nodeSelector], text: deprecated since,
   says: doesn't warn about deprecated node labels, example: {kind: StorageClass, allowedTopologies: [{matchLabelExpressions: [{key: failure-domain.beta.kubernetes.io/zone, values: [a]}]}]}}

# Volumes

- {gate: ImageVolume, emulated: true, effect: drops, fields: [Volume.image], says: drops the volume and its mounts, example: {spec.volumes: [{name: v, image: {reference: r}}]}}
- {gate: ImageVolume, since: 31, emulated: true, effect: drops, fields: [Container.volumeMounts], when: {volumes: '.*"image":.*'}, says: drops the mounts of image volumes,
   example: {spec.containers.0.volumeMounts: [{name: v, mountPath: /d}], spec.volumes: [{name: v, image: {reference: r}}]}}
- {until: 36, effect: allows, fields: [PodTemplateSpec.spec.volumes.*.image.reference], when: {.: ""}, says: allows a template to leave it out, fix: name the image,
   example: {kind: Deployment, spec.template.spec.volumes: [{name: v, image: {}}]}}
- {gate: ClusterTrustBundleProjection, emulated: true, effect: drops, fields: [Projection.clusterTrustBundle],
   example: {spec.volumes: [{name: v, projected: {sources: [{clusterTrustBundle: {name: b, path: p}}]}}]}}
- {gate: PodCertificateRequest, emulated: true, effect: drops, fields: [Projection.podCertificate],
   example: {spec.volumes: [{name: v, projected: {sources: [{podCertificate: {signerName: example.com/s, keyType: ED25519, keyPath: p}}]}}]}}
- {gate: AtomicWriteVolumeUserFields, emulated: true, effect: drops,
   fields: [Volume.secret|configMap|downwardAPI|projected.defaultUser, Volume|Projection.secret|configMap|downwardAPI.items.*.user, Projection.serviceAccountToken|clusterTrustBundle|podCertificate.user],
   example: {spec.volumes: [{name: v, secret: {secretName: s, defaultUser: 5}}]}}
- {gate: EmptyDirVolumeMode, emulated: true, effect: drops, fields: [Volume.emptyDir.mode], example: {spec.volumes: [{name: v, emptyDir: {mode: 448}}]}}
- {gate: GenericEphemeralVolume, effect: drops, fields: [Volume.ephemeral],
   example: {spec.volumes: [{name: v, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}]}}
- {gate: GenericEphemeralVolume, effect: refuses, fields: [Volume], when: {.: '\{"name":"[^"]*"\}'}, type: FieldValueRequired, text: must specify a volume type,
   example: {spec.volumes: [{name: v, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}]}}
- {until: 29, effect: allows, fields: [Projection.serviceAccountToken.path], when: {.: '/.*|.*\.\..*'}, text: 'projected\.path: Invalid value',
   says: allows a path that leaves the volume, fix: "write a relative path without `..`", example: {spec.volumes: [{name: v, projected: {sources: [{serviceAccountToken: {path: ../p}}]}}]}}
- {until: 31, effect: silent, fields: [Volume.projected, Volume.configMap|secret|downwardAPI.items], text: overlapping paths|has no sources provided,
   says: doesn't warn about paths that overlap, example: {spec.volumes: [{name: v, configMap: {name: m, items: [{key: k, path: p}, {key: l, path: p}]}}]}}
- {until: 27, effect: silent, fields: [Volume.cephfs|rbd], text: deprecated in v1\.28, says: doesn't warn that it is deprecated, example: {spec.volumes: [{name: v, cephfs: {monitors: [m]}}]}}
- {until: 24, effect: silent, fields: [Volume.glusterfs], text: deprecated in v1\.25, says: doesn't warn that it is deprecated, example: {spec.volumes: [{name: v, glusterfs: {endpoints: e, path: p}}]}}
- {gate: SkipReadOnlyValidationGCE, effect: refuses, fields: [Deployment|ReplicaSet|ReplicationController.spec.template.spec.volumes.*.gcePersistentDisk], unless: {readOnly: "true", replicas: "[01]?"},
   text: must be read-only for more than one replica, says: refuses a writable disk with more than one replica,
   example: {kind: Deployment, spec.replicas: 2, spec.template.spec.volumes: [{name: v, gcePersistentDisk: {pdName: d}}]}}
- {gate: SkipReadOnlyValidationGCE, effect: refuses, fields: [DaemonSet.spec.template.spec.volumes.*.gcePersistentDisk], unless: {readOnly: "true"},
   text: must be read-only in a DaemonSet, says: refuses a writable disk, example: {kind: DaemonSet, spec.template.spec.volumes: [{name: v, gcePersistentDisk: {pdName: d}}]}}

# Workloads

- {until: 33, effect: allows, fields: [StatefulSet.spec.template.spec], except: '^spec\.template\.spec\.(restartPolicy: Unsupported|activeDeadlineSeconds: Forbidden)',
   says: "doesn't validate it, so an error appears only when a Pod is created", fix: correct the template, example: {kind: StatefulSet, spec.template.spec.containers.0.image: ""}}
- {until: 33, effect: allows, fields: [StatefulSet.spec.volumeClaimTemplates], says: "doesn't validate them, so an error appears only when a claim is created", fix: correct the template,
   example: {kind: StatefulSet, spec.volumeClaimTemplates: [{metadata: {name: d}, spec: {accessModes: [ReadWriteOnce]}}]}}
- {until: 32, effect: allows, fields: [StatefulSet.spec.serviceName], unless: &dnsLabel {.: '[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?'},
   says: allows a name that isn't a DNS label, fix: "give only the Service's name, without a namespace or domain", example: {kind: StatefulSet, spec.serviceName: db.default}}
- {until: 26, effect: allows, fields: [StatefulSet.metadata.name], when: &subdomain {.: '[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*'}, unless: {.: '[^.]{0,63}|.{254,}'},
   says: allows dots and up to 253 characters, fix: use a name of at most 63 characters without dots, example: {kind: StatefulSet, metadata.name: a.b}}
- {until: 32, effect: silent, fields: [StatefulSet.spec.revisionHistoryLimit], when: {.: '-.*'}, text: a negative value retains, says: doesn't warn about a negative value,
   example: {kind: StatefulSet, spec.revisionHistoryLimit: -1}}
- {gate: MaxUnavailableStatefulSet, emulated: true, effect: drops, fields: [StatefulSet.spec.updateStrategy.rollingUpdate.maxUnavailable], example: {kind: StatefulSet, spec.updateStrategy.rollingUpdate.maxUnavailable: 2}}
- {gate: StatefulSetRecreateStrategy, emulated: true, effect: refuses, fields: [StatefulSet.spec.updateStrategy], when: {type: Recreate}, says: "refuses the type `Recreate`",
   example: {kind: StatefulSet, spec.updateStrategy.type: Recreate}}
- {gate: StatefulSetAutoDeletePVC, effect: drops, fields: [StatefulSet.spec.persistentVolumeClaimRetentionPolicy], example: {kind: StatefulSet, spec.persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}}}
- {gate: StatefulSetStartOrdinal, effect: drops, fields: [StatefulSet.spec.ordinals], example: {kind: StatefulSet, spec.ordinals.start: 1}}
- {gate: StatefulSetMinReadySeconds, effect: drops, fields: [StatefulSet.spec.minReadySeconds], example: {kind: StatefulSet, spec.minReadySeconds: 5}}
- {until: 22, effect: omits, fields: [StatefulSet.status.availableReplicas], says: leaves it out, example: {kind: StatefulSet}}
- {until: 21, effect: omits, fields: [Job|CronJob|PodTemplate.metadata.generation], says: doesn't set its generation, example: {kind: Job}}
- {gate: DaemonSetUpdateSurge, effect: drops, fields: [DaemonSet.spec.updateStrategy.rollingUpdate.maxSurge], unless: {.: "0"}, example: {kind: DaemonSet, spec.updateStrategy.rollingUpdate.maxSurge: 1}}
- {until: 20, effect: omits, fields: [DaemonSet.spec.updateStrategy.rollingUpdate.maxSurge], example: {kind: DaemonSet}}
- {until: 30, effect: allows, fields: [ControllerRevision.data], unless: {.: '\{.*'}, text: must be a valid JSON object, says: allows data that isn't an object, fix: write an object,
   example: {kind: ControllerRevision, data: text}}

# Jobs. A CronJob's template keeps the fields that a Job drops.

- {gate: JobPodFailurePolicy, effect: drops, fields: [Job.spec.podFailurePolicy], example: {kind: Job, spec.podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [42]}}]}}}
- {gate: JobBackoffLimitPerIndex, effect: drops, fields: [Job.spec.backoffLimitPerIndex|maxFailedIndexes],
   example: {kind: Job, spec.completionMode: Indexed, spec.completions: 2, spec.backoffLimitPerIndex: 1}}
- {gate: JobBackoffLimitPerIndex, since: 28, effect: drops, fields: [Job.spec.podFailurePolicy.rules.*], when: {action: FailIndex}, says: "drops a rule whose action is `FailIndex`",
   example: &failIndex {kind: Job, spec.completionMode: Indexed, spec.completions: 2, spec.backoffLimitPerIndex: 1, spec.podFailurePolicy: {rules: [{action: FailIndex, onExitCodes: {operator: In, values: [42]}}]}}}
- {until: 27, effect: refuses, fields: [JobSpec.podFailurePolicy.rules.*.action], when: {.: FailIndex}, type: FieldValueNotSupported, text: 'supported values: "Count", "FailJob", "Ignore"', says: "refuses `FailIndex`",
   example: *failIndex}
- {gate: JobPodReplacementPolicy, effect: drops, fields: [Job.spec.podReplacementPolicy], example: {kind: Job}}
- {gate: JobSuccessPolicy, effect: drops, fields: [Job.spec.successPolicy], example: {kind: Job, spec.completionMode: Indexed, spec.completions: 2, spec.successPolicy: {rules: [{succeededCount: 1}]}}}
- {gate: JobManagedBy, emulated: true, effect: drops, fields: [Job.spec.managedBy], example: {kind: Job, spec.managedBy: example.com/jobs}}
- {gate: WorkloadWithJob, emulated: true, effect: drops, fields: [JobSpec.scheduling], example: {kind: Job, spec.scheduling: {schedulingPolicy: {basic: {}}}}}
- {gate: IndexedJob, effect: drops, fields: [Job.spec.completionMode], example: {kind: Job, spec.completionMode: Indexed, spec.completions: 2}}
- {gate: SuspendJob, effect: drops, fields: [Job.spec.suspend], example: {kind: Job, spec.suspend: true}}
- {gate: TTLAfterFinished, effect: drops, fields: [Job.spec.ttlSecondsAfterFinished], example: {kind: Job, spec.ttlSecondsAfterFinished: 5}}
- {until: 28, effect: omits, fields: [Job.spec.manualSelector], says: "doesn't default it to `false`", example: {kind: Job}}
- {until: 26, effect: mirrors, text: job-labels, fields: [Job.spec.template], unless: {manualSelector: "true"}, says: "adds only the labels without the prefix `batch.kubernetes.io/`", example: {kind: Job}}
- {until: 26, effect: allows, fields: ["Job.spec.template.metadata.labels.[batch.kubernetes.io/*]"], says: "allows any value of the labels `batch.kubernetes.io/job-name` and `controller-uid`", fix: remove the label,
   example: {kind: Job, spec.template.metadata.labels: {batch.kubernetes.io/job-name: b}}}
- {since: 23, until: 23, effect: mirrors, text: job-tracking, fields: [Job.metadata], says: "adds the annotation `batch.kubernetes.io/job-tracking`", example: {kind: Job}}
- {since: 25, until: 27, effect: mirrors, text: job-tracking, fields: [Job.metadata], says: "adds the annotation `batch.kubernetes.io/job-tracking`", example: {kind: Job}}
- {until: 27, effect: silent, fields: [JobSpec.completions], when: {.: '\d{6,}'}, text: might not be able to track, says: doesn't warn about a very large number of completions,
   example: {kind: Job, spec.completionMode: Indexed, spec.completions: 200000, spec.parallelism: 20000}}
- {until: 33, effect: omits, fields: &status [CronJob.spec.jobTemplate.spec.podFailurePolicy.rules.*.onPodConditions.*.status], says: "doesn't default it, although it does in a Job",
   example: &noStatus {kind: CronJob, spec.jobTemplate.spec.podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}}}
- {until: 33, effect: refuses, fields: *status, when: {.: ""}, type: FieldValueRequired, text: 'valid values: ["False" "True" "Unknown"]', says: requires it, example: *noStatus}
- {gate: CronJobTimeZone, effect: drops, fields: [CronJob.spec.timeZone], example: {kind: CronJob, spec.timeZone: UTC}}
- {since: 22, until: 28, effect: allows, fields: [CronJob.spec.schedule], when: {.: .*TZ.*, timeZone: ""}, text: cannot use TZ or CRON_TZ,
   says: "allows `TZ=` and `CRON_TZ=`", fix: "move the zone to `timeZone`", example: {kind: CronJob, spec.schedule: TZ=UTC 0 3 * * *}}
- {since: 23, until: 28, effect: warns, fields: [CronJob.spec.schedule], when: {.: .*TZ.*}, text: CRON_TZ or TZ is not officially supported,
   says: "warns about `TZ=` and `CRON_TZ=`", example: {kind: CronJob, spec.schedule: TZ=UTC 0 3 * * *}}
- {until: 21, effect: refuses, fields: [CronJob.spec.schedule], when: {.: .*TZ.*}, text: Expected exactly 5 fields, says: "refuses `TZ=` and `CRON_TZ=`", example: {kind: CronJob, spec.schedule: TZ=UTC 0 3 * * *}}

# Scaling and disruption

- {gate: HPAScaleToZero, emulated: true, effect: refuses, fields: [HorizontalPodAutoscaler.spec.minReplicas], when: {.: "0"}, says: refuses 0,
   example: {kind: HorizontalPodAutoscaler, spec.minReplicas: 0, spec.metrics: [{type: External, external: {metric: {name: m}, target: {type: Value, value: "1"}}}]}}
- {gate: HPAConfigurableTolerance, emulated: true, effect: drops, fields: [HorizontalPodAutoscaler.spec.behavior.scaleUp|scaleDown.tolerance], example: {kind: HorizontalPodAutoscaler, spec.behavior.scaleUp.tolerance: "0.05"}}
- {gate: HPAContainerMetrics, effect: drops, fields: [HorizontalPodAutoscaler.spec.metrics.*.containerResource],
   example: {kind: HorizontalPodAutoscaler, spec.metrics: [{type: ContainerResource, containerResource: {name: cpu, container: c, target: {type: Utilization, averageUtilization: 50}}}]}}
- {gate: HPAGeneration, emulated: true, effect: omits, fields: [HorizontalPodAutoscaler.metadata.generation], says: doesn't set its generation, example: {kind: HorizontalPodAutoscaler}}
- {until: 33, effect: allows, fields: [HorizontalPodAutoscaler.spec.scaleTargetRef.apiVersion, HorizontalPodAutoscaler.spec.metrics.*.object.describedObject.apiVersion], when: {.: '[^/]*|/.*|.*/.*/.*'},
   says: allows it to be missing or to lack a group, fix: "write the target's `apiVersion`, such as `apps/v1`", example: {kind: HorizontalPodAutoscaler, spec.scaleTargetRef.apiVersion: v1}}
- {gate: PDBUnhealthyPodEvictionPolicy, effect: drops, fields: [PodDisruptionBudget.spec.unhealthyPodEvictionPolicy], example: {kind: PodDisruptionBudget, spec.unhealthyPodEvictionPolicy: AlwaysAllow}}

# Addresses

- {gate: StrictIPCIDRValidation, emulated: true, effect: allows,
   fields: [PodSpec.dnsConfig.nameservers.*, PodSpec.hostAliases.*.ip, Service.spec.clusterIP, Service.spec.clusterIPs|externalIPs.*, Endpoints.subsets.*.addresses|notReadyAddresses.*.ip, EndpointSlice.endpoints.*.addresses.*],
   when: {.: '(.*\.)?0\d.*|.*:[fF]{4}:.*'}, says: allows leading zeros and IPv4-mapped IPv6 addresses, fix: write the address in its standard form, example: {spec.dnsConfig.nameservers: [192.0.2.053]}}
- {gate: StrictIPCIDRValidation, emulated: true, effect: allows,
   fields: [Peer.ipBlock.cidr, Peer.ipBlock.except.*, Service.spec.loadBalancerSourceRanges.*, "Service.metadata.annotations.[service.beta.kubernetes.io/load-balancer-source-ranges]", Node.spec.podCIDR, Node.spec.podCIDRs.*],
   says: allows leading zeros and bits beyond the prefix, fix: "write the network's own address, such as `192.0.2.0/24` for `192.0.2.5/24`",
   example: {kind: NetworkPolicy, spec.ingress.0.from.0.ipBlock.cidr: 192.0.2.5/24}}
- {until: 32, effect: silent, fields: [PodSpec.dnsConfig.nameservers, PodSpec.hostAliases, Endpoints.subsets, EndpointSlice.endpoints, Peer.ipBlock, Node.spec.podCIDR|podCIDRs],
   text: &addressWarnings non-standard (IP address|CIDR value)|is ambiguous in this context|in RFC 5952 canonical format,
   says: doesn't warn about an address that isn't in its standard form, example: {spec.dnsConfig.nameservers: [192.0.2.053]}}
- {until: 32, effect: silent, fields: [Service.spec.externalIPs|loadBalancerIP|loadBalancerSourceRanges], text: is ambiguous in this context|non-standard (IP address|CIDR value) "::,
   says: doesn't warn about bits beyond the prefix or of IPv4-mapped addresses, example: {kind: Service, spec.type: LoadBalancer, spec.loadBalancerSourceRanges: [192.0.2.7/24]}}
- {until: 32, effect: allows, fields: [EndpointSlice.endpoints.*.addresses.*], when: {addressType: IPv6}, text: must be in canonical form,
   says: allows an IPv6 address that isn't in its canonical form, fix: "write it in lower case, as short as it can be", example: {kind: EndpointSlice, addressType: IPv6, endpoints.0.addresses: ["2001:DB8:0::1"]}}
- {since: 27, until: 32, effect: warns, fields: [Service.spec.loadBalancerIP], unless: {.: '(\d{1,3}\.){3}\d{1,3}|[\da-fA-F]*:[\da-fA-F]*:[\da-fA-F:.]*'},
   text: "IP address was accepted, but will be invalid in a future Kubernetes release", says: warns about a value that isn't an IP address, example: {kind: Service, spec.type: LoadBalancer, spec.loadBalancerIP: balancer.example.com}}
- {since: 27, until: 32, effect: warns, fields: [Service.spec.loadBalancerSourceRanges.*], when: {.: '\s.*|.*\s'},
   text: "IP prefix was accepted, but will be invalid in a future Kubernetes release", says: warns about spaces, example: {kind: Service, spec.type: LoadBalancer, spec.loadBalancerSourceRanges: [" 192.0.2.0/24 "]}}

# Services

- {gate: RelaxedServiceNameValidation, emulated: true, effect: refuses, fields: [Service.metadata.name, Ingress.**.service.name, Ingress.**.serviceName], when: {.: '\d.*'}, says: refuses a name that starts with a digit,
   example: {kind: Service, metadata.name: 3scale}}
- {gate: ServiceTrafficDistribution, effect: drops, fields: [Service.spec.trafficDistribution], example: {kind: Service, spec.trafficDistribution: PreferClose}}
- {gate: PreferSameTrafficDistribution, since: 31, emulated: true, effect: refuses, fields: [Service.spec.trafficDistribution], unless: {.: PreferClose},
   says: "refuses `PreferSameZone` and `PreferSameNode`", example: {kind: Service, spec.trafficDistribution: PreferSameZone}}
- {until: 34, effect: silent, fields: [Service.spec.trafficDistribution], text: '"PreferClose" is deprecated', says: "doesn't warn that `PreferClose` is deprecated",
   example: {kind: Service, spec.trafficDistribution: PreferClose}}
- {until: 35, effect: silent, fields: [Service.spec.externalIPs], text: externalIPs is deprecated, says: doesn't warn that it is deprecated, example: {kind: Service, spec.externalIPs: [192.0.2.1]}}
- {until: 33, effect: silent, fields: [Service.spec.clusterIP], when: {.: None}, text: is ignored for headless services,
   says: doesn't warn about fields that a headless Service ignores, example: {kind: Service, spec.clusterIP: None, spec.sessionAffinity: ClientIP}}
- {until: 27, effect: silent, fields: [Service.spec.externalName], text: is ignored when spec\.type, says: doesn't warn about fields that this type of Service ignores, example: {kind: Service, spec.externalName: a.example.com}}
- {until: 26, effect: silent, fields: [Service.spec.externalIPs|loadBalancerIP|loadBalancerSourceRanges|clusterIP], text: *addressWarnings,
   says: doesn't warn about an address that isn't in its standard form, example: {kind: Service, spec.externalIPs: [192.0.2.010]}}
- {until: 26, effect: silent, fields: &hints ["Service.metadata.annotations.[service.kubernetes.io/topology-aware-hints]"], text: topology-aware-hints is deprecated,
   says: "doesn't warn about `topology-aware-hints`", example: {kind: Service, metadata.annotations: {service.kubernetes.io/topology-aware-hints: auto}}}
- {until: 26, effect: allows, fields: *hints, text: must match annotations, says: "allows `topology-aware-hints` and `topology-mode` to differ", fix: "keep only `topology-mode`",
   example: {kind: Service, metadata.annotations: {service.kubernetes.io/topology-aware-hints: auto, service.kubernetes.io/topology-mode: Disabled}}}
- {until: 28, effect: refuses, fields: [Service.spec.externalTrafficPolicy], when: {type: ClusterIP|, externalIPs: .+}, text: "may only be set when `type` is 'NodePort' or 'LoadBalancer'",
   says: "refuses it on a ClusterIP Service with `externalIPs`", example: {kind: Service, spec.externalIPs: [192.0.2.1], spec.externalTrafficPolicy: Local}}
- {until: 28, effect: omits, fields: [Service.spec.externalTrafficPolicy], when: {type: ClusterIP|, externalIPs: .+}, says: "doesn't default it for `externalIPs`", example: {kind: Service, spec.externalIPs: [192.0.2.1]}}
- {until: 32, effect: refuses, fields: [Service.spec.ports.*.port], when: {.: "10250", type: LoadBalancer}, text: may not expose port 10250 externally since it is used by kubelet,
   says: refuses 10250 on a load balancer, example: {kind: Service, spec.type: LoadBalancer, spec.ports: [{port: 10250}]}}
- {gate: MixedProtocolLBService, effect: refuses, fields: [Service.spec.ports], when: {.: '.*"(UDP|SCTP)".*"TCP".*|.*"TCP".*"(UDP|SCTP)".*', type: LoadBalancer}, text: may not contain more than 1 protocol when type is 'LoadBalancer',
   says: refuses a load balancer with several protocols, example: {kind: Service, spec.type: LoadBalancer, spec.ports: [{name: a, port: 53, protocol: TCP}, {name: b, port: 53, protocol: UDP}]}}
- {gate: ServiceInternalTrafficPolicy, effect: drops, fields: [Service.spec.internalTrafficPolicy], example: {kind: Service, spec.internalTrafficPolicy: Local}}
- {since: 22, until: 23, effect: defaults, fields: [Service.spec.internalTrafficPolicy], when: {type: ExternalName}, value: Cluster,
   says: defaults it for an ExternalName Service too, example: {kind: Service, spec.type: ExternalName, spec.externalName: a.example.com}}
- {since: 22, until: 23, effect: keeps, fields: [Service.spec.internalTrafficPolicy], when: {type: ExternalName}, says: keeps it on an ExternalName Service,
   example: {kind: Service, spec.type: ExternalName, spec.externalName: a.example.com, spec.internalTrafficPolicy: Local}}
- {gate: ServiceLBNodePortControl, effect: drops, fields: [Service.spec.allocateLoadBalancerNodePorts], example: {kind: Service, spec.type: LoadBalancer, spec.allocateLoadBalancerNodePorts: false}}
- {gate: ServiceLoadBalancerClass, effect: drops, fields: [Service.spec.loadBalancerClass], example: {kind: Service, spec.type: LoadBalancer, spec.loadBalancerClass: example.com/lb}}
- {gate: IPv6DualStack, effect: drops, fields: [Service.spec.ipFamilies|ipFamilyPolicy], example: {kind: Service, spec.ipFamilyPolicy: PreferDualStack}}
- {gate: ServiceTopology, emulated: true, effect: drops, fields: [Service.spec.topologyKeys], example: {kind: Service, spec.topologyKeys: ["*"]}}
- {gate: TopologyAwareHints, effect: drops, fields: [EndpointSlice.endpoints.*.hints], example: {kind: EndpointSlice, endpoints.0.hints: {forZones: [{name: a}]}}}
- {gate: PreferSameTrafficDistribution, emulated: true, effect: drops, fields: [EndpointSlice.endpoints.*.hints.forNodes], example: {kind: EndpointSlice, endpoints.0.hints: {forNodes: [{name: a}]}}}
- {gate: EndpointSliceTerminatingCondition, effect: drops, fields: [EndpointSlice.endpoints.*.conditions.serving|terminating], example: {kind: EndpointSlice, endpoints.0.conditions: {serving: true}}}
- {until: 26, effect: silent, fields: [EndpointSlice.addressType], when: {.: FQDN}, text: FQDN endpoints are deprecated,
   says: "doesn't warn that `FQDN` is deprecated", example: {kind: EndpointSlice, addressType: FQDN, endpoints.0.addresses: [a.example.com]}}

# Ingresses and network policies

- {until: 26, effect: silent, fields: &class ["Ingress.metadata.annotations.[kubernetes.io/ingress.class]"], text: please use 'spec\.ingressClassName',
   says: "doesn't warn about `kubernetes.io/ingress.class`", example: {kind: Ingress, metadata.annotations: {kubernetes.io/ingress.class: a}}}
- {until: 26, effect: refuses, fields: *class, when: {spec.ingressClassName: .+}, text: can not be set when the class field is also set,
   says: "refuses `kubernetes.io/ingress.class` beside `ingressClassName`", example: {kind: Ingress, metadata.annotations: {kubernetes.io/ingress.class: a}, spec.ingressClassName: a}}
- {gate: IngressClassNamespacedParams, effect: drops, fields: [IngressClass.spec.parameters.scope|namespace],
   example: {kind: IngressClass, spec.parameters: {kind: P, name: p, scope: Namespace, namespace: a}}}
- {gate: IngressClassNamespacedParams, effect: allows, fields: [IngressClass.spec.parameters], text: 'parameters\.scope: Required',
   says: doesn't require a scope, example: {kind: IngressClass, spec.parameters: {kind: P, name: p, scope: Namespace, namespace: a}}}
- {gate: NetworkPolicyEndPort, effect: drops, fields: [NetworkPolicy.spec.ingress|egress.*.ports.*.endPort], example: {kind: NetworkPolicy, spec.ingress: [{ports: [{port: 80, endPort: 90}]}]}}

# Storage

- {gate: ReadWriteOncePod, effect: refuses, fields: [ClaimSpec.accessModes.*, PersistentVolume.spec.accessModes.*], when: {.: ReadWriteOncePod},
   type: FieldValueNotSupported, text: 'supported values: "ReadOnlyMany", "ReadWriteMany", "ReadWriteOnce"', says: "refuses `ReadWriteOncePod`", example: {kind: PersistentVolumeClaim, spec.accessModes: [ReadWriteOncePod]}}
- {gate: VolumeAttributesClass, emulated: true, effect: drops, fields: [PersistentVolumeClaim.spec.volumeAttributesClassName], example: {kind: PersistentVolumeClaim, spec.volumeAttributesClassName: gold}}
- {gate: VolumeAttributesClass, since: 31, emulated: true, effect: drops, fields: [PersistentVolume.spec.volumeAttributesClassName], example: &gold {kind: PersistentVolume, spec.volumeAttributesClassName: gold}}
- {gate: VolumeAttributesClass, since: 29, until: 30, effect: keeps, fields: [PersistentVolume.spec.volumeAttributesClassName], says: "keeps it without validating it, although its feature gate is off", example: *gold}
- {gate: VolumeAttributesClass, emulated: true, effect: allows, fields: [Volume.ephemeral.volumeClaimTemplate.spec.volumeAttributesClassName, StatefulSet.spec.volumeClaimTemplates.*.spec.volumeAttributesClassName],
   says: doesn't validate it, fix: correct the name,
   example: {spec.volumes: [{name: v, ephemeral: {volumeClaimTemplate: {spec: {volumeAttributesClassName: Not valid, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}]}}
- {gate: CrossNamespaceVolumeDataSource, emulated: true, effect: drops, fields: [PersistentVolumeClaim.spec.dataSourceRef], when: {spec.dataSourceRef.namespace: .+}, says: drops it if it has a namespace,
   example: {kind: PersistentVolumeClaim, spec.dataSourceRef: {kind: PersistentVolumeClaim, name: b, namespace: a}}}
- {gate: AnyVolumeDataSource, effect: drops, fields: [PersistentVolumeClaim.spec.dataSourceRef], example: {kind: PersistentVolumeClaim, spec.dataSourceRef: {kind: PersistentVolumeClaim, name: b}}}
- {until: 28, effect: allows, fields: [ClaimSpec.dataSource|dataSourceRef.apiGroup], unless: *subdomain, text: 'dataSource(Ref)?\.apiGroup: Invalid value', says: allows any text, fix: give only the name of the API group,
   example: {kind: PersistentVolumeClaim, spec.dataSourceRef: {apiGroup: example.com/v1, kind: Backup, name: b}}}
- {gate: DynamicResourceAllocation, until: 28, emulated: true, effect: drops, fields: [ClaimSpec.resources.claims], example: {kind: PersistentVolumeClaim, spec.resources.claims: [{name: a}]}}
- {until: 25, effect: silent, fields: [ClaimSpec.resources.*.storage, StatefulSet.spec.volumeClaimTemplates.*.spec.resources.*.storage], when: {.: '.*[m.].*'}, text: '\[storage\]: fractional byte value',
   says: doesn't warn about a fraction of a byte, example: {kind: PersistentVolumeClaim, spec.resources.requests.storage: 100m}}
- {until: 27, effect: silent, fields: ["PersistentVolumeClaim|PersistentVolume.metadata.annotations.[volume.beta.kubernetes.io/storage-class]"], text: use "storageClassName",
   says: doesn't warn about the storage class annotation, example: {kind: PersistentVolumeClaim, metadata.annotations: {volume.beta.kubernetes.io/storage-class: a}}}
- {until: 30, effect: silent, fields: ["PersistentVolume.metadata.annotations.[volume.beta.kubernetes.io/mount-options]"], text: use "mountOptions",
   says: doesn't warn about the mount options annotation, example: {kind: PersistentVolume, spec.csi: null, spec.nfs: {server: s, path: /}, metadata.annotations: {volume.beta.kubernetes.io/mount-options: a}}}
- {until: 29, effect: silent, fields: [PersistentVolume.spec.persistentVolumeReclaimPolicy], when: {.: Recycle}, text: Recycle reclaim policy is deprecated,
   says: "doesn't warn that `Recycle` is deprecated", example: {kind: PersistentVolume, spec.persistentVolumeReclaimPolicy: Recycle}}
- {until: 27, effect: silent, fields: [PersistentVolume.spec.cephfs|photonPersistentDisk|scaleIO|storageos|glusterfs|rbd], text: non-functional in,
   says: doesn't warn that it is deprecated, example: {kind: PersistentVolume, spec.csi: null, spec.cephfs: {monitors: [m]}}}
- {gate: CSINodeExpandSecret, effect: drops, fields: [PersistentVolume.spec.csi.nodeExpandSecretRef], example: {kind: PersistentVolume, spec.csi.nodeExpandSecretRef: {name: s, namespace: a}}}
- {until: 26, effect: refuses, fields: [PersistentVolume.spec.csi.controllerPublishSecretRef|controllerExpandSecretRef|nodePublishSecretRef|nodeExpandSecretRef.name], unless: *dnsLabel,
   text: must be a DNS label, says: refuses dots and more than 63 characters, example: {kind: PersistentVolume, spec.csi.nodePublishSecretRef: {name: a.b, namespace: a}}}
- {gate: SELinuxMountReadWriteOncePod, emulated: true, effect: drops, fields: [CSIDriver.spec.seLinuxMount], example: {kind: CSIDriver}}
- {gate: MutableCSINodeAllocatableCount, emulated: true, effect: drops, fields: [CSIDriver.spec.nodeAllocatableUpdatePeriodSeconds],
   example: {kind: CSIDriver, spec.nodeAllocatableUpdatePeriodSeconds: 60}}
- {gate: CSIServiceAccountTokenSecrets, emulated: true, effect: drops, fields: [CSIDriver.spec.serviceAccountTokenInSecrets],
   example: {kind: CSIDriver, spec.serviceAccountTokenInSecrets: true, spec.tokenRequests: [{audience: a}]}}
- {gate: CSIServiceAccountTokenSecrets, emulated: true, effect: silent, fields: [CSIDriver.spec.tokenRequests], says: "doesn't recommend `serviceAccountTokenInSecrets`",
   example: {kind: CSIDriver, spec.tokenRequests: [{audience: a}]}}
- {gate: VolumeLimitScaling, emulated: true, effect: drops, fields: [CSIDriver.spec.preventPodSchedulingIfMissing], example: {kind: CSIDriver, spec.preventPodSchedulingIfMissing: true}}
- {gate: CSIStorageCapacity, effect: drops, fields: [CSIDriver.spec.storageCapacity], example: {kind: CSIDriver, spec.storageCapacity: true}}
- {gate: CSIServiceAccountToken, effect: drops, fields: [CSIDriver.spec.tokenRequests|requiresRepublish], example: {kind: CSIDriver, spec.requiresRepublish: true}}

# Other kinds

- {until: 32, effect: refuses, fields: [ResourceQuota.spec.scopes.*, ResourceQuota.spec.scopeSelector.matchExpressions.*.scopeName], when: {.: VolumeAttributesClass}, text: unsupported scope,
   says: "refuses `VolumeAttributesClass`", example: {kind: ResourceQuota, spec.scopes: [VolumeAttributesClass]}}
- {gate: PodAffinityNamespaceSelector, effect: refuses, fields: [ResourceQuota.spec.scopes.*, ResourceQuota.spec.scopeSelector.matchExpressions.*.scopeName], when: {.: CrossNamespacePodAffinity}, text: unsupported scope,
   says: "refuses `CrossNamespacePodAffinity`", example: {kind: ResourceQuota, spec.scopes: [CrossNamespacePodAffinity], spec.hard: {pods: "1"}}}
- {until: 34, effect: silent, fields: [ResourceQuota.spec.hard.limits*], text: ^ResourceQuota .* should be less than, says: doesn't warn about requests above limits,
   example: {kind: ResourceQuota, spec.hard: {requests.cpu: "2", limits.cpu: "1"}}}
- {until: 26, effect: silent, fields: [Secret.type], when: {.: kubernetes.io/tls}, text: '^tls: |^x509: ', says: doesn't warn about a TLS key pair that can't be read,
   example: {kind: Secret, type: kubernetes.io/tls, data: {tls.crt: YQ==, tls.key: YQ==}}}
- {until: 31, effect: silent, fields: ["ServiceAccount.metadata.annotations.[kubernetes.io/enforce-mountable-secrets]"], text: deprecated in v1\.32,
   says: "doesn't warn about `enforce-mountable-secrets`", example: {kind: ServiceAccount, metadata.annotations: {kubernetes.io/enforce-mountable-secrets: "true"}}}
- {gate: NamespaceDefaultLabelName, effect: omits, fields: ["Namespace.metadata.labels.[kubernetes.io/metadata.name]"], says: "doesn't add the label `kubernetes.io/metadata.name`", example: {kind: Namespace}}
- {gate: PodSecurity, effect: allows, fields: ["Namespace.metadata.labels.[pod-security.kubernetes.io/*]"], text: 'pod-security\.kubernetes\.io/', except: a valid label,
   says: doesn't check the Pod Security labels, fix: name a level or a version, example: {kind: Namespace, metadata.labels: {pod-security.kubernetes.io/enforce: wrong}}}
- {until: 26, effect: silent, fields: [Node.spec.externalID], text: ^spec\.externalID, says: doesn't warn that it is deprecated, example: {kind: Node, spec.externalID: a}}
- {until: 21, effect: keeps, fields: [Node.spec.configSource], says: keeps it, example: {kind: Node, spec.configSource: {configMap: {name: a, namespace: b, kubeletConfigKey: c}}}}
- {gate: InPlacePodVerticalScalingSchedulerPreemption, emulated: true, effect: drops, fields: [Node.spec.podPreemptionPolicy], example: {kind: Node, spec.podPreemptionPolicy: {}}}
- {gate: CSRDuration, effect: drops, fields: [CertificateSigningRequest.spec.expirationSeconds], example: {kind: CertificateSigningRequest, spec.expirationSeconds: 3600}}
- {gate: ZeroLimitedNominalConcurrencyShares, effect: refuses, fields: [PriorityLevelConfiguration.spec.limited.nominalConcurrencyShares], when: {.: "0", apiVersion: .*/v1}, text: must be positive, says: refuses 0,
   example: {kind: PriorityLevelConfiguration, spec.limited.nominalConcurrencyShares: 0}}

# Devices

- {gate: DRAAdminAccess, emulated: true, effect: drops, fields: [DeviceRequest.exactly.adminAccess], example: {kind: ResourceClaim, spec.devices.requests.0.exactly.adminAccess: false}}
- {gate: DRAPrioritizedList, emulated: true, effect: drops, fields: [DeviceRequest.firstAvailable],
   example: {kind: ResourceClaim, spec.devices.requests: [{name: r, firstAvailable: [{name: a, deviceClassName: c}]}]}}
- {gate: DRADeviceTaints, emulated: true, effect: drops, fields: [Device.taints], example: {kind: ResourceSlice, spec.devices.0.taints: [{key: k, effect: NoSchedule}]}}
- {gate: DRADeviceTaints, since: 35, emulated: true, effect: drops, fields: [DeviceAsk.tolerations], example: &tolerations {kind: ResourceClaim, spec.devices.requests.0.exactly.tolerations: [{operator: Exists}]}}
- {gate: DRADeviceTaints, since: 34, until: 34, effect: ungates, fields: [DeviceAsk.tolerations], says: "keeps them, although their feature gate is off", example: *tolerations}
- {gate: DRAConsumableCapacity, emulated: true, effect: drops,
   fields: [DeviceAsk.capacity, ResourceClaim.spec.devices.constraints.*.distinctAttribute, ResourceClaimTemplate.spec.spec.devices.constraints.*.distinctAttribute, Device.allowMultipleAllocations, Device.capacity.*.requestPolicy],
   example: {kind: ResourceSlice, spec.devices.0.allowMultipleAllocations: true}}
- {gate: DRAConsumableCapacity, since: 34, until: 34, effect: ungates, says: keeps it regardless of the feature gate,
   fields: [ResourceClaim.spec.devices.constraints.*.distinctAttribute, ResourceClaimTemplate.spec.spec.devices.constraints.*.distinctAttribute],
   example: {kind: ResourceClaim, spec.devices.constraints: [{distinctAttribute: example.com/a}]}}
- {gate: DRAConsumableCapacity, since: 34, until: 34, effect: drops, fields: [DeviceAsk.capacity], example: {kind: ResourceClaim, spec.devices.requests.0.exactly.capacity: {requests: {memory: 1Gi}}}}
- {until: 34, effect: refuses, fields: [DeviceAsk.tolerations.*.effect], when: {.: None}, type: FieldValueNotSupported, text: 'supported values: "NoExecute", "NoSchedule"', says: "refuses `None`",
   example: {kind: ResourceClaim, spec.devices.requests.0.exactly.tolerations: [{operator: Exists, effect: None}]}}
- {gate: DRAConsumableCapacity, since: 34, until: 34, effect: refuses, fields: [DeviceAsk.selectors.*.cel.expression], when: {.: '.*\.allowMultipleAllocations.*'},
   text: "compilation failed: undefined field 'allowMultipleAllocations'", says: "has no `device.allowMultipleAllocations`",
   example: &multiple {kind: ResourceClaim, spec.devices.requests.0.exactly.selectors: [{cel: {expression: device.allowMultipleAllocations}}]}}
- {gate: DRAConsumableCapacity, since: 35, emulated: true, effect: refuses, fields: [DeviceAsk.selectors.*.cel.expression], when: {.: '.*\.allowMultipleAllocations.*'},
   says: "has no `device.allowMultipleAllocations`", example: *multiple}
- {gate: DRADerivedAttributes, emulated: true, effect: drops, fields: [DeviceAsk.derivedAttributes],
   example: {kind: ResourceClaim, spec.devices.requests.0.exactly.derivedAttributes: [{name: a, expression: "1"}]}}
- {gate: DRAExtendedResource, emulated: true, effect: drops, fields: [DeviceClass.spec.extendedResourceName], example: {kind: DeviceClass, spec.extendedResourceName: example.com/gpu}}
- {gate: DRAPartitionableDevices, emulated: true, effect: drops, fields: [ResourceSlice.spec.sharedCounters|perDeviceNodeSelection, Device.consumesCounters|nodeName|nodeSelector|allNodes],
   example: {kind: ResourceSlice, spec.devices.0.consumesCounters: [{counterSet: s, counters: {memory: {value: 1Gi}}}]}}
- {gate: DRAPartitionableDevicesType, emulated: true, effect: drops, fields: [ResourceSlice.spec.partitionTypeAttribute], example: {kind: ResourceSlice, spec.partitionTypeAttribute: example.com/a}}
- {gate: DRADeviceBindingConditions, emulated: true, effect: drops, fields: [Device.bindingConditions|bindingFailureConditions|bindsToNode],
   example: {kind: ResourceSlice, spec.devices.0.bindsToNode: true}}
- {gate: DRADeviceCompatibilityGroups, emulated: true, effect: drops, fields: [Device.consumesCounters.*.compatibilityGroups],
   example: {kind: ResourceSlice, spec.devices.0.consumesCounters: [{counterSet: s, compatibilityGroups: [a], counters: {memory: {value: 1Gi}}}]}}
- {gate: DRANodeAllocatableResources, emulated: true, effect: drops, fields: [Device.nodeAllocatableResources|nodeAllocatableResourceMappings],
   example: {kind: ResourceSlice, spec.devices.0.nodeAllocatableResources: {cpu: {}}}}
- {gate: DRAListTypeAttributes, emulated: true, effect: drops, fields: [Device.attributes.*.ints|bools|strings|versions],
   example: {kind: ResourceSlice, spec.devices.0.attributes: {a: {int: 1, ints: [1]}}}}
- {gate: DRAOptionalNodeOperations, emulated: true, effect: drops, fields: [ResourceSlice.spec.skipNodeOperations], example: {kind: ResourceSlice, spec.skipNodeOperations: ["*"]}}

# Admission

- {gate: AdmissionWebhookMatchConditions, effect: drops, fields: [Webhook.matchConditions], example: {kind: ValidatingWebhookConfiguration, webhooks.0.matchConditions: [{name: a, expression: "true"}]}}
- {gate: ManifestBasedAdmissionControlConfig, emulated: true, effect: allows, fields: [Admission.metadata.name], when: &static {.: '.*\.static\.k8s\.io'}, says: "allows a name that ends in `.static.k8s.io`", fix: rename it,
   example: {kind: ValidatingWebhookConfiguration, metadata.name: w.static.k8s.io}}
- {until: 35, effect: silent, fields: [Admission.metadata.name], when: *static, text: reserved for static, says: "doesn't warn about a name that ends in `.static.k8s.io`",
   example: {kind: ValidatingWebhookConfiguration, metadata.name: w.static.k8s.io}}
- {gate: ExcludeAdmissionWebhookVirtualResources, emulated: true, effect: silent, fields: [Webhook.rules.*.resources], when: {.: .*reviews.*}, says: doesn't warn about resources that never reach a webhook,
   example: {kind: ValidatingWebhookConfiguration, webhooks.0.rules: [{apiGroups: [authentication.k8s.io], apiVersions: [v1], operations: [CREATE], resources: [tokenreviews]}]}}

# CEL. A server takes new expressions in the language of the release before it, so that a cluster can be rolled back.

- {until: 28, emulated: true, effect: refuses, fields: [Expression], when: {.: '.*([.\[{]\?|optional\.|[qQ]uantity\(|[<>].*\d\.\d|\d\.\d.*[<>]|double\().*'},
   says: "has no optional values, quantities or comparisons between different numeric types", example: {kind: CustomResourceDefinition, spec.versions.0.schema.openAPIV3Schema.x-kubernetes-validations: [{rule: "self.?spec.hasValue()"}]}}
- {until: 29, emulated: true, effect: refuses, fields: [Expression], when: {.: '.*(sets\.|\.format\(|strings\.quote).*'},
   says: "has no `sets`, `format` or `strings.quote`", example: {kind: CustomResourceDefinition, spec.versions.0.schema.openAPIV3Schema.x-kubernetes-validations: [{rule: "sets.contains([1], [1])"}]}}
- {until: 29, emulated: true, effect: allows, fields: [Expression], when: {.: '.*(duration|timestamp|matches)\(.*'}, says: "doesn't check literal durations, timestamps and patterns", fix: correct the literal,
   example: {kind: ValidatingWebhookConfiguration, webhooks.0.matchConditions: [{name: a, expression: "duration('a day') > duration('1s')"}]}}
- {until: 30, emulated: true, effect: refuses, fields: [Expression], when: {.: '.*\b(isIP|ip|isCIDR|cidr)[(.].*'},
   says: has no functions for IP addresses and CIDRs, example: {kind: CustomResourceDefinition, spec.versions.0.schema.openAPIV3Schema.x-kubernetes-validations: [{rule: "isIP('a')"}]}}
- {until: 31, emulated: true, effect: refuses, fields: [Expression], when: {.: '.*(\bformat\.|(field|label)Selector\().*'},
   says: has no named formats or authorizer selectors, example: {kind: CustomResourceDefinition, spec.versions.0.schema.openAPIV3Schema.x-kubernetes-validations: [{rule: "format.named('a').hasValue()"}]}}
- {until: 32, emulated: true, effect: refuses, fields: [Expression], when: {.: '.*(\.(all|exists|existsOne|exists_one)\(\s*\w+\s*,\s*\w+\s*,|\.transform).*'},
   says: has no comprehensions with two variables, example: {kind: CustomResourceDefinition, spec.versions.0.schema.openAPIV3Schema.x-kubernetes-validations: [{rule: "[1].all(i, v, v > i)"}]}}
- {until: 32, effect: refuses, fields: [Expression], when: {.: '.*(\.(first|last|unwrapOpt)\(\s*\)|optional\.unwrap\().*'}, text: "compilation failed: undeclared reference",
   says: "has no `first`, `last` or `optional.unwrap`", example: {kind: CustomResourceDefinition, spec.versions.0.schema.openAPIV3Schema.x-kubernetes-validations: [{rule: "[1].first().hasValue()"}]}}
- {until: 33, emulated: true, effect: refuses, fields: [Expression], when: {.: '.*[sS]emver\(.*'},
   says: has no functions for semantic versions, example: {kind: CustomResourceDefinition, spec.versions.0.schema.openAPIV3Schema.x-kubernetes-validations: [{rule: "isSemver('1.0.0')"}]}}
- {until: 34, emulated: true, effect: refuses, fields: [Expression], when: {.: '.*\.(sort|sortBy|distinct|slice|reverse|flatten|range)\(.*'},
   says: "has no `sort`, `distinct`, `slice`, `reverse`, `flatten` or `lists.range`",
   example: {kind: CustomResourceDefinition, spec.versions.0.schema.openAPIV3Schema.x-kubernetes-validations: [{rule: "[2, 1].sort()[0] == 1"}]}}

# Custom resources

- {gate: CustomResourceValidationExpressions, effect: drops, fields: [Schema.x-kubernetes-validations], says: drops the rules,
   example: {kind: CustomResourceDefinition, spec.versions.0.schema.openAPIV3Schema.x-kubernetes-validations: [{rule: "true"}]}}
- {gate: CRDValidationRatcheting, emulated: true, effect: drops, fields: [Schema.x-kubernetes-validations.*.optionalOldSelf],
   example: {kind: CustomResourceDefinition, spec.versions.0.schema.openAPIV3Schema.x-kubernetes-validations: [{rule: "oldSelf.hasValue()", optionalOldSelf: true}]}}
- {gate: CustomResourceFieldSelectors, emulated: true, effect: drops, fields: [CustomResourceDefinition.spec.versions.*.selectableFields],
   example: {kind: CustomResourceDefinition, spec.versions.0.selectableFields: [{jsonPath: .spec.s}]}}
- {until: 33, effect: silent, fields: [Schema.format], text: unrecognized format, says: doesn't warn about a format that it doesn't know,
   example: {kind: CustomResourceDefinition, spec.versions.0.schema.openAPIV3Schema.properties.spec.properties.s.format: unheard}}
- {since: 34, until: 35, effect: silent, fields: [Schema.format], unless: {type: string}, text: unrecognized format $value, says: warns only about the formats of strings,
   example: {kind: CustomResourceDefinition, spec.versions.0.schema.openAPIV3Schema.properties.spec.properties.n.format: float}}
- {until: 36, effect: silent, fields: [Schema.x-kubernetes-list-type], when: {.: set}, text: is not supported by server-side apply, says: doesn't warn about a set of objects,
   example: {kind: CustomResourceDefinition, spec.versions.0.schema.openAPIV3Schema.properties.spec.properties.e: {type: array, x-kubernetes-list-type: set, items: {type: object, x-kubernetes-map-type: atomic}}}}
- {until: 33, effect: allows, fields: [Schema.format], text: must be of type k8s-(long|short)-name, says: "doesn't validate a default against `k8s-short-name` or `k8s-long-name`", fix: correct the default,
   example: {kind: CustomResourceDefinition, spec.versions.0.schema.openAPIV3Schema.properties.spec.properties.s: {type: string, format: k8s-long-name, default: Not valid}}}
- {until: 34, effect: allows, fields: [custom.kind], text: must be of type k8s-(long|short)-name, says: "doesn't enforce the formats `k8s-short-name` and `k8s-long-name`", fix: correct the name,
   example: {kind: Probed, spec.short: Not valid}}
- {until: 35, effect: allows, fields: [Schema.format, custom.kind], text: Checked value must be of type (integer|number) with format, says: "doesn't check that a number fits the format `int32` or `float`", fix: use a number that fits the format,
   example: {kind: Probed, spec.size: -3000000000}}
- {until: 28, effect: silent, fields: [custom.metadata.finalizers], text: prefer a domain-qualified finalizer name, says: doesn't warn about a finalizer without a domain and a path,
   example: {kind: Probed, metadata.finalizers: [hold]}}
