apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: pools.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Pool, plural: pools}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            x-kubernetes-validations:
            - rule: self.min <= self.max
              message: min can't exceed max
            properties:
              min: {type: integer, default: 1}
              max: {type: integer, default: 3}
              zone:
                type: string
                maxLength: 10
                x-kubernetes-validations:
                - rule: self == oldSelf
                  message: a pool can't move
          status:
            type: object
            properties:
              ready: {type: integer, minimum: 0}
