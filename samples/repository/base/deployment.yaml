apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  replicas: 1
  selector:
    matchLabels:
      app: shop
  template:
    metadata:
      labels:
        app: shop
    spec:
      containers:
      - name: shop
        image: registry.example.com/shop:1.4.0
        ports:
        - name: http
          containerPort: 8080
        envFrom:
        - configMapRef:
            name: shop
        resources:
          requests:
            memory: 128Mi
          limits:
            memory: 256Mi
