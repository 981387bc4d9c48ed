apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: webpaths.traffic.example.com
spec:
  group: traffic.example.com
  scope: Namespaced
  names: {kind: WebPath, plural: webpaths, categories: [traffic]}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        description: A WebPath leads requests from a Door to Services.
        type: object
        properties:
          spec:
            type: object
            required: [door]
            properties:
              door: {type: string}
              turns:
                description: The first turn that fits a request is taken.
                type: array
                maxItems: 16
                default: [{prefix: /, redirect: /closed}]
                items:
                  type: object
                  x-kubernetes-validations:
                  - rule: has(self.destinations) != has(self.redirect)
                    message: a turn has either destinations or a redirect
                  properties:
                    prefix: {type: string, default: /, pattern: '^/'}
                    redirect: {type: string}
                    headers: {type: object, additionalProperties: {type: string}}
                    destinations:
                      type: array
                      items:
                        type: object
                        required: [service]
                        properties:
                          service: {type: string}
                          port: {x-kubernetes-int-or-string: true}
                          share: {type: integer, minimum: 0, default: 1}
