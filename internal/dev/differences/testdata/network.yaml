base: {apiVersion: v1, kind: Service, metadata: {name: s}, spec: {ports: [{port: 80}]}}
at: spec
features:
- {externalIPs: [192.0.2.1], externalTrafficPolicy: Local}
- {trafficDistribution: PreferClose, internalTrafficPolicy: Local}
- {type: LoadBalancer, loadBalancerClass: example.com/lb, allocateLoadBalancerNodePorts: false, loadBalancerIP: 192.0.2.1}
cases:
- {}
- /metadata.name: 3scale
- trafficDistribution: PreferSameZone
- trafficDistribution: PreferSameNode
- {trafficDistribution: PreferClose, /metadata.annotations: {service.kubernetes.io/topology-mode: Auto}}
- /metadata.annotations: {service.kubernetes.io/topology-aware-hints: auto}
- /metadata.annotations: {service.kubernetes.io/topology-aware-hints: auto, service.kubernetes.io/topology-mode: Disabled}
- externalIPs: [192.0.2.1]
- externalIPs: [192.0.2.010]
- externalIPs: ["::ffff:192.0.2.1"]
- externalIPs: ["2001:DB8:0::1"]
- externalIPs: [127.0.0.1]
- externalTrafficPolicy: Cluster
- clusterIP: 10.96.0.010
- {clusterIP: None, sessionAffinity: ClientIP}
- {clusterIP: None, externalIPs: [192.0.2.1], loadBalancerIP: 192.0.2.1}
- {clusterIP: None, selector: {a: b}}
- {clusterIP: None, ports: null}
- {type: NodePort}
- {type: LoadBalancer, ports: [{name: a, port: 53}, {name: b, port: 53, protocol: UDP}]}
- {type: LoadBalancer, ports: [{port: 10250}]}
- {type: LoadBalancer, loadBalancerSourceRanges: [192.0.2.7/24]}
- {type: LoadBalancer, loadBalancerSourceRanges: [192.0.02.0/24]}
- {type: LoadBalancer, loadBalancerSourceRanges: [" 192.0.2.0/24 "]}
- {type: LoadBalancer, /metadata.annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: 192.0.2.7/24}}
- {type: LoadBalancer, /metadata.annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: wrong}}
- {type: LoadBalancer, loadBalancerIP: 192.0.2.010}
- /metadata.annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: ""}
- {type: ExternalName, externalName: a.example.com, externalIPs: [192.0.2.1]}
- {type: ExternalName, externalName: a.example.com, internalTrafficPolicy: Local}
- {type: ExternalName, externalName: a.example.com, ipFamilyPolicy: SingleStack}
- externalName: a.example.com
---
base: {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: p}, spec: {podSelector: {}}}
at: spec
features:
- egress: [{to: [{namespaceSelector: {matchExpressions: [{key: a, operator: In, values: [b]}]}}]}]
cases:
- ingress.0.from.0.ipBlock: {cidr: 192.0.2.5/24}
- ingress.0.from.0.ipBlock: {cidr: 192.0.02.0/24}
- ingress.0.from.0.ipBlock: {cidr: "2001:DB8:0::/64"}
- ingress.0.from.0.ipBlock: {cidr: "::ffff:192.0.2.0/120"}
- egress.0.to.0.ipBlock: {cidr: 192.0.0.0/16, except: [192.0.2.5/24]}
- podSelector.matchExpressions: [{key: a, operator: In, values: [not valid]}]
---
base: {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: i}, spec: {defaultBackend: {service: {name: s, port: {number: 80}}}}}
at: spec
cases:
- defaultBackend.service.name: 3scale
- /metadata.annotations: {kubernetes.io/ingress.class: a}
- {/metadata.annotations: {kubernetes.io/ingress.class: a}, ingressClassName: a}
- {/metadata.annotations: {kubernetes.io/ingress.class: a}, ingressClassName: b}
- rules: [{host: 192.0.2.010}]
- rules: [{host: "*.example.com", http: {paths: [{path: a, pathType: Prefix, backend: {service: {name: s, port: {name: http}}}}]}}]
---
base: {apiVersion: v1, kind: Endpoints, metadata: {name: e}, subsets: [{addresses: [{ip: 192.0.2.1}], ports: [{port: 80}]}]}
cases:
- subsets.0.addresses.0.ip: 192.0.2.010
- subsets.0.addresses.0.ip: "::ffff:192.0.2.1"
- subsets.0.addresses.0.ip: "2001:DB8:0::1"
- {subsets.0.addresses.0.ip: 192.0.2.010, metadata.labels: {endpoints.kubernetes.io/managed-by: endpoint-controller}}
---
base: {apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: e}, addressType: IPv4, endpoints: [{addresses: [192.0.2.1]}]}
features:
- endpoints.0.hints: {forZones: [{name: a}], forNodes: [{name: b}]}
- endpoints.0.conditions: {serving: true, terminating: true}
cases:
- endpoints.0.addresses: [192.0.2.010]
- endpoints.0.addresses: ["::ffff:192.0.2.1"]
- endpoints.0.addresses: [192.0.2.1, 192.0.2.2]
- endpoints.0.addresses: [127.0.0.1]
- {addressType: IPv6, endpoints.0.addresses: ["2001:DB8:0::1"]}
- {addressType: FQDN, endpoints.0.addresses: [a.example.com]}
---
base: {apiVersion: v1, kind: Node, metadata: {name: a}}
cases:
- spec.podCIDRs: [10.1.0.5/24]
- spec.podCIDR: 10.01.0.0/24
- spec.externalID: a
- spec.configSource: {configMap: {name: a, namespace: b, kubeletConfigKey: c}}
- metadata.labels: {beta.kubernetes.io/os: linux}
---
base: {apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: c}, spec: {controller: example.com/c}}
