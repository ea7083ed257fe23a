# Turns smf-example into smf-<cluster>.
apiVersion: fn.kpt.dev/v1alpha1
kind: ApplyReplacements
metadata:
  name: name-after-site
  annotations:
    config.kubernetes.io/local-config: "true"
replacements:
- source: {kind: WorkloadCluster, fieldPath: spec.clusterName}
  targets:
  - select: {kind: NFDeployment}
    options: {delimiter: "-", index: 1}
  - select: {group: req.nephio.org}
    fieldPaths:
    - metadata.annotations.[specializer.nephio.org/owner]
    options: {delimiter: "-", index: 1}
