apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: shop
namePrefix: edge-
labels:
- pairs: {team: shop}
  includeSelectors: true
resources: [base]
components: [tls]
images:
- {name: example.org/shop, newTag: "2.0"}
patches:
- path: replicas.yaml
- path: port.yaml
  target: {kind: Service}
configMapGenerator:
- name: settings
  envs: [.env]
  files: [limits.yaml, template=template.yaml]
