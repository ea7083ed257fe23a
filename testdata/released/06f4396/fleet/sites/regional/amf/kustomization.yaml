apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
metadata:
  name: amf
  annotations:
    config.kubernetes.io/local-config: "true"
    specialize.krm/generated: "true"
resources:
- amf.yaml
- control-plane/networkattachmentdefinition_amf-regional-n2.yaml
