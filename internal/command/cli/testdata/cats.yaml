apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: cats.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Cat, plural: cats, shortNames: [po], categories: [pets]}
  versions:
    - name: v2
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              description: What the cat is like.
              required: [lives]
              x-kubernetes-validations: [{rule: self.lives > 0, message: alive}]
              properties:
                lives: {type: integer, maximum: 9, default: 9}
                whiskers: {type: string, enum: [long, short]}
    - name: v1
      served: true
      storage: false
      schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {age: {type: integer}}}}}}
