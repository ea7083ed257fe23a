apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
metadata:
  name: queues
  annotations:
    config.kubernetes.io/local-config: "true"
    specialize.krm/generated: "true"
resources:
- queues.yaml
