apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
metadata:
  name: fabric
  annotations:
    config.kubernetes.io/local-config: "true"
    specialize.krm/generated: "true"
resources:
- hypernode_nvlink-5f0c2a9e-7d41-4b6a-9c13-2e8b7a60d4f1.1.yaml
- hypernode_nvlink-b83d61c7-0a52-4e9f-8b74-c61f39e2a508.1.yaml
- hypernode_rack1-rail0.yaml
- hypernode_rack2-rail0.yaml
- hypernode_spine1.yaml
- rails.yaml
