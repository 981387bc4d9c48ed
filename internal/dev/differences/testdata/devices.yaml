base: {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: c}, spec: {devices: {requests: [{name: r, exactly: {deviceClassName: c}}]}}}
at: spec.devices.requests.0
features:
- exactly.tolerations: [{key: k, operator: Equal, value: v, effect: NoExecute}]
- exactly.capacity: {requests: {memory: 1Gi}}
- exactly.selectors: [{cel: {expression: "device.driver == 'a'"}}]
- {exactly: null, firstAvailable: [{name: a, deviceClassName: c, count: 2, allocationMode: ExactCount}]}
cases:
- exactly.selectors: [{cel: {expression: "device.allowMultipleAllocations"}}]
- exactly.selectors: [{cel: {expression: "[2, 1].sort()[0] == 1"}}]
- /spec.devices.constraints: [{distinctAttribute: example.com/a}]
---
base: {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: c}, spec: {}}
---
base: {apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: s}, spec: {driver: d.example.com, nodeName: a, pool: {name: p, generation: 1, resourceSliceCount: 1}, devices: [{name: d}]}}
at: spec.devices.0
features:
- taints: [{key: k, value: v, effect: NoSchedule, timeAdded: "2030-01-01T00:00:00Z"}]
- {allowMultipleAllocations: true, capacity.memory: {value: 4Gi, requestPolicy: {default: 1Gi, validRange: {min: 1Gi, step: 1Gi}}}}
- consumesCounters: [{counterSet: s, counters: {memory: {value: 1Gi}}}]
- {bindsToNode: true, bindingConditions: [Ready], bindingFailureConditions: [Failed]}
- attributes: {model: {string: a}, version: {version: 1.0.0}}
