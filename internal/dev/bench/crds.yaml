apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: certificates.bench.example.com}
spec:
  group: bench.example.com
  scope: Namespaced
  names: {kind: Certificate, plural: certificates}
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
              required: [secretName, issuer]
              x-kubernetes-validations: [{rule: has(self.dnsNames) || has(self.commonName)}]
              properties:
                secretName: {type: string}
                commonName: {type: string}
                duration: {type: string, default: 2160h}
                dnsNames: {type: array, items: {type: string}}
                issuer: {type: object, properties: {name: {type: string}, kind: {type: string, enum: [Issuer, ClusterIssuer]}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: alerts.bench.example.com}
spec:
  group: bench.example.com
  scope: Namespaced
  names: {kind: Alert, plural: alerts}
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
              properties:
                rules:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name, expression]
                    properties:
                      name: {type: string}
                      for: {type: string, pattern: '^[0-9]+[smh]$'}
                      expression: {type: string}
                      summary: {type: string}
