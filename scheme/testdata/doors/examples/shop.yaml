apiVersion: traffic.example.com/v1
kind: Door
metadata:
  name: front
spec:
  address: 2001:db8::1
  openings:
  - {name: plain, port: 80}
  - {name: safe, port: 443, scheme: https, certificate: shop}
---
apiVersion: traffic.example.com/v1
kind: WebPath
metadata:
  name: shop
spec:
  door: front
  turns:
  - {prefix: /old, redirect: /}
  - headers: {x-trial: "yes"}
    destinations:
    - {service: shop, port: 8080, share: 9}
    - {service: shop-next, port: web}
---
apiVersion: traffic.example.com/v1
kind: WebPath
metadata:
  name: closed
spec:
  door: front
