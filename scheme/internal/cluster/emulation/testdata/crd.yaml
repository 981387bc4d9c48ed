# The CRD that is installed on each server before it is asked about custom resources.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: probes.probe.example.com}
spec:
  group: probe.example.com
  scope: Namespaced
  names: {kind: Probed, plural: probes}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          status: {type: object, properties: {phase: {type: string, default: New}}}
          spec:
            type: object
            x-kubernetes-validations: [{rule: "!has(self.size) || self.size < 5", message: too big}]
            properties:
              size: {type: integer, format: int32, default: 1}
              big: {type: integer, format: int64}
              ratio: {type: number, format: float}
              short: {type: string, format: k8s-short-name}
              long: {type: string, format: k8s-long-name}
              ip: {type: string, format: ipv4}
              cidr: {type: string, format: cidr}
              time: {type: string, format: date-time}
              wait: {type: string, format: duration}
              host: {type: string, format: hostname}
              uri: {type: string, format: uri}
              port: {x-kubernetes-int-or-string: true}
              tags: {type: array, x-kubernetes-list-type: set, items: {type: string}}
              rules: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name], items: {type: object, required: [name], properties: {name: {type: string}}}}
              inner: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
