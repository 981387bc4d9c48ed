apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: vouchers.conformance.example.com}
spec:
  group: conformance.example.com
  scope: Namespaced
  names: {kind: Voucher, plural: vouchers}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}, scale: {specReplicasPath: .spec.copies, statusReplicasPath: .status.used}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          status: {type: object, default: {}, properties: {used: {type: integer, default: 0}}}
          spec:
            type: object
            required: [code, percent, mode]
            x-kubernetes-validations:
            - {rule: "self.state != 'Active' || self.percent > 0", message: an active voucher needs a percent, fieldPath: .percent}
            properties:
              code: {type: string, pattern: "^[A-Z]+$", minLength: 3, maxLength: 12, x-kubernetes-validations: [{rule: self == oldSelf}]}
              percent: {type: integer, format: int32, minimum: 0, maximum: 100, exclusiveMaximum: true}
              copies: {type: integer}
              ratio: {type: number, multipleOf: 0.5}
              mode: {type: string, default: single}
              state: {type: string, enum: [Active, Paused], default: Paused}
              limit: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}
              expires: {type: string, format: date-time, nullable: true}
              regions: {type: array, maxItems: 3, x-kubernetes-list-type: set, items: {type: string}}
              listeners:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [port, protocol]
                items: {type: object, required: [port], properties: {port: {type: integer}, protocol: {type: string, default: TCP}}}
              notes: {type: object, maxProperties: 2, additionalProperties: {type: string}}
              extra: {type: object, x-kubernetes-preserve-unknown-fields: true}
              template: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
              target:
                type: object
                oneOf: [{required: [byName]}, {required: [byLabel]}]
                properties: {byName: {type: string}, byLabel: {type: string}}
