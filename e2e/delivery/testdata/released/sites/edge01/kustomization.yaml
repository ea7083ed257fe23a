apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
metadata:
  name: edge01
  annotations:
    config.kubernetes.io/local-config: "true"
    specialize.krm/generated: "true"
resources:
- namespaces.yaml
- db
- web
