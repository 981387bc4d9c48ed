apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: doors.traffic.example.com
spec:
  group: traffic.example.com
  scope: Namespaced
  names: {kind: Door, plural: doors, categories: [traffic]}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema: &schema
      openAPIV3Schema:
        description: A Door lets traffic into the cluster.
        type: object
        required: [spec]
        properties:
          spec:
            type: object
            required: [openings]
            properties:
              address:
                type: string
                anyOf: [{format: ipv4}, {format: ipv6}]
              openings:
                type: array
                minItems: 1
                maxItems: 8
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                x-kubernetes-validations:
                - rule: self.all(o, has(o.certificate) == (o.scheme == 'https'))
                  message: an opening has a certificate exactly when it is https
                items:
                  type: object
                  required: [name, port]
                  properties:
                    name: {type: string, maxLength: 63, pattern: '^[a-z][a-z0-9-]*$'}
                    port: {type: integer, format: int32, minimum: 1, maximum: 65535}
                    scheme: {type: string, enum: [http, https], default: http}
                    certificate: {type: string, maxLength: 253}
          status:
            type: object
            default: {phase: Waiting}
            properties:
              phase: {type: string}
  - name: v1beta1
    served: true
    storage: false
    deprecated: true
    schema: *schema
