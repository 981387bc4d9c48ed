apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  uid: u1
data: {currency: EUR}
---
apiVersion: v1
kind: Namespace
metadata:
  name: shop
  label: {team: shop}
---
broken: [
