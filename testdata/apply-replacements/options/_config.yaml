apiVersion: fn.kpt.dev/v1alpha1
kind: ApplyReplacements
metadata: {name: site}
replacements:
- source: {kind: ConfigMap, name: site, fieldPath: data.name}
  targets:
  - select: {kind: Deployment}
    reject: [{name: other.app}]
    options: {delimiter: "-", index: 1}
  - select: {kind: Deployment, labelSelector: tier=edge}
    fieldPaths:
    - spec.template.spec.containers.[name=main].env.[name=SITE].value
    options: {create: true}
- source: {kind: ConfigMap, name: site, fieldPath: data.size}
  targets:
  - select: {kind: Deployment}
    fieldPaths: [spec.replicas, metadata.labels.size]
