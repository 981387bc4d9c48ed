# The shop's API, number $N. Owned by the équipe "paiements".
apiVersion: apps/v1
kind: Deployment
metadata:
  name: api-$N
  namespace: shop
  labels:
    app.kubernetes.io/name: api-$N
  annotations:
    example.com/description: "Zahlungsdienst für Österreich"
spec:
  replicas: 2 # one for each zone
  selector:
    matchLabels:
      app.kubernetes.io/name: api-$N
  template:
    metadata:
      labels:
        app.kubernetes.io/name: api-$N
    spec:
      serviceAccountName: api-$N
      containers:
        - name: api
          image: registry.example.com/shop/api:1.$N
          args: ["--port=8080", "--verbose"]
          ports:
            - name: http
              containerPort: 8080
          envFrom:
            - configMapRef:
                name: settings-$N
          readinessProbe:
            httpGet: {path: /ready, port: http}
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
---
apiVersion: v1
kind: Service
metadata:
  name: api-$N
  namespace: shop
spec:
  selector:
    app.kubernetes.io/name: api-$N
  ports:
    - name: http
      port: 80
      targetPort: http
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings-$N
  namespace: shop
data:
  # Shown on the front page.
  greeting: "ようこそ、お客様 $N"
  server.conf: |
    server {
      listen 8080;
      location / { root /srv/$N; } # static files
    }
---
apiVersion: v1
kind: Secret
metadata:
  name: keys-$N
  namespace: shop
type: Opaque
data:
  token: bm90LWEtcmVhbC10b2tlbg==
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: api-$N
  namespace: shop
automountServiceAccountToken: false
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: api-$N
  namespace: shop
spec:
  ingressClassName: public
  rules:
    - host: api-$N.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: api-$N
                port:
                  name: http
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: db-$N
  namespace: shop
spec:
  serviceName: db-$N
  selector:
    matchLabels: {app: db-$N}
  template:
    metadata:
      labels: {app: db-$N}
    spec:
      containers:
        - name: db
          image: registry.example.com/db:17
          volumeMounts:
            - name: data
              mountPath: /var/lib/db
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 10Gi
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent-$N
  namespace: shop
spec:
  selector:
    matchLabels:
      app: agent-$N
  template:
    metadata:
      labels:
        app: agent-$N
    spec:
      tolerations:
        - operator: Exists # every node
      containers:
        - name: agent
          image: registry.example.com/agent:2
---
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate-$N
  namespace: shop
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: migrate
          image: registry.example.com/shop/api:1.$N
          command:
            - sh
            - -c
            - |
              set -e
              echo "migrating → $N"
              migrate up
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: report-$N
  namespace: shop
spec:
  schedule: "0 3 * * *"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: OnFailure
          containers:
            - name: report
              image: registry.example.com/report:3
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: api-$N
  namespace: shop
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: api-$N
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target:
          type: Utilization
          averageUtilization: 70
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: api-$N
  namespace: shop
spec:
  maxUnavailable: 25%
  selector:
    matchLabels:
      app.kubernetes.io/name: api-$N
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: db-$N
  namespace: shop
spec:
  podSelector:
    matchLabels:
      app: db-$N
  ingress:
    # Only the API may connect.
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: api-$N
      ports:
        - port: 5432
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: reader-$N
  namespace: shop
rules:
  - apiGroups: [""]
    resources: ["configmaps", "pods"]
    verbs: ["get", "list", "watch"]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: reader-$N
  namespace: shop
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: reader-$N
subjects:
  - kind: ServiceAccount
    name: api-$N
    namespace: shop
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: nodes-$N
rules:
  - apiGroups:
      - ""
    resources:
      - nodes
    verbs:
      - get
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: uploads-$N
  namespace: shop
spec:
  accessModes:
    - ReadWriteMany
  resources:
    requests:
      storage: 5Gi
---
apiVersion: v1
kind: Namespace
metadata:
  name: team-$N
  annotations:
    example.com/purpose: >-
      The namespace of team $N, in São Paulo,
      for its own experiments.
---
apiVersion: bench.example.com/v1
kind: Certificate
metadata:
  name: api-$N
  namespace: shop
spec:
  secretName: api-$N-tls
  dnsNames:
    - api-$N.example.com
  issuer: {name: public, kind: ClusterIssuer}
---
apiVersion: bench.example.com/v1
kind: Alert
metadata:
  name: api-$N
  namespace: shop
spec:
  rules:
    - name: SlowReplies
      for: 10m
      expression: |
        histogram_quantile(0.99, rate(latency_bucket{app="api-$N"}[5m]))
          > 0.5
      summary: "Replies take ≥ 500 ms"
