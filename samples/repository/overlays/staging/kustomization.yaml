apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: staging
resources:
- ../../base
images:
- name: registry.example.com/shop
  newTag: 1.5.0-rc.1
configMapGenerator:
- name: shop
  behavior: merge
  literals:
  - LOG_LEVEL=debug
