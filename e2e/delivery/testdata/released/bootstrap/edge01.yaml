apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata:
  name: edge01
  namespace: default
  labels:
    specialize.krm/apply-to: management
  annotations:
    specialize.krm/bootstrap: edge01
spec:
  interval: 2m
  timeout: 60s
  url: https://git.example.org/fleet.git
  ref:
    branch: main
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: edge01
  namespace: default
  labels:
    specialize.krm/apply-to: management
  annotations:
    specialize.krm/bootstrap: edge01
spec:
  interval: 60s
  path: ./sites/edge01
  prune: true
  sourceRef:
    kind: GitRepository
    name: edge01
  kubeConfig:
    secretRef:
      name: edge01-kubeconfig
