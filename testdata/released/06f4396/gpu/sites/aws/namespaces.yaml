apiVersion: v1
kind: Namespace
metadata:
  name: ml
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    kustomize.toolkit.fluxcd.io/prune: disabled
