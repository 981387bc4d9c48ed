# Press Ctrl+Space for what values.schema.json allows.
replicas: 1
image:
  repository: registry.example.com/cache
  pullPolicy: IfNotPresent
service:
  type: ClusterIP
  port: 6379
