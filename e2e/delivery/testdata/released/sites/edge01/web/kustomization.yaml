apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
metadata:
  name: web
  annotations:
    config.kubernetes.io/local-config: "true"
    specialize.krm/generated: "true"
resources:
- account.yaml
- config.yaml
