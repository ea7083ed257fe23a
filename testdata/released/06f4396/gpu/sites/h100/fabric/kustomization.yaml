apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
metadata:
  name: fabric
  annotations:
    config.kubernetes.io/local-config: "true"
    specialize.krm/generated: "true"
resources:
- hypernode_spine1.yaml
- hypernode_unit1-rail0.yaml
- hypernode_unit2-rail0.yaml
- rails.yaml
