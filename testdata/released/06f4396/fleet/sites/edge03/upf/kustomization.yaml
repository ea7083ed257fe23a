apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
metadata:
  name: upf
  annotations:
    config.kubernetes.io/local-config: "true"
    specialize.krm/generated: "true"
resources:
- upf.yaml
- user-plane/networkattachmentdefinition_upf-edge03-n3.yaml
- user-plane/networkattachmentdefinition_upf-edge03-n4.yaml
- user-plane/networkattachmentdefinition_upf-edge03-n6.yaml
