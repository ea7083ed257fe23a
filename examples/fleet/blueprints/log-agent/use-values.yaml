apiVersion: fn.kpt.dev/v1alpha1
kind: ApplyReplacements
metadata:
  name: use-values
  annotations:
    config.kubernetes.io/local-config: "true"
replacements:
- source: {kind: ConfigMap, name: kptfile.kpt.dev, fieldPath: data.registry}
  targets:
  - select: {kind: DaemonSet}
    fieldPaths: [spec.template.spec.containers.0.image]
    options: {delimiter: /, index: 0}
- source: {kind: ConfigMap, name: kptfile.kpt.dev, fieldPath: data.logLevel}
  targets:
  - select: {kind: DaemonSet}
    fieldPaths: [spec.template.spec.containers.0.env.0.value]
