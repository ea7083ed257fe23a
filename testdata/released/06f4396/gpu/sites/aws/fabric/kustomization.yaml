apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
metadata:
  name: fabric
  annotations:
    config.kubernetes.io/local-config: "true"
    specialize.krm/generated: "true"
resources:
- resourceflavor_default.yaml
- topology_default.yaml
