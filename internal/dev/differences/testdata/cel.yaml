base:
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: things.example.com}
  spec:
    group: example.com
    scope: Namespaced
    names: {kind: Thing, plural: things}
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
                l: {type: array, maxItems: 5, items: {type: string, maxLength: 9}}
                "n": {type: integer}
                s: {type: string, maxLength: 40}
                namespace: {type: string, maxLength: 40}
at: spec.versions.0.schema.openAPIV3Schema.properties.spec
features:
- x-kubernetes-validations: [{rule: self.n > 0, message: m, messageExpression: "'m'", reason: FieldValueForbidden, fieldPath: .n}]
- x-kubernetes-validations: [{rule: oldSelf.hasValue(), optionalOldSelf: true}]
- /spec.versions.0.selectableFields: [{jsonPath: .spec.s}]
- /spec.versions.0.additionalPrinterColumns: [{name: S, type: string, jsonPath: .spec.s}]
- /spec.conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {name: s, namespace: a}}}}
cases:
- properties.s.format: k8s-short-name
- properties.s.format: unheard
- properties.n.format: int32
- properties.n.format: float
- properties.s: {type: string, format: k8s-long-name, default: Not valid}
- properties.s: {type: string, default: a, x-kubernetes-validations: [{rule: self != 'a'}]}
- properties.e: {type: array, items: {type: string, enum: [a, b], x-kubernetes-validations: [{rule: "self.contains('a')"}]}}
- properties.e: {type: array, items: {type: string}, x-kubernetes-validations: [{rule: "self.all(a, self.all(b, a == b))"}]}
- properties.m: {type: object, maxProperties: 9, additionalProperties: {type: string}, x-kubernetes-validations: [{rule: "self.all(k, k.matches('^a+$'))"}]}
- properties.e: {type: array, x-kubernetes-list-type: set, items: {type: object, x-kubernetes-map-type: atomic}}
- properties.i: {x-kubernetes-int-or-string: true, maxLength: 5, x-kubernetes-validations: [{rule: "self.matches('a')"}]}
- /spec.conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {caBundle: Cg==, service: {name: s, namespace: a}}}}
- /spec.versions.0.schema.openAPIV3Schema.x-kubernetes-validations: [{rule: "self.metadata.name.matches('^a+$')"}]
- x-kubernetes-validations: [{rule: "isIP(self.s)"}]
- x-kubernetes-validations: [{rule: "ip(self.s).family() == 4"}]
- x-kubernetes-validations: [{rule: "cidr(self.s).prefixLength() > 1"}]
- x-kubernetes-validations: [{rule: "isSemver(self.s)"}]
- x-kubernetes-validations: [{rule: "isSemver(self.s, true)"}]
- x-kubernetes-validations: [{rule: "semver(self.s).major() > 1"}]
- x-kubernetes-validations: [{rule: "self.?n.orValue(1) > 0"}]
- x-kubernetes-validations: [{rule: "self.l.all(i, v, i < 3)"}]
- x-kubernetes-validations: [{rule: "self.l.transformList(i, v, i).size() > 0"}]
- x-kubernetes-validations: [{rule: "self.l.sort() == self.l"}]
- x-kubernetes-validations: [{rule: "self.l.distinct() == self.l"}]
- x-kubernetes-validations: [{rule: "self.l.slice(0, 1) == self.l"}]
- x-kubernetes-validations: [{rule: "self.l.reverse() == self.l"}]
- x-kubernetes-validations: [{rule: "self.l.first().hasValue()"}]
- x-kubernetes-validations: [{rule: "lists.range(2).size() > 0"}]
- x-kubernetes-validations: [{rule: "[[1]].flatten().size() > 0"}]
- x-kubernetes-validations: [{rule: "self.l.includes('a')"}]
- x-kubernetes-validations: [{rule: "self.l.isSorted()"}]
- x-kubernetes-validations: [{rule: "self.n > 0.5"}]
- x-kubernetes-validations: [{rule: "[1, 'a'].size() == 2"}]
- x-kubernetes-validations: [{rule: "quantity(self.s).isInteger()"}]
- x-kubernetes-validations: [{rule: "quantity(self.s).sign() > 0"}]
- x-kubernetes-validations: [{rule: "sign(quantity(self.s)) > 0"}]
- x-kubernetes-validations: [{rule: "isURL(self.s)"}]
- x-kubernetes-validations: [{rule: "sets.contains(self.l, ['a'])"}]
- x-kubernetes-validations: [{rule: "!format.dns1123Label().validate(self.s).hasValue()"}]
- x-kubernetes-validations: [{rule: "'%s'.format([self.s]) != ''"}]
- x-kubernetes-validations: [{rule: "strings.quote(self.s) != ''"}]
- x-kubernetes-validations: [{rule: "self.s.reverse() != ''"}]
- x-kubernetes-validations: [{rule: "self.l.join(',') != ''"}]
- x-kubernetes-validations: [{rule: "self.s.lowerAscii() != ''"}]
- x-kubernetes-validations: [{rule: "self.s.matches('[')"}]
- x-kubernetes-validations: [{rule: "self.s.find('a') != ''"}]
- x-kubernetes-validations: [{rule: "duration('a day') > duration('1s')"}]
- x-kubernetes-validations: [{rule: "timestamp('then') > timestamp('2030-01-01T00:00:00Z')"}]
- x-kubernetes-validations: [{rule: "optional.unwrap([optional.of(1)]).size() > 0"}]
- x-kubernetes-validations: [{rule: "self.namespace != ''"}]
- x-kubernetes-validations: [{rule: "self.__namespace__ != ''"}]
- x-kubernetes-validations: [{rule: "cel.bind(a, 1, a > 0)"}]
- x-kubernetes-validations: [{rule: "math.greatest(1, 2) > 0"}]
---
base:
  apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: p}
  spec: {matchConstraints: {resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}]}, validations: [{expression: "true"}]}
at: spec
cases:
- /metadata.name: p.static.k8s.io
- matchConstraints.resourceRules: [{apiGroups: [authentication.k8s.io], apiVersions: [v1], operations: [CREATE], resources: [tokenreviews]}]
- validations.0.expression: authorizer.group('a').resource('b').labelSelector('c').check('get').allowed()
- {variables: [{name: a, expression: "isSemver('1.0.0')"}]}
- validations.0.expression: "isIP(object.s)"
- validations.0.expression: "isSemver(object.s)"
- validations.0.expression: "object.?n.orValue(1) > 0"
- validations.0.expression: "object.l.all(i, v, i < 3)"
- validations.0.expression: "object.l.sort() == object.l"
- validations.0.expression: "object.l.includes('a')"
- validations.0.expression: "object.n > 0.5"
- validations.0.expression: "quantity(object.s).isInteger()"
- validations.0.expression: "sets.contains(object.l, ['a'])"
- validations.0.expression: "!format.dns1123Label().validate(object.s).hasValue()"
- validations.0.expression: "'%s'.format([object.s]) != ''"
- validations.0.expression: "duration('a day') > duration('1s')"
---
base:
  apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  metadata: {name: w}
  webhooks: [{name: w.example.com, admissionReviewVersions: [v1], sideEffects: None, clientConfig: {service: {name: s, namespace: a}}}]
at: webhooks.0
features:
- objectSelector: {matchExpressions: [{key: a, operator: In, values: [b]}]}
cases:
- /metadata.name: w.static.k8s.io
- rules: [{apiGroups: [authentication.k8s.io], apiVersions: [v1], operations: [CREATE], resources: [tokenreviews]}]
- matchConditions: [{name: a, expression: "isIP(object.s)"}]
- matchConditions: [{name: a, expression: "isSemver(object.s)"}]
- matchConditions: [{name: a, expression: "object.?n.orValue(1) > 0"}]
- matchConditions: [{name: a, expression: "object.l.all(i, v, i < 3)"}]
- matchConditions: [{name: a, expression: "object.l.sort() == object.l"}]
- matchConditions: [{name: a, expression: "object.l.includes('a')"}]
- matchConditions: [{name: a, expression: "object.n > 0.5"}]
- matchConditions: [{name: a, expression: "quantity(object.s).isInteger()"}]
- matchConditions: [{name: a, expression: "sets.contains(object.l, ['a'])"}]
- matchConditions: [{name: a, expression: "!format.dns1123Label().validate(object.s).hasValue()"}]
- matchConditions: [{name: a, expression: "'%s'.format([object.s]) != ''"}]
- matchConditions: [{name: a, expression: "duration('a day') > duration('1s')"}]
