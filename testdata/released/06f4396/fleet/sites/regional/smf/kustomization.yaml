apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
metadata:
  name: smf
  annotations:
    config.kubernetes.io/local-config: "true"
    specialize.krm/generated: "true"
resources:
- control-plane/config_smf-regional-upf-edge01.yaml
- control-plane/config_smf-regional-upf-edge02.yaml
- control-plane/config_smf-regional-upf-edge03.yaml
- control-plane/networkattachmentdefinition_smf-regional-n4.yaml
- smf.yaml
