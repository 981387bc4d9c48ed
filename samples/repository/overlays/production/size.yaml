# This patch looks right, and so does the base.
# But the base limits memory to 256Mi.
# Ask for less, or add a higher limit here.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  replicas: 3
  template:
    spec:
      containers:
      - name: shop
        resources:
          requests:
            memory: 512Mi
