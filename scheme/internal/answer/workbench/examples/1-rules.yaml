title: A CRD with rules
summary: An update breaks one rule, and gets past another because that value was there before.
bench:
  definition: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: sales.shop.example.com
    spec:
      group: shop.example.com
      scope: Namespaced
      names: {kind: Sale, plural: sales}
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
                required: [currency, minPercent, maxPercent]
                x-kubernetes-validations:
                - rule: self.minPercent <= self.maxPercent
                  message: the range is the wrong way round
                properties:
                  currency:
                    type: string
                    maxLength: 3
                    x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: the currency can't be changed
                  minPercent: {type: integer}
                  maxPercent: {type: integer}
                  codes:
                    type: array
                    maxItems: 20
                    x-kubernetes-list-type: set
                    items:
                      type: string
                      maxLength: 16
                      x-kubernetes-validations:
                      - rule: self == self.upperAscii()
                        message: a code is in capitals
  object: |
    apiVersion: shop.example.com/v1
    kind: Sale
    metadata:
      name: spring
    spec:
      currency: USD
      minPercent: 10
      maxPercent: 30
      codes: [SPRING, early]
  old: |
    apiVersion: shop.example.com/v1
    kind: Sale
    metadata:
      name: spring
    spec:
      currency: EUR
      minPercent: 10
      maxPercent: 20
      codes: [SPRING, early]
trial:
  at: spec
  expression: self.codes.map(code, code.size())
