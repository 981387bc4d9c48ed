# A custom resource
# It comes with its CRD, and breaks one of its CEL rules.
# #/inspect
apiVersion: shop.example.com/v1
kind: Sale
metadata:
  name: spring
spec:
  minPercent: 30
  maxPercent: 20
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: sales.shop.example.com
spec:
  group: shop.example.com
  scope: Namespaced
  names: {kind: Sale, plural: sales, singular: sale}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [minPercent, maxPercent]
            properties:
              minPercent: {type: integer, minimum: 0}
              maxPercent: {type: integer, maximum: 100}
              state: {type: string, enum: [Active, Paused], default: Active}
            x-kubernetes-validations:
            - rule: self.minPercent <= self.maxPercent
              message: minPercent must not be above maxPercent
