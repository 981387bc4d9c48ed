title: A rule that costs too much
summary: The server refuses the CRD for its estimate. See which limits are missing, and what else the conventions ask.
bench:
  definition: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: routes.shop.example.com
    spec:
      group: shop.example.com
      scope: Namespaced
      names: {kind: Route, plural: routes}
      versions:
      - name: v1
        served: true
        storage: true
        additionalPrinterColumns:
        - name: Phase
          type: string
          jsonPath: .status.phaze
        schema:
          openAPIV3Schema:
            type: object
            properties:
              spec:
                type: object
                properties:
                  backends:
                    type: array
                    x-kubernetes-validations:
                    - rule: >-
                        self.all(a, self.exists_one(b,
                          a.host == b.host))
                      message: each host may appear once
                    items:
                      type: object
                      required: [host]
                      properties:
                        host:
                          type: string
              status:
                type: object
                properties:
                  phase: {type: string}
  object: |
    apiVersion: shop.example.com/v1
    kind: Route
    metadata:
      name: checkout
    spec:
      backends:
      - host: a.example.com
      - host: b.example.com
trial:
  at: spec.backends
  expression: self.all(b, b.host.endsWith('.example.com'))
