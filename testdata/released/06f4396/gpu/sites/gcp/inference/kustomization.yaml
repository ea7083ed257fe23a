apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
metadata:
  name: inference
  annotations:
    config.kubernetes.io/local-config: "true"
    specialize.krm/generated: "true"
resources:
- ml/computedomain_serve.yaml
- serve.yaml
