# Everyday mistakes
# All found at once, each on its line, most with a fix to click.
# #/inspect
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels:
    version: 1.10
spec:
  replica: 3
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: webb
    spec:
      containers:
      - name: web
        image: nginx:1.27
        resources:
          limits:
            memory: 512MiB
        volumes:
        - name: cache
          emptyDir: {}
