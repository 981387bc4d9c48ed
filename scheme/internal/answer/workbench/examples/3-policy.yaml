title: An admission policy
summary: A ValidatingAdmissionPolicy with a variable and a parameter judges a Deployment.
bench:
  definition: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata:
      name: deployments
    spec:
      paramKind: {apiVersion: v1, kind: ConfigMap}
      matchConstraints:
        resourceRules:
        - apiGroups: [apps]
          apiVersions: [v1]
          operations: [CREATE, UPDATE]
          resources: [deployments]
      variables:
      - name: containers
        expression: object.spec.template.spec.containers
      validations:
      - expression: >-
          object.spec.replicas <= int(params.data.most)
        messageExpression: >-
          'at most ' + params.data.most + ' replicas'
      - expression: >-
          variables.containers.all(c,
            !c.image.endsWith(':latest'))
        message: an image needs a version
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata:
      name: deployments
    spec:
      policyName: deployments
      validationActions: [Deny]
      paramRef:
        name: limits
        parameterNotFoundAction: Deny
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: limits
    data:
      most: "5"
  object: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 8
      selector:
        matchLabels: {app: web}
      template:
        metadata:
          labels: {app: web}
        spec:
          containers:
          - name: web
            image: nginx:1.29
trial:
  at: the policy deployments
  expression: variables.containers.map(c, c.image)
